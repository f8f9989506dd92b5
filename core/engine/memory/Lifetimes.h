// Reads the life of every buffer, and of every tensor, off one state.
#pragma once

#include "core/engine/ir/State.h"
#include "core/model/Memory.h"

namespace bufscope {

/// See `MemoryQuery::inFull`.
MemoryFacts readMemory(const State &ir, const Steps &steps, bool inFull);

} // namespace bufscope
