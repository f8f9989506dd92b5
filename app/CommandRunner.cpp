#include "app/CommandRunner.h"

#include "core/explain/Messages.h"
#include "core/explain/Words.h"
#include "core/export/Files.h"
#include "core/export/Json.h"
#include "core/session/Blocking.h"
#include "core/session/Lookahead.h"
#include "core/session/Presets.h"
#include "core/session/SlowStepWatch.h"

namespace bufscope {
namespace {

Result<StepId> readStep(const QCommandLineParser &parser, const Run &run) {
  if (parser.value("step") == "last")
    return run.lastStep();
  BUFSCOPE_TRY(index, readIndex(parser, "step"));
  if (index && !run.steps.contains(StepId(*index)))
    return Error{"there is no step " + std::to_string(*index) + "; the steps are 0 to " +
                 std::to_string(run.steps.size() - 1)};
  return index ? StepId(*index) : StepId();
}

std::string functionOption(const QCommandLineParser &parser) {
  const QString name = parser.value("function");
  return name.mid(name.startsWith('@') ? 1 : 0).toStdString();
}

Result<Done> checkFunction(const Facts &facts, const std::string &function) {
  if (function.empty())
    return Done{};
  // Passes can add functions, so the last IR counts too.
  for (const StepId step : {StepId(0), facts.run().lastStep()}) {
    BUFSCOPE_TRY(listing, facts.get(ListingQuery{.state = facts.step(step).after}));
    if (listing->findFunction(function))
      return Done{};
  }
  return Error{"there is no function @" + function + " in " + facts.source().name().toStdString()};
}

std::string faultsText(const Facts &facts) {
  std::string text;
  for (const Step &step : facts.run().steps) {
    if (isFault(step.status) && step.function.empty())
      text += "bufscope: " + stepText(step) + ", " + statusText(step.status) + "\n";
    text += diagnosticsText(step.diagnostics, facts.source());
  }
  return text;
}

Result<OpenedInput> start(Session &session, const Command &command,
                          const QCommandLineParser &parser) {
  const qsizetype files = parser.positionalArguments().size();
  if (command.takesTwoFiles && (files < 1 || files > 2))
    return Error{"give the files A and B, or one file to run in two ways"};
  if (!command.takesTwoFiles && files != 1)
    return Error{"give exactly one FILE, or - for standard input"};
  BUFSCOPE_TRY(given, readRunOptions(parser));
  session.warmUp();
  BUFSCOPE_TRY(input, openInput(parser.positionalArguments().back(), given));
  auto &[source, options, notebook] = input;
  if (!options.chunk && source->chunks().size() > 1) {
    options.chunk = source->defaultChunk(functionOption(parser));
    printTo(stderr, "bufscope: this is chunk " + std::to_string(*options.chunk) +
                        " of the chunks 0 to " + std::to_string(source->chunks().size() - 1) +
                        "; choose another with --chunk\n");
  }
  BUFSCOPE_TRY(opened, session.open(source, options));
  return input;
}

/// Better before the work than after it.
Result<Done> checkOutputs(const Command &command, const QCommandLineParser &parser) {
  const QStringList given = parser.optionNames();
  auto valuesOf = [&](const char *name) {
    return given.contains(name) ? parser.values(name) : QStringList();
  };
  const QStringList inputs = command.mayRewriteInput ? QStringList() : parser.positionalArguments();
  // A baseline may be written in its own place.
  for (const QString &path : valuesOf("save-baseline")) {
    BUFSCOPE_TRY(allowed, checkOutput(path, inputs));
  }
  for (const QString &path :
       valuesOf("o") + valuesOf("output") + valuesOf("sarif") + valuesOf("emit")) {
    BUFSCOPE_TRY(allowed,
                 checkOutput(path, inputs + valuesOf("baseline") + valuesOf("save-baseline")));
  }
  return Done{};
}

Result<Exit> execute(const Command &command, const QCommandLineParser &parser) {
  BUFSCOPE_TRY(writable, checkOutputs(command, parser));
  BUFSCOPE_TRY(checked, command.check ? command.check(parser) : Done{});
  BUFSCOPE_TRY(presets, loadPresets());
  Session session(std::move(presets));
  BUFSCOPE_TRY(input, start(session, command, parser));
  const SlowStepWatch watch(session, [&](StepId step, const AliasChain &chain) {
    printTo(stderr, "bufscope: " + stepText(session.run().steps[step]) + ", is slow. " +
                        describe(chain).plain() + "\n");
  });
  const auto lookahead = command.reportsFaults ? std::make_unique<Lookahead>(session) : nullptr;
  waitForRun(session);

  const Run &run = session.run();
  const bool json = parser.isSet("json");
  if (!run.refusal.empty()) {
    printTo(stderr, diagnosticsText(run.refusal, *session.source()));
    if (json)
      printTo(stdout, jsonText(runJson(session.facts())));
    return run.status == Status::TimedOut ? Exit::Failed : Exit::BadInput;
  }
  if (!command.reportsFaults || json)
    printTo(stderr, faultsText(session.facts()));
  BUFSCOPE_TRY(step, readStep(parser, run));
  bool hasFailed = false;
  BUFSCOPE_TRY(output, withFacts(session, [&](const Facts &facts) -> Result<std::string> {
                 BUFSCOPE_TRY(exists, checkFunction(facts, functionOption(parser)));
                 return command.run(
                     {parser, facts, step, functionOption(parser), json, hasFailed, input});
               }));
  printTo(stdout, output);
  if (std::ferror(stdout) != 0)
    return Error{"cannot write to standard output: " + qt_error_string().toStdString()};
  return run.status == Status::Ok && !hasFailed ? Exit::Done : Exit::Failed;
}

} // namespace

QString usageOf(const Command &command) {
  return command.name + (command.takesTwoFiles ? " A [B]" : " FILE");
}

QList<QCommandLineOption> commonOptions() {
  return runOptions() +
         QList<QCommandLineOption>{{"step", "The step to look at: its number, or 'last'.", "N"},
                                   {"function", "Only this function.", "NAME"},
                                   {"json", "Print JSON."},
                                   {{"h", "help"}, "Show this help."}};
}

Exit runCommand(const Command &command, const QStringList &arguments) {
  QCommandLineParser parser;
  parser.setApplicationDescription(command.summary);
  parser.addPositionalArgument(
      usageOf(command), "MLIR text or bytecode, a saved investigation, or - for standard input.");
  parser.addOptions(command.options + commonOptions());
  const bool parsed = parser.parse(QStringList("bufscope") + arguments);
  if (parsed && parser.isSet("help")) {
    printTo(stdout, parser.helpText().toStdString());
    return Exit::Done;
  }
  const Result<Exit> status =
      parsed ? execute(command, parser)
             : Error{(parser.errorText() + " See 'bufscope " + command.name + " --help'.")
                         .toStdString()};
  if (status)
    return *status;
  printTo(stderr, "bufscope: error: " + status.error().message + "\n");
  if (arguments.contains("--json"))
    printTo(stdout, jsonText(refusalJson(status.error())));
  return Exit::BadInput;
}

} // namespace bufscope
