// Follows views back to the buffer that they look into.
#pragma once

#include <mlir/IR/Value.h>

namespace bufscope {

/// The value at which the chain of casts and views that leads to `view` begins.
mlir::Value underlyingBuffer(mlir::Value view);
bool isFunctionArgument(mlir::Value value);
bool isTensor(mlir::Value value);
bool isBuffer(mlir::Value value);
/// Whether `buffer` has the shape and the element type of `tensor`.
bool canHold(mlir::Value buffer, mlir::Value tensor);

} // namespace bufscope
