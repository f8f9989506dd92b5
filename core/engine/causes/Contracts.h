// What bufferized functions do to their arguments, which their signatures no longer show.
#pragma once

#include "core/engine/causes/Inquiry.h"
#include "core/model/Evidence.h"

namespace bufscope {

Result<Contracts> readContracts(Inquiry &inquiry, StepId step);

/// The arguments written by functions that have callers which the analysis could not see.
std::vector<because::ArgumentOverwritten> overwrittenInputs(const Decided &decided);

} // namespace bufscope
