#include "core/export/Reproduce.h"

#include <QFileInfo>
#include <QRegularExpression>
#include <QStandardPaths>

namespace bufscope {
namespace {

Error pipelineIsUnknown() {
  return {"saved dumps do not tell the pipeline, so their steps cannot be reproduced"};
}

std::string mlirString(const std::string &text) {
  return '"' +
         QString::fromStdString(text)
             .replace('\\', "\\\\")
             .replace('"', "\\\"")
             .replace('\n', "\\n")
             .toStdString() +
         '"';
}

std::string commandOf(const std::string &program, const Run &run, const Pipeline &pipeline) {
  std::string command = shellWord(program);
  for (const std::string &argument : run.tool.arguments)
    command += " " + shellWord(argument);
  if (!run.tool && run.allowsUnregisteredDialects)
    command += " --allow-unregistered-dialect";
  return command + " --pass-pipeline=" + shellWord(pipeline.text());
}

} // namespace

std::string shellWord(const std::string &word) {
  static const QRegularExpression plain(R"(\A[\w./+=-]+\z)");
  QString text = QString::fromStdString(word);
  return text.contains(plain) ? word : "'" + text.replace("'", R"('\'')").toStdString() + "'";
}

std::string portableCommand(const Run &run, const Pipeline &pipeline) {
  const std::string &path = run.tool.path;
  return commandOf(run.tool ? path.substr(path.rfind('/') + 1) : "mlir-opt", run, pipeline);
}

Result<std::string> optCommand(const Facts &facts, StepId id) {
  if (facts.run().isFromDumps())
    return pipelineIsUnknown();
  const Source &source = facts.source();
  const Chunk &chunk = source.chunks().at(facts.chunk());
  const std::string file =
      source.path().isEmpty()
          ? "-"
          : shellWord(QFileInfo(source.path()).absoluteFilePath().toStdString());
  const Run &run = facts.run();
  const char *own =
      QStandardPaths::findExecutable("mlir-opt-22").isEmpty() ? "mlir-opt" : "mlir-opt-22";
  std::string command = commandOf(run.tool ? run.tool.path : own, run, run.pipelineUpTo(id));

  // A pass inside another cannot be the end of a pipeline, but can be dumped.
  const Step &step = facts.step(id);
  const Step &pass = step.function.empty() ? step : facts.step(step.parent);
  if (pass.parent) {
    StepId dumped = pass.id;
    while (facts.step(dumped).pass.starts_with("transform.") && facts.step(dumped).parent)
      dumped = facts.step(dumped).parent;
    command += " --mlir-disable-threading --mlir-print-ir-module-scope --mlir-print-ir-after=" +
               shellWord(facts.step(dumped).pass) + " -o /dev/null";
  }
  // A saved investigation ends in its source.
  const std::string whole = source.path().endsWith(".bufscope") ? "tail -n +3 " + file + " | " : "";
  if (chunk.begin == 0 && chunk.end == source.bytes().size())
    return whole + command + " " + (whole.empty() ? file : "-");
  return whole + "tail -c +" + std::to_string(chunk.begin + 1) + " " +
         (whole.empty() ? file : "-") + " | head -c " + std::to_string(chunk.end - chunk.begin) +
         " | " + command;
}

Result<std::string> reproducer(const Facts &facts, StepId id) {
  if (facts.run().isFromDumps())
    return pipelineIsUnknown();
  while (facts.step(id).parent)
    id = facts.step(id).parent;
  const Step &step = facts.step(id);
  if (step.stage < 0)
    return Error{"a reproducer needs a pass, and step 0 is the input"};
  BUFSCOPE_TRY(listing, facts.get(ListingQuery{
                            .state = step.before, .withWeights = true, .withLocations = true}));
  const Pipeline alone{{facts.run().pipeline.stages.at(step.stage)}};
  return listing->lines.text() +
         "\n{-#\n  external_resources: {\n    mlir_reproducer: {\n      pipeline: " +
         mlirString(alone.text()) +
         ",\n      disable_threading: true,\n      verify_each: true\n    }\n  }\n#-}\n";
}

} // namespace bufscope
