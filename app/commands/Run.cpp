// bufscope run: executes a function at a step, traces its buffers and checks its results.
#include "app/TextTable.h"
#include "app/commands/Commands.h"
#include "core/execute/ExecutionJson.h"
#include "core/execute/Npy.h"
#include "core/execute/Slice.h"
#include "core/explain/Messages.h"
#include "core/explain/Words.h"
#include "core/export/Files.h"
#include "core/export/Json.h"

#include <unistd.h>

namespace bufscope {
namespace {

constexpr std::int64_t shownRows = 8;
constexpr std::int64_t shownColumns = 8;
constexpr std::int64_t shownInSlice = 1024;
constexpr std::size_t shownOutputs = 10;
constexpr std::size_t shownFindings = 20;

Result<ExecutionRequest> readRequest(const QCommandLineParser &options) {
  ExecutionRequest request{
      .entry = options.value(options.isSet("entry") ? "entry" : "function").toStdString(),
      .chip = options.isSet("chip") ? options.value("chip") : qEnvironmentVariable("BUFSCOPE_CHIP"),
      .inputs = {options.values("input")},
      .checks = options.isSet("check"),
      .keepsLoweredText = options.isSet("lowering") && options.isSet("json"),
      .onlyCompiles = options.isSet("emit")};
  BUFSCOPE_TRY(device, deviceNamed(options.value("device").toStdString()));
  BUFSCOPE_TRY(seed, readIndex(options, "seed"));
  BUFSCOPE_TRY(mebibytes, readIndex(options, "memory-limit"));
  BUFSCOPE_TRY(common, readRunOptions(options));
  request.device = device;
  request.inputs.seed = seed.value_or(0);
  request.limits.seconds = common.timeoutSeconds;
  if (mebibytes)
    request.limits.memoryBytes = std::int64_t{*mebibytes} << 20U;
  if (options.isSet("no-trace") && (options.isSet("bounds") || options.isSet("trace")))
    return Error{"--no-trace cannot be given with --bounds or --trace"};
  if (options.isSet("slice") && options.isSet("json"))
    return Error{"--slice is for text; with --json, save a large output with --output"};
  request.tracing = options.isSet("no-trace") ? Tracing::Off
                    : options.isSet("bounds") ? Tracing::EveryAccess
                                              : Tracing::Buffers;
  if (options.isSet("tolerance")) {
    bool isNumber = false;
    request.tolerance.relative = options.value("tolerance").toDouble(&isNumber);
    if (!isNumber || !(*request.tolerance.relative >= 0))
      return Error{"--tolerance takes a number from 0 up, not '" +
                   options.value("tolerance").toStdString() + "'"};
  }
  return request;
}

Result<std::string> outputText(const NamedArray &output, const QString &picks) {
  BUFSCOPE_TRY(slice, Slice::of(output.array, picks));
  const std::string title = "\n" + output.name + ": " + output.array.type.text();
  if (output.array.type.shape.empty())
    return title + " = " + slice.text(0, 0) + "\n";
  const std::int64_t columns =
      std::min(slice.columns(), picks.isEmpty() ? shownColumns : shownInSlice);
  const std::int64_t rows = std::min(slice.rows(), picks.isEmpty() ? shownRows : shownInSlice);
  std::vector<std::string> titles{""};
  for (std::int64_t column = 0; column < columns; ++column)
    titles.push_back(">" + slice.columnTitle(column));
  TextTable table(titles);
  for (std::int64_t row = 0; row < rows; ++row) {
    std::vector<std::string> cells{"  " + slice.rowTitle(row)};
    for (std::int64_t column = 0; column < columns; ++column)
      cells.push_back(slice.text(row, column));
    table.add(cells);
  }
  const std::int64_t hidden = slice.rows() * slice.columns() - rows * columns;
  return title + "; " + statisticsText(statisticsOf(slice.array())) + "\n" + table.text() +
         (hidden > 0 ? "  and " + numberText(hidden) + " more; see --slice and --output\n" : "");
}

std::string lineText(const Ref &ref) { return ref.pos ? std::to_string(ref.pos.line) : ""; }

std::string tablesText(const Execution &execution, const QCommandLineParser &options) {
  const Outcome &outcome = execution.outcome;
  TextTable trace({"event", "value", ">line", ">count", ">bytes"});
  TextTable launches({"kernel", "value", ">line", ">blocks", ">threads", ">launches"});
  TextTable lowering({"added step", ">time"});
  if (options.isSet("trace"))
    for (const EventTotal &total : outcome.trace.totals)
      trace.add({std::string(eventId(total.kind)), execution.valueName(total),
                 lineText(execution.refer(total.op)), numberText(total.count),
                 numberText(total.bytes)});
  if (options.isSet("trace") || options.isSet("emit"))
    for (const Launch &launch : outcome.launches)
      launches.add({launch.kernel, execution.refer(launch.op).label,
                    lineText(execution.refer(launch.op)), numberText(launch.blocks),
                    numberText(launch.threads), numberText(launch.count)});
  if (options.isSet("lowering"))
    for (const LoweringStep &step : outcome.lowering)
      lowering.add({step.pass, timeText(step.seconds)});
  std::string text;
  for (const TextTable *table : {&lowering, &launches, &trace})
    text += table->empty() ? "" : "\n" + table->text();
  return text;
}

Result<std::string> reportText(const Invocation &call, const Execution &execution) {
  const std::string &printed = execution.outcome.printed;
  std::string text = printed + (printed.empty() ? "" : "\n") +
                     execution.headline(call.facts.run()) + "\n" + execution.memoryText() + "\n";
  if (execution.check)
    text += execution.check->text() + "\n";
  auto rest = [](std::size_t count, std::size_t shown, const char *what) {
    return count > shown
               ? "\n" + std::to_string(count - shown) + " more " + what + " are in --json.\n"
               : "";
  };
  for (const NamedArray &output :
       std::span(execution.outputs).first(std::min(execution.outputs.size(), shownOutputs))) {
    BUFSCOPE_TRY(table, outputText(output, &output == execution.outputs.data()
                                               ? call.options.value("slice")
                                               : QString()));
    text += table;
  }
  text +=
      rest(execution.outputs.size(), shownOutputs, "outputs") + tablesText(execution, call.options);
  const Source &source = call.facts.source();
  for (const RunFinding &finding :
       std::span(execution.findings).first(std::min(execution.findings.size(), shownFindings)))
    text += "\n" + placeText(source, finding.at.pos) + ": " +
            std::string(severityId(finding.severity)) + ": [" + finding.kind + "]\n" +
            excerpt(source, finding.at.pos) + wrapped(finding.text.plain(), 4);
  return text + rest(execution.findings.size(), shownFindings, "findings");
}

Result<Done> save(const Invocation &call, const Execution &execution) {
  const QString &source = call.facts.source().path();
  if (!execution.bundle.empty())
    return writeFile(call.options.value("emit"), execution.bundle, source);
  const QStringList paths =
      execution.outcome.hasReturned ? call.options.values("output") : QStringList();
  if (paths.size() > std::ssize(execution.outputs))
    return Error{"--output was given " + counted(paths.size(), "time", "times") + ", and @" +
                 execution.entry.name + " has " +
                 counted(std::ssize(execution.outputs), "output", "outputs")};
  for (qsizetype i = 0; i < paths.size(); ++i) {
    BUFSCOPE_TRY(written, writeFile(paths[i], toNpy(execution.outputs[i].array), source));
  }
  return Done{};
}

Result<std::string> runFunction(const Invocation &call) {
  BUFSCOPE_TRY(request, readRequest(call.options));
  request.step = call.step;
  BUFSCOPE_TRY(execution, execute(call.facts, request, [&](const std::string &doing) {
                 if (request.checks && isatty(STDERR_FILENO) != 0)
                   printTo(stderr, "bufscope: " + doing + "\n");
               }));
  BUFSCOPE_TRY(saved, save(call, execution));
  call.hasFailed = execution.status() != Status::Ok;
  if (call.json)
    return jsonText(executionJson(call.facts, execution, call.options.isSet("trace")));
  return reportText(call, execution);
}

Result<Done> checkOptions(const QCommandLineParser &options) {
  BUFSCOPE_TRY(request, readRequest(options));
  return Done{};
}

} // namespace

std::string devicesText() {
  TextTable table({"device", "runs", "here"});
  for (const DeviceKind &kind : deviceKinds())
    table.add({std::string(kind.id), std::string(kind.description), presenceText(kind)});
  return table.text();
}

Command runFunctionCommand() {
  return {
      .name = "run",
      .summary = "Run a function at a step, trace its buffers, and check its results.",
      .options =
          {{"device",
            "cpu (the default) or cuda; through IREE, iree-cpu, vulkan, iree-cuda or hip.", "NAME",
            "cpu"},
           {"list-devices", "Say which devices this machine has. Needs no FILE."},
           {"entry", "The function to run (default @main, or the only one that nothing calls).",
            "NAME"},
           {"input", "The next argument: 2x3xf32=1, 2x3xf32, a number, FILE.npy or random.",
            "VALUE"},
           {"seed", "For random inputs (default 0).", "N"},
           {"output", "Save the next output as .npy.", "FILE"},
           {"slice", "The part of the first output to print, such as 0,:,2:5.", "INDICES"},
           {"check", "Compare with a reference, and find the pass that makes them differ."},
           {"tolerance", "The relative error that --check allows (default 1e-4 for f32).",
            "NUMBER"},
           {"trace", "List the allocs, copies and frees of each op."},
           {"bounds", "Check each load and store in loops too. Slower."},
           {"no-trace", "Run without watching the buffers."},
           {"lowering", "List the steps that bufscope adds; with --json, the IR after each."},
           {"emit", "For cuda: use no GPU, and write the program for bufscope-gpu-runner.", "FILE"},
           {"chip", "For IREE: the processor to compile for, such as gfx1100.", "NAME"},
           {"memory-limit", "For each process (default three quarters of all memory).", "MIB"}},
      .run = runFunction,
      .check = checkOptions};
}

} // namespace bufscope
