// Proofs about the offsets of slices: that two are equal, or that a loop never meets one twice.
#pragma once

#include <mlir/IR/Operation.h>

namespace bufscope {

bool areProvablyEqual(mlir::Value left, mlir::Value right);

/// `read` takes a slice or an element of a tensor that is the initial value of a loop around it.
/// Returns the loop's own argument, if that is proved to hold the same there: each trip writes back
/// just what it reads, and no two trips meet. Else null.
mlir::Value carriedEquivalent(mlir::OpOperand &read);

} // namespace bufscope
