// Reuse candidates, as TensorFlow's kernel generator defines them. Sizes and layouts play no part.
#pragma once

#include "core/engine/ir/Numbering.h"

#include <mlir/Dialect/Bufferization/Transforms/BufferViewFlowAnalysis.h>

namespace bufscope {

class ReuseCandidates {
public:
  explicit ReuseCandidates(mlir::Operation *function);

  /// The index of the result that `alloc` is returned as; -1 if there is none, or more than one.
  int outputOf(mlir::Operation *alloc) const;
  /// The arguments whose buffer `alloc` could take over.
  std::vector<int> inputsFor(mlir::Operation *alloc) const;

private:
  struct Argument {
    int index = 0;
    /// Of the argument and its aliases, last first.
    std::vector<mlir::OpOperand *> uses;
  };

  mlir::Operation *firstUserInBlock(mlir::Operation *alloc) const;
  bool mayRunAfter(mlir::Operation *user, mlir::Operation *point) const;

  mlir::Operation *function;
  Numbering order;
  mlir::BufferViewFlowAnalysis flow;
  std::vector<Argument> arguments;
};

/// Whether the `linalg.generic` that has both operands could write `fresh` over `old`, because it
/// goes through them element for element. Named ops count only if `anyLinalgOp` is set.
bool overwritesSafely(mlir::OpOperand &old, mlir::Value fresh, bool anyLinalgOp);

/// Registers `buffer-reuse`, which sets both attributes in functions marked `tf_entry`.
void registerBufferReusePass();

} // namespace bufscope
