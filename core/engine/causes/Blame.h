// Finds the earlier pass that made a conflict possible.
#pragma once

#include "core/engine/causes/Inquiry.h"
#include "core/model/Evidence.h"

namespace bufscope {

/// Goes back from `state` to the last change before which `write` could not have harmed `read`: one
/// of them did not exist, they had no buffer in common, or they stood in another order or loop.
std::optional<Blame> blameConflict(Inquiry &inquiry, const State &state, mlir::OpOperand &write,
                                   mlir::OpOperand &read, mlir::Value definition);

/// Likewise, for a write to a value that is not writable.
std::optional<Blame> blameReadOnly(Inquiry &inquiry, const State &state, mlir::OpOperand &write,
                                   mlir::Value readOnly);

/// The last change that made two operands of `op` the same value.
std::optional<Blame> blameDuplicate(Inquiry &inquiry, const State &state, mlir::Operation *op,
                                    unsigned first, unsigned second);

} // namespace bufscope
