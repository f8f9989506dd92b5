// An op that puts a tensor into a destination: an insert, a materialize or a store to a binding.
#pragma once

#include <mlir/IR/Operation.h>

namespace bufscope {

struct Anchor {
  /// None if `op` is null or is no such op.
  static std::optional<Anchor> of(mlir::Operation *op);

  mlir::Operation *op = nullptr;
  mlir::OpOperand *source = nullptr;
  mlir::OpOperand *destination = nullptr;
  /// What it takes to name the part of the destination that is written.
  llvm::SmallVector<mlir::Value> needed;
};

} // namespace bufscope
