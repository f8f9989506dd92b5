// Finds the branch of a choice that an op is in.
#pragma once

#include "core/engine/memory/Clock.h"

#include <mlir/IR/Dominance.h>

namespace bufscope {

class Arms {
public:
  /// Arms are added to `table` as they are met.
  Arms(const Numbering &ir, mlir::Operation *function, Table<ArmId, Arm> &table)
      : ir(ir), function(function), table(table) {}

  ArmId of(mlir::Operation *op) { return op == function ? ArmId() : of(op->getBlock()); }

private:
  ArmId of(mlir::Block *block);

  const Numbering &ir;
  mlir::Operation *function;
  Table<ArmId, Arm> &table;
  mlir::DominanceInfo dominance;
  llvm::DenseMap<mlir::Block *, ArmId> known;
};

} // namespace bufscope
