// Sizes and trip counts as expressions of a function's inputs.
#pragma once

#include "core/engine/ir/Sizes.h"
#include "core/engine/ir/State.h"
#include "core/model/SizeExpr.h"

namespace bufscope {

/// What cannot be traced to the inputs becomes a symbol of its own, which can be bound as well.
class Extents {
public:
  explicit Extents(const State &ir) : ir(ir), sizer(ir.root()) {}

  SizeExpr bytesOf(mlir::Value shaped, bool isAllocation) const;
  SizeExpr valueOf(mlir::Value index) const { return scalar(index, 0); }
  /// How often the loops between `op` and `scope` run it.
  SizeExpr tripsWithin(mlir::Operation *op, mlir::Operation *scope) const;

private:
  SizeExpr dimension(mlir::Value shaped, std::int64_t index, int depth) const;
  SizeExpr scalar(mlir::OpFoldResult value, int depth) const;
  SizeExpr affine(mlir::AffineExpr expr, mlir::ValueRange operands, unsigned dimensions,
                  int depth) const;
  SizeExpr tripsOf(mlir::Operation *loop) const;

  const State &ir;
  Sizer sizer;
};

} // namespace bufscope
