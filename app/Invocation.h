// The command line, parsed.
#pragma once

#include "core/investigation/Opening.h"
#include "core/memory/Plan.h"
#include "core/session/Session.h"

#include <QCommandLineParser>

namespace bufscope {

/// The exit status.
enum class Exit : std::uint8_t { Done = 0, Failed = 1, BadInput = 2 };

/// The options that choose the input and the pipeline, which the window takes too.
QList<QCommandLineOption> runOptions();
Result<RunOptions> readRunOptions(const QCommandLineParser &parser);
/// `--bind` and `--stack-limit`.
QList<QCommandLineOption> memoryOptions();
Result<MemoryOptions> readMemoryOptions(const QCommandLineParser &parser);
/// A whole number that is not negative; none if the option is not set.
Result<std::optional<int>> readIndex(const QCommandLineParser &parser, const QString &option);

/// `--value`, with its `%`; empty if it is not set.
std::string readValueName(const QCommandLineParser &parser);

/// A subcommand's view of the command line and of the finished run.
struct Invocation {
  const QCommandLineParser &options;
  Facts facts;
  /// From `--step` and `--function`, both known to exist.
  StepId step;
  std::string function;
  bool json = false;
  /// Set by a command whose own check failed, though it has a report to print.
  bool &hasFailed;
  const OpenedInput &input;
};

struct Command {
  QString name;
  QString summary;
  QList<QCommandLineOption> options;
  /// Returns what to print. It runs off the main thread.
  Result<std::string> (*run)(const Invocation &);
  /// Whether what it prints already tells of a failed step.
  bool reportsFaults = false;
  /// Refuses bad options before any work is done.
  Result<Done> (*check)(const QCommandLineParser &) = nullptr;
  /// It takes `A [B]`. The last of them is the one that is run for it.
  bool takesTwoFiles = false;
  /// It sees to it itself that its output replaces the input only where that is meant.
  bool mayRewriteInput = false;
};

void printTo(std::FILE *stream, std::string_view text);

} // namespace bufscope
