// Ways to repeat a step without bufscope.
#pragma once

#include "core/session/Facts.h"

namespace bufscope {

/// A shell command that prints the IR after `step`.
std::string optCommand(const Facts &facts, StepId step);
/// The IR before `step` with that step's pipeline, for `mlir-opt --run-reproducer`.
Result<std::string> reproducer(const Facts &facts, StepId step);

} // namespace bufscope
