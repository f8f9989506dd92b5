// A verdict for every `tensor.empty`. Whether one was replaced is read off what the real pass did;
// only the reason for keeping it is worked out here.
#pragma once

#include "core/engine/causes/Inquiry.h"
#include "core/model/Evidence.h"

namespace bufscope {

/// By the key of the op, for the empty tensors that any step up to `last` met.
using EmptyVerdicts = std::map<OpKey, Seldom<EmptyVerdict>>;

EmptyVerdicts judgeEmpties(Inquiry &inquiry, StepId last);

} // namespace bufscope
