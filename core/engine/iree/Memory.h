// The lives of stream resources, and of the tensors that share a slab.
#pragma once

#include "core/engine/ir/State.h"
#include "core/model/Memory.h"

namespace bufscope::iree {

/// Adds the functions and initializers that have resources.
void addMemory(const State &ir, bool inFull, MemoryFacts &facts);

} // namespace bufscope::iree
