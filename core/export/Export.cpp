#include "core/export/Export.h"

#include "core/export/Json.h"
#include "core/export/Pictures.h"
#include "core/export/Reproduce.h"

#include <array>

namespace bufscope {
namespace {

constexpr std::array<std::string_view, 6> formatNames = {"mlir", "json", "dot",
                                                         "svg",  "png",  "reproducer"};

Result<std::string> everythingAsJson(const Facts &facts, const ExportRequest &request) {
  BUFSCOPE_TRY(decisions, decisionsFor(facts, {}));
  BUFSCOPE_TRY(report, makeReport(facts, request.step, request.function));
  BUFSCOPE_TRY(contracts, facts.get(ContractsQuery{report->step}));
  QJsonObject document = runJson(facts);
  addSteps(document, facts.run(), request.function);
  addDecisions(document, decisions, request.function);
  addReport(document, *report, facts.run());
  addContracts(document, *contracts, request.function);
  return jsonText(document);
}

Result<Graph> aliasGraphFor(const Facts &facts, const ExportRequest &request) {
  const StepId step = facts.run().decidingStepFor(request.step ? request.step : StepId(0));
  if (!step)
    return Error{"the pipeline has no One-Shot step, so there is no alias graph"};
  BUFSCOPE_TRY(decisions, Decisions::of(facts, step));
  AliasView view = request.aliasView;
  if (view.decision && !decisions->analysis().decisions.contains(view.decision))
    return Error{"there is no decision " + std::to_string(view.decision.toInt())};
  if (!request.function.empty() && !view.decision && !view.op && !view.value) {
    view.op = decisions->listing().findFunction(request.function);
    view.wholeFunction = true;
  }
  return buildAliasGraph(*decisions, view);
}

Result<std::string> graphBytes(const Facts &facts, const ExportRequest &request) {
  BUFSCOPE_TRY(graph, aliasGraphFor(facts, request));
  if (request.format == Format::Dot)
    return toDot(graph);
  BUFSCOPE_TRY(drawing, layOut(std::move(graph)));
  const Picture picture = pictureOf(std::move(drawing));
  return request.format == Format::Svg ? toSvg(picture) : toPng(picture);
}

} // namespace

std::string_view formatName(Format format) {
  return formatNames.at(static_cast<std::size_t>(format));
}

Result<Format> parseFormat(std::string_view name) {
  const auto *found = std::ranges::find(formatNames, name);
  if (found != formatNames.end())
    return static_cast<Format>(found - formatNames.begin());
  std::string known;
  for (const std::string_view format : formatNames)
    known.append(known.empty() ? "" : ", ").append(format);
  return Error{"there is no format '" + std::string(name) + "'; choose one of " + known};
}

Result<std::vector<Shared<Decisions>>> decisionsFor(const Facts &facts, StepId step) {
  std::vector<Shared<Decisions>> all;
  for (const StepId deciding : facts.run().decidingSteps()) {
    const Status status = facts.step(deciding).status;
    if ((step && deciding != facts.run().decidingStepFor(step)) || status == Status::Crashed ||
        status == Status::TimedOut || status == Status::Cancelled)
      continue;
    BUFSCOPE_TRY(decisions, Decisions::of(facts, deciding));
    all.push_back(decisions);
  }
  return all;
}

Result<std::string> exportBytes(const Facts &facts, const ExportRequest &request) {
  const Run &run = facts.run();
  switch (request.format) {
  case Format::Mlir:
    return annotatedIr(facts, request.step ? request.step : StepId(0), request.style);
  case Format::Json:
    return everythingAsJson(facts, request);
  case Format::Reproducer:
    if (request.step)
      return reproducer(facts, request.step);
    return reproducer(facts, run.faultyStep() ? run.faultyStep() : run.lastStep());
  default:
    return graphBytes(facts, request);
  }
}

} // namespace bufscope
