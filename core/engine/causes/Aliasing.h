// Which tensors could share a buffer, whatever the analysis decides. Takes linear time.
#pragma once

#include "core/engine/ir/State.h"

#include <llvm/ADT/IntEqClasses.h>
#include <mlir/Dialect/Bufferization/Transforms/OneShotAnalysis.h>

namespace bufscope {

class PossibleAliases {
public:
  explicit PossibleAliases(const State &ir);

  bool connected(mlir::Value left, mlir::Value right) const;
  /// Whether the op is known to write this operand's buffer.
  bool writes(mlir::OpOperand &operand) const;
  /// The operands that `value` may alias.
  llvm::SmallVector<mlir::OpOperand *, 1> sourcesOf(mlir::Value value) const;

private:
  const State &ir;
  mlir::bufferization::OneShotBufferizationOptions options;
  /// Never analysed: the ops' models only need one to be passed.
  mlir::bufferization::OneShotAnalysisState state;
  llvm::IntEqClasses classes;
};

} // namespace bufscope
