// Proofs about the offsets of slices: that two are equal, or that a loop never meets one twice.
#pragma once

#include <mlir/IR/Operation.h>

namespace bufscope {

bool areProvablyEqual(mlir::Value left, mlir::Value right);

/// `read` takes a slice or an element of a tensor that is the initial value of a loop around it.
/// Returns the loop's own argument, if that is proved to hold the same there: each trip reads and
/// writes only a band of the tensor that no other trip touches. Else null.
mlir::Value carriedEquivalent(mlir::OpOperand &read);

} // namespace bufscope
