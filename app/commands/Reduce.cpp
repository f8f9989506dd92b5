// bufscope reduce: a small module that still has one copy, error or crash.
#include "app/commands/Commands.h"
#include "core/explain/Messages.h"
#include "core/explain/Words.h"
#include "core/export/Files.h"
#include "core/export/Json.h"
#include "core/reduce/Reducer.h"
#include "core/session/Presets.h"

namespace bufscope {
namespace {

Result<Done> checkOptions(const QCommandLineParser &options) {
  for (const char *name : {"line", "finding", "time-limit"}) {
    BUFSCOPE_TRY(number, readIndex(options, name));
  }
  return Done{};
}

/// Of those that the options allow: an error, else the costliest copy, else whatever is first.
Result<const Finding *> choose(const Report &report, const QCommandLineParser &options) {
  BUFSCOPE_TRY(line, readIndex(options, "line"));
  BUFSCOPE_TRY(number, readIndex(options, "finding"));
  const std::string cause = options.value("cause").toStdString();
  const std::string value = readValueName(options);
  std::vector<const Finding *> allowed;
  for (const Finding &finding : report.findings) {
    const std::vector<std::string> names = finding.account.text.sourceNames();
    if ((!line || finding.pos.line == *line) && (cause.empty() || finding.account.cause == cause) &&
        (!number || &finding - report.findings.data() == *number) &&
        (value.empty() || std::ranges::find(names, value) != names.end()))
      allowed.push_back(&finding);
  }
  const bool isChosen = line || number || !cause.empty() || !value.empty();
  auto rank = [&](const Finding *finding) {
    const bool isFault = finding->kind <= FindingKind::Warning;
    return std::tuple(!isFault && !finding->isCopy(), finding->kind != FindingKind::Error,
                      !value.empty() && finding->account.subject.sourceName != value,
                      !finding->isCopy());
  };
  const auto best = std::ranges::min_element(allowed, {}, rank);
  if (best == allowed.end() && isChosen)
    return Error{"no finding fits that choice; 'bufscope explain --table' lists them"};
  if (best == allowed.end() || (!isChosen && std::get<0>(rank(*best))))
    return Error{"there is no copy and no error to reduce; choose an alloc with --line or --value"};
  return *best;
}

Result<std::string> runReduce(const Invocation &call) {
  BUFSCOPE_TRY(options, readRunOptions(call.options));
  BUFSCOPE_TRY(memory, readMemoryOptions(call.options));
  BUFSCOPE_TRY(seconds, readIndex(call.options, "time-limit"));
  BUFSCOPE_TRY(presets, loadPresets());
  BUFSCOPE_TRY(report, makeReport(call.facts, call.step, call.function, memory));
  BUFSCOPE_TRY(finding, choose(*report, call.options));
  const Run &run = call.facts.run();
  printTo(stderr, "bufscope: reducing " + placeText(call.facts.source(), finding->pos) + ": " +
                      finding->headline(run) + " [" + finding->account.cause + "]\n");
  ReduceRequest request{.options = options, .memory = memory, .step = report->step};
  request.seconds = seconds ? *seconds : request.seconds;
  request.onShrink = [progress = request.progress] {
    printTo(stderr, "bufscope: " + counted(progress->ops, "op", "ops") + " after trial " +
                        numberText(progress->trials) + "\n");
  };
  const Result<Reduction> reduced =
      reduce(call.facts, *finding, request, *SideRuns::make(std::move(presets)));
  QJsonObject document = runJson(call.facts);
  document["finding"] = findingJson(*finding, run);
  if (!reduced) {
    call.hasFailed = true;
    printTo(stderr, "bufscope: error: " + reduced.error().message + "\n");
    return call.json ? jsonText(refusalJson(reduced.error())) : std::string();
  }
  const QString output = call.options.value("output");
  const bool isPrinted = output.isEmpty() || isStandardOutput(output);
  BUFSCOPE_TRY(written,
               isPrinted ? Done{} : writeFile(output, reduced->text, call.facts.source().path()));
  printTo(stderr, "bufscope: " + reduced->summary() + "\n");
  document["reduced"] =
      QJsonObject{{"text", toJson(reduced->text)},   {"pipeline", toJson(reduced->pipeline.text())},
                  {"opsBefore", reduced->opsBefore}, {"ops", reduced->ops},
                  {"trials", reduced->trials},       {"complete", reduced->isComplete}};
  if (call.json)
    return jsonText(document);
  return isPrinted ? reduced->text : std::string();
}

} // namespace

Command reduceCommand() {
  return {
      .name = "reduce",
      .summary = "Shrink the input to a small module that keeps one copy, error or crash.",
      .options =
          QList<QCommandLineOption>{
              {"line",
               "Keep the finding on this line. The default is the error, or else the costliest "
               "copy.",
               "N"},
              {"value", "Keep a finding that is about this value.", "%NAME"},
              {"cause", "Keep a finding with this cause.", "ID"},
              {"finding", "Keep this one of the findings of 'explain --json', from 0.", "N"},
              {"time-limit", "Stop after this long, with the smallest module so far (default 300).",
               "SECONDS"},
              {{"o", "output"}, "The file to write. The default is standard output.", "OUT"}} +
          memoryOptions(),
      .run = runReduce,
      .reportsFaults = true,
      .check = checkOptions};
}

} // namespace bufscope
