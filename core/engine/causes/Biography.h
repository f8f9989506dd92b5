// Follows one value through all steps.
#pragma once

#include "core/engine/causes/Inquiry.h"
#include "core/model/Evidence.h"

namespace bufscope {

Result<Biography> followValue(Inquiry &inquiry, StateId state, ValueId value);

} // namespace bufscope
