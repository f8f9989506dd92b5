// What a stream pass decided about each copy, in the terms of in place and out of place.
#pragma once

#include "core/engine/ir/State.h"

namespace bufscope {

/// A copy that the step removed is in place, and one that it kept is out of place. A tied operand
/// is in place by requirement.
Analysis readStreamDecisions(const State &before, const State &after, const Step &step);

} // namespace bufscope
