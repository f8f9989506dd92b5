// Derives why IREE left one copy in place. The rules are those of its passes, applied only to what
// the passes did leave; where none fits, the reason is unknown.
#pragma once

#include "core/engine/ir/State.h"
#include "core/model/Stream.h"

namespace bufscope::iree {

/// `op` is a clone, slice, update, copy or transfer in the IR after the pass that could have
/// removed it.
StreamReason whyKept(const State &ir, mlir::Operation *op);
/// Sets `other` to the export, import or global access that gives `resource` its lifetime, and
/// `more` to the values on the way there.
void traceLifetime(const State &ir, mlir::Value resource, StreamReason &reason);

/// These go by the user's name, where there is one: IREE's ops have none of their own.
Ref named(const State &ir, mlir::Value value);
Ref named(const State &ir, mlir::Operation *op);

} // namespace bufscope::iree
