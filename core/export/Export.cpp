#include "core/export/Export.h"

#include "core/export/HtmlReport.h"
#include "core/export/Json.h"
#include "core/export/MemoryExports.h"
#include "core/export/Pictures.h"
#include "core/export/Reproduce.h"
#include "core/graph/MemoryGraphs.h"

namespace bufscope {
namespace {

template <class Choice>
Result<Choice> parseChoice(std::span<const std::string_view> names, std::string_view name,
                           const char *what) {
  const auto found = std::ranges::find(names, name);
  if (found != names.end())
    return static_cast<Choice>(found - names.begin());
  std::string known;
  for (const std::string_view choice : names)
    known.append(known.empty() ? "" : ", ").append(choice);
  return Error{std::string("there is no ") + what + " '" + std::string(name) + "'; choose one of " +
               known};
}

Result<Shared<MemoryPlan>> planFor(const Facts &facts, const ExportRequest &request) {
  const StepId step = request.step ? request.step : facts.run().findingsStep();
  BUFSCOPE_TRY(plan, planMemory(facts, facts.step(step).after, request.memory, Detail::Full));
  BUFSCOPE_TRY(bound, checkBindings(*plan));
  return plan;
}

Result<std::string> everythingAsJson(const Facts &facts, const ExportRequest &request) {
  BUFSCOPE_TRY(decisions, decisionsFor(facts, {}));
  BUFSCOPE_TRY(report, makeReport(facts, request.step, request.function, request.memory));
  BUFSCOPE_TRY(plan, planFor(facts, request));
  BUFSCOPE_TRY(contracts, facts.get(ContractsQuery{report->step}));
  QJsonObject document = runJson(facts);
  addSteps(document, facts.run(), request.function);
  addDecisions(document, decisions, request.function);
  addReport(document, *report, facts.run());
  addContracts(document, *contracts, request.function);
  addMemory(document, *plan, facts.run(), request.function);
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

Result<std::string> pictureBytes(const Picture &picture, Format format) {
  if (format == Format::Dot)
    return Error{"only graphs can be written as DOT; choose svg or png"};
  return format == Format::Svg ? toSvg(picture) : toPng(picture);
}

Result<std::string> graphBytes(Graph graph, Format format) {
  if (format == Format::Dot)
    return toDot(graph);
  BUFSCOPE_TRY(drawing, layOut(std::move(graph)));
  return pictureBytes(pictureOf(std::move(drawing)), format);
}

Result<std::string> memoryBytes(const Facts &facts, const ExportRequest &request) {
  BUFSCOPE_TRY(plan, planFor(facts, request));
  const FunctionPlan *function =
      request.function.empty() ? plan->largest() : plan->find(request.function);
  if (!function || !function->mainPool())
    return Error{"there are no buffers at that step"};
  const auto named = std::ranges::find(function->pools(), request.pool, &Pool::title);
  const Pool &pool = named == function->pools().end() ? *function->mainPool() : *named;
  if (request.format == Format::Csv && pool.unsized > 0)
    return Error{"some sizes are unknown, and a solver needs them all" +
                 (unboundText(*plan).empty() ? "" : "; bind " + unboundText(*plan))};
  if (request.format == Format::Csv)
    return lifetimesCsv(*function, pool);
  if (request.subject == Subject::Reuse)
    return graphBytes(buildReuseGraph(*function, request.buffer), request.format);
  if (request.subject == Subject::Liveness)
    return graphBytes(buildLivenessGraph(*function), request.format);
  const TimelineModel model(*function, pool,
                            request.subject == Subject::Arena ? TimelineMode::Arena
                                                              : TimelineMode::Lifetimes);
  return pictureBytes(pictureOf(model), request.format);
}

Result<std::string> drawnBytes(const Facts &facts, const ExportRequest &request) {
  if (request.subject == Subject::Steps) {
    BUFSCOPE_TRY(figures, figuresAcrossSteps(facts, request.memory, request.function));
    return pictureBytes(pictureOf(figures, facts.run()), request.format);
  }
  if (request.subject != Subject::Aliases)
    return memoryBytes(facts, request);
  BUFSCOPE_TRY(graph, aliasGraphFor(facts, request));
  return graphBytes(std::move(graph), request.format);
}

} // namespace

std::string_view formatName(Format format) {
  return formatNames.at(static_cast<std::size_t>(format));
}

Result<Format> parseFormat(std::string_view name) {
  return parseChoice<Format>(formatNames, name, "format");
}

Result<Subject> parseSubject(std::string_view name) {
  return parseChoice<Subject>(subjectNames, name, "picture");
}

Result<std::vector<Shared<Decisions>>> decisionsFor(const Facts &facts, StepId step) {
  std::vector<Shared<Decisions>> all;
  for (const StepId deciding : facts.run().decidingSteps()) {
    if ((step && deciding != facts.run().decidingStepFor(step)) ||
        wasCutOff(facts.step(deciding).status))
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
  case Format::Html:
    return htmlReport(facts, request);
  case Format::Csv:
    return memoryBytes(facts, request);
  default:
    return drawnBytes(facts, request);
  }
}

} // namespace bufscope
