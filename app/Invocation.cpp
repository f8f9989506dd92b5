#include "app/Invocation.h"

#include "core/session/Programs.h"

#include <QFileInfo>

namespace bufscope {

QList<QCommandLineOption> runOptions() {
  return {{"pipeline", "The passes to run, as for mlir-opt --pass-pipeline.", "TEXT"},
          {"preset",
           "A named pipeline: placement (the default), bufferize, out-params, iree-cpu, "
           "iree-vulkan, iree-cuda, iree-hip or iree-opt.",
           "NAME"},
          {"tool", "Run the passes in this *-opt program, or in this build of IREE.", "PATH"},
          {"tool-arg", "A flag for that program or for IREE. May be repeated.", "FLAG"},
          {"every-pass", "After a whole IREE compile, list every pass that changed the IR."},
          {"load-dialect-plugin",
           "Load this library of dialects, as mlir-opt does. May be repeated.", "PATH"},
          {"load-pass-plugin", "Load this library of passes, as mlir-opt does. May be repeated.",
           "PATH"},
          {"chunk", "Which part of a file split by '// -----' to take, from 0.", "N"},
          {"timeout", "The time limit for each pass, in seconds (default 300).", "SECONDS"},
          {"allow-unregistered-dialect", "Keep ops of dialects that MLIR 22 does not have."}};
}

Result<std::optional<int>> readIndex(const QCommandLineParser &parser, const QString &option) {
  if (!parser.isSet(option))
    return std::optional<int>();
  bool isNumber = false;
  const int index = parser.value(option).toInt(&isNumber);
  if (!isNumber || index < 0)
    return Error{("--" + option + " takes a number from 0 up, not '" + parser.value(option) + "'")
                     .toStdString()};
  return std::optional(index);
}

Result<RunOptions> readRunOptions(const QCommandLineParser &parser) {
  BUFSCOPE_TRY(chunk, readIndex(parser, "chunk"));
  RunOptions options{.wish = {.preset = parser.value("preset").toStdString(),
                              .everyPass = parser.isSet("every-pass")},
                     .chunk = chunk,
                     .allowUnregisteredDialects = parser.isSet("allow-unregistered-dialect")};
  if (parser.isSet("pipeline")) {
    if (parser.isSet("preset") && !parser.value("preset").startsWith("iree"))
      return Error{"give --pipeline or --preset, not both"};
    BUFSCOPE_TRY(pipeline, Pipeline::parse(parser.value("pipeline").toStdString()));
    options.wish.pipeline = pipeline;
  }
  if (const QString tool = parser.value("tool"); parser.isSet("tool")) {
    options.tool = findTool(tool).toStdString();
    if (options.tool.empty())
      return Error{"--tool: there is no program '" + tool.toStdString() + "'"};
  }
  for (const QString &argument : parser.values("tool-arg"))
    options.toolArguments.push_back(argument.toStdString());
  for (const auto &[option, paths] : {std::pair("load-dialect-plugin", &options.plugins.dialects),
                                      {"load-pass-plugin", &options.plugins.passes}})
    for (const QString &path : parser.values(option))
      paths->push_back(QFileInfo(path).absoluteFilePath().toStdString());
  if (parser.isSet("timeout")) {
    options.timeoutSeconds = parser.value("timeout").toDouble();
    if (!(options.timeoutSeconds > 0))
      return Error{"--timeout takes a number of seconds above 0, not '" +
                   parser.value("timeout").toStdString() + "'"};
  }
  return options;
}

QList<QCommandLineOption> memoryOptions() {
  return {{"bind", "A value for a dynamic size, such as %n=128, or a shape such as %x=128x64.",
           "NAME=VALUE"},
          {"stack-limit", "Warn of a function that needs more stack than this (default 8388608).",
           "BYTES"}};
}

Result<MemoryOptions> readMemoryOptions(const QCommandLineParser &parser) {
  BUFSCOPE_TRY(bindings, parseBindings(parser.values("bind").join(',').toStdString()));
  BUFSCOPE_TRY(limit, readIndex(parser, "stack-limit"));
  MemoryOptions options{.bindings = bindings};
  options.stackLimit = limit ? *limit : options.stackLimit;
  return options;
}

std::string readValueName(const QCommandLineParser &parser) {
  const QString name = parser.value("value");
  return (name.isEmpty() || name.startsWith('%') ? name : "%" + name).toStdString();
}

void printTo(std::FILE *stream, std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stream) == text.size())
    static_cast<void>(std::fflush(stream));
}

} // namespace bufscope
