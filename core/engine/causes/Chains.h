// Finds the alias chain that One-Shot Analysis, whose time grows steeply with its length, must
// walk.
#pragma once

#include "core/engine/ir/State.h"
#include "core/model/Evidence.h"

namespace bufscope {

/// Its length is 0 if there are no tensors.
AliasChain longestChain(const State &ir);

} // namespace bufscope
