// Finds places in a pipeline, and edits its stages and their options.
#pragma once

#include "core/model/Pipeline.h"

#include <optional>

namespace bufscope::stages {

using Stages = std::vector<Stage>;
using Place = Stages::iterator;
using Names = std::initializer_list<std::string_view>;

bool isAmong(const Stage &stage, Names names);
/// The first enabled stage with one of these names, or the end.
Place find(Stages &stages, Names names);
inline bool has(Stages &stages, Names names) { return find(stages, names) != stages.end(); }

/// The first stage that runs One-Shot, or the end.
Place bufferization(Stages &stages);
/// Where passes on tensors go: before the empty tensors are dealt with.
Place beforeEmpties(Stages &stages);
/// After bufferization and the passes that directly follow it, if they are among `skipped`.
Place afterBufferization(Stages &stages, Names skipped);

/// `passes` is in the syntax of a pipeline. Next to a nested bufferization, they are nested too.
void insert(Stages &stages, Place place, std::string_view passes);

/// Empty for an option without a value; none if it is not set.
std::optional<std::string> option(const Stage &stage, std::string_view name);
/// Whether a flag is set, and not to false.
bool isOn(const Stage &stage, std::string_view name);
void setOption(Stage &stage, std::string_view name, std::string_view value = {});
void dropOption(Stage &stage, std::string_view name);

} // namespace bufscope::stages
