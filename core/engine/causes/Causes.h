// Finds the cause of every alloc, copy and clone in the IR after a step.
#pragma once

#include "core/engine/causes/Inquiry.h"
#include "core/model/Evidence.h"

namespace bufscope {

Result<Causes> findCauses(Inquiry &inquiry, StepId step);

} // namespace bufscope
