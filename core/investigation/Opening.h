// Opens any input, saved investigations included, and makes an investigation of a run.
#pragma once

#include "core/investigation/Investigation.h"
#include "core/session/Session.h"

namespace bufscope {

struct OpenedInput {
  Shared<Source> source;
  RunOptions options;
  /// Only a saved investigation has one.
  std::optional<Notebook> notebook;
};

/// As `readInput`. What the user has `given` overrides what an investigation holds.
Result<OpenedInput> openInput(const QString &path, const RunOptions &given);
/// The source is copied, and counts as read from `path`.
Result<OpenedInput> unpack(const Investigation &saved, const QString &path, RunOptions given);

/// With the passes that were asked for, which may leave the choice to the source.
Investigation investigationOf(const Source &source, const RunOptions &options, Notebook notebook);
/// With the passes that ran, since presets differ between people and between releases.
Result<Investigation> investigationOf(const Source &source, const RunOptions &options,
                                      Notebook notebook, const Run &run);
/// A sentence on what the run needs that an investigation never holds; empty if there is nothing.
std::string leftOutText(const RunOptions &options);

} // namespace bufscope
