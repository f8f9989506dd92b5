// Says why loop hoisting left an allocation where it is.
#pragma once

#include "core/engine/ir/State.h"
#include "core/engine/memory/Flow.h"
#include "core/model/Memory.h"

namespace bufscope {

/// Sets `buffer.hold` and its detail, for an allocation inside `loop`.
void explainHold(const State &ir, const Steps &steps, mlir::Operation *alloc, mlir::Operation *loop,
                 const BufferUses &uses, Buffer &buffer);

} // namespace bufscope
