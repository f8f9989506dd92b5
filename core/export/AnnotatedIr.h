// Valid MLIR, weights intact, with decisions, conflicts, alias sets and findings written into it.
#pragma once

#include "core/session/Facts.h"

namespace bufscope {

enum class AnnotationStyle : std::uint8_t { Comments, Attributes };

/// The IR after `step`. A note about an op that is not there goes to the op's nearest relative.
Result<std::string> annotatedIr(const Facts &facts, StepId step, AnnotationStyle style);

} // namespace bufscope
