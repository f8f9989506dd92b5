// Traces a step that failed, crashed or ran out of time to its cause.
#pragma once

#include "core/engine/causes/Inquiry.h"
#include "core/model/Evidence.h"

namespace bufscope {

Result<Failure> traceFailure(Inquiry &inquiry, StepId step);

} // namespace bufscope
