// The blocks of a function, with the buffers that are live into and out of each.
#pragma once

#include "core/engine/ir/State.h"
#include "core/engine/memory/Clock.h"

namespace bufscope {

/// Fills `memory.blocks` from its buffers. The bodies of ops that only compute are left out.
void addBlocks(const State &ir, const Clock &clock, mlir::Operation *function,
               FunctionMemory &memory);

} // namespace bufscope
