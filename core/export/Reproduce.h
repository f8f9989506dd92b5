// Ways to repeat a step without bufscope.
#pragma once

#include "core/session/Facts.h"

namespace bufscope {

/// In quotes, if a shell needs them.
std::string shellWord(const std::string &word);
/// The start of a shell command that runs `pipeline` in the compiler of `run`, for someone on
/// another machine. The file is to follow.
std::string portableCommand(const Run &run, const Pipeline &pipeline);
/// A shell command that prints the IR after `step`.
Result<std::string> optCommand(const Facts &facts, StepId step);
/// The IR before `step` with that step's pipeline, for `mlir-opt --run-reproducer`.
Result<std::string> reproducer(const Facts &facts, StepId step);

} // namespace bufscope
