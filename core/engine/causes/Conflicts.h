// Gathers the circumstances of an out-of-place decision.
#pragma once

#include "core/engine/causes/Inquiry.h"
#include "core/model/Evidence.h"

namespace bufscope {

OutOfPlace investigate(Inquiry &inquiry, const Decided &decided, DecisionId id);
/// For an analysis that failed before it decided anything.
std::optional<OutOfPlace> investigateUnavoidable(Inquiry &inquiry, const Decided &decided);

} // namespace bufscope
