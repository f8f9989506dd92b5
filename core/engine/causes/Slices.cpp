#include "core/engine/causes/Slices.h"

#include <mlir/Dialect/Tensor/IR/Tensor.h>
#include <mlir/Dialect/Utils/StaticValueUtils.h>
#include <mlir/Interfaces/LoopLikeInterface.h>
#include <mlir/Interfaces/ValueBoundsOpInterface.h>

namespace bufscope {
namespace {

using mlir::Operation;
using mlir::Value;
using Sliced = mlir::OffsetSizeAndStrideOpInterface;

/// The value whose buffer `value` would be if nothing were out of place.
Value idealRoot(const Decided &decided, Value value) {
  while (const DecisionId id = decided.equivalentInto(value))
    value = decided.ir()[decided[id].value];
  return value;
}

/// The part of a tensor that one operand touches.
struct Access {
  Operation *op;
  Value tensor;
  mlir::HyperrectangularSlice slice;
};

std::optional<Access> accessOf(const Decided &decided, mlir::OpOperand &operand, bool isWrite) {
  Operation *op = operand.getOwner();
  const mlir::OpFoldResult one = mlir::getAsIndexOpFoldResult(op->getContext(), 1);
  auto element = [&](mlir::ValueRange indices) {
    return Access{op,
                  operand.get(),
                  {mlir::getAsOpFoldResult(indices),
                   llvm::SmallVector<mlir::OpFoldResult>(indices.size(), one)}};
  };
  if (Operation *slice = sliceBehind(decided, operand.get()))
    return Access{slice, slice->getOperand(0), llvm::cast<Sliced>(slice)};
  if (llvm::isa<mlir::tensor::ExtractSliceOp>(op) ||
      (isWrite && llvm::isa<mlir::tensor::InsertSliceOp>(op)))
    return Access{op, operand.get(), llvm::cast<Sliced>(op)};
  if (auto extract = llvm::dyn_cast<mlir::tensor::ExtractOp>(op))
    return element(extract.getIndices());
  if (auto insert = llvm::dyn_cast<mlir::tensor::InsertOp>(op); insert && isWrite)
    return element(insert.getIndices());
  return std::nullopt;
}

} // namespace

Operation *sliceBehind(const Decided &decided, Value value) {
  return idealRoot(decided, value).getDefiningOp<mlir::tensor::ExtractSliceOp>();
}

std::optional<Mismatch> findMismatch(const Decided &decided, Operation *extract,
                                     mlir::SubsetInsertionOpInterface insert) {
  const State &ir = decided.ir();
  auto taken = llvm::cast<Sliced>(extract);
  auto put = llvm::dyn_cast<Sliced>(insert.getOperation());
  if (!put)
    return std::nullopt;
  Mismatch mismatch{.extract = ir.ref(extract), .insert = ir.ref(insert)};
  const Value source = extract->getOperand(0);
  const Value destination = insert.getDestinationOperand().get();
  if (idealRoot(decided, source) != idealRoot(decided, destination)) {
    mismatch.what = "tensor";
    mismatch.extractValue = ir.ref(source);
    mismatch.insertValue = ir.ref(destination);
    return mismatch;
  }
  auto differs = [&](const char *what, llvm::ArrayRef<mlir::OpFoldResult> lefts,
                     llvm::ArrayRef<mlir::OpFoldResult> rights) {
    for (const auto [left, right] : llvm::zip(lefts, rights)) {
      if (mlir::isEqualConstantIntOrValue(left, right) ||
          mlir::ValueBoundsConstraintSet::areEqual(left, right).value_or(false))
        continue;
      mismatch.what = what;
      if (const auto value = llvm::dyn_cast<Value>(left))
        mismatch.extractValue = ir.ref(value);
      if (const auto value = llvm::dyn_cast<Value>(right))
        mismatch.insertValue = ir.ref(value);
      mismatch.extractConstant = mlir::getConstantIntValue(left).value_or(0);
      mismatch.insertConstant = mlir::getConstantIntValue(right).value_or(0);
      return true;
    }
    return false;
  };
  if (differs("offset", taken.getMixedOffsets(), put.getMixedOffsets()) ||
      differs("size", taken.getMixedSizes(), put.getMixedSizes()) ||
      differs("stride", taken.getMixedStrides(), put.getMixedStrides()))
    return mismatch;
  return std::nullopt;
}

std::vector<Ref> disjointSlices(const Decided &decided, mlir::OpOperand &write,
                                mlir::OpOperand &read) {
  const auto written = accessOf(decided, write, /*isWrite=*/true);
  const auto seen = accessOf(decided, read, /*isWrite=*/false);
  if (!written || !seen ||
      idealRoot(decided, written->tensor) != idealRoot(decided, seen->tensor) ||
      written->slice.getMixedOffsets().size() != seen->slice.getMixedOffsets().size())
    return {};
  // In a loop, slices that move with it may be apart within one trip and meet in the next.
  auto isFixed = [](const Access &access) {
    return !access.op->getParentOfType<mlir::LoopLikeOpInterface>() ||
           (mlir::getConstantIntValues(access.slice.getMixedOffsets()) &&
            mlir::getConstantIntValues(access.slice.getMixedSizes()));
  };
  if (!isFixed(*written) || !isFixed(*seen) ||
      mlir::ValueBoundsConstraintSet::areOverlappingSlices(write.getOwner()->getContext(),
                                                           written->slice, seen->slice)
          .value_or(true))
    return {};
  return {decided.ir().ref(written->op), decided.ir().ref(seen->op)};
}

} // namespace bufscope
