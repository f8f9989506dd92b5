// Program order as time: when a buffer is held, and when its contents are needed.
#pragma once

#include "core/engine/ir/Numbering.h"
#include "core/model/Memory.h"

#include <mlir/Analysis/Liveness.h>

namespace bufscope {

/// Whether at most one of the op's regions runs, as with `scf.if`.
bool isChoice(mlir::Operation *op);

class Clock {
public:
  Clock(const Numbering &ir, mlir::Operation *function);

  OpId startOf(mlir::Operation *op) const { return ir.idOf(op); }
  /// The last op inside `op`, or `op` itself.
  OpId endOf(mlir::Operation *op) const;
  Interval spanOf(mlir::Block &block) const {
    return {startOf(&block.front()), endOf(&block.back())};
  }

  /// Along every path from `origin` up to one of `frees`, or else to the end of `scope`.
  std::vector<Interval> heldFrom(mlir::Operation *origin, llvm::ArrayRef<mlir::Operation *> frees,
                                 mlir::Operation *scope) const;
  /// The time that `use` keeps something made by `origin` busy: a loop around only the use counts
  /// whole.
  Interval reachOf(mlir::Operation *use, mlir::Operation *origin) const;
  /// `needed`, widened over the blocks through which one of `views` is live.
  Interval acrossBlocks(Interval needed, llvm::ArrayRef<mlir::Value> views) const;
  /// Null if no region has more than one block.
  const mlir::Liveness *blockLiveness() const { return liveness ? &*liveness : nullptr; }

private:
  struct Walk;
  bool walkBlock(Walk &walk, mlir::Operation *from) const;
  bool walkRegion(Walk &walk, mlir::Operation *from) const;

  const Numbering &ir;
  std::optional<mlir::Liveness> liveness;
  /// Those that branch to an earlier one. Only they can widen a life: a later use is counted
  /// anyway.
  std::vector<mlir::Block *> backwardBlocks;
};

} // namespace bufscope
