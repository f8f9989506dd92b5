#include "core/engine/causes/Slices.h"

#include <llvm/ADT/SetVector.h>
#include <mlir/Dialect/Tensor/IR/Tensor.h>
#include <mlir/Dialect/Utils/StaticValueUtils.h>
#include <mlir/Interfaces/LoopLikeInterface.h>
#include <mlir/Interfaces/ValueBoundsOpInterface.h>

namespace bufscope {
namespace {

using mlir::Operation;
using mlir::Value;
using Sliced = mlir::OffsetSizeAndStrideOpInterface;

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

bool misses(const Decided &decided, const Access &written, mlir::OpOperand &read) {
  const auto seen = accessOf(decided, read, /*isWrite=*/false);
  // Indices into two reshapes of one tensor cannot be compared.
  const Value root = idealRoot(decided, written.tensor);
  if (!seen || root != idealRoot(decided, seen->tensor) ||
      written.tensor.getType() != seen->tensor.getType() ||
      (root.getType() != written.tensor.getType() &&
       !llvm::cast<mlir::ShapedType>(written.tensor.getType()).hasStaticShape()))
    return false;
  // In a loop, slices that move with it may be apart within one trip and meet in the next.
  auto isFixed = [](const Access &access) {
    return !access.op->getParentOfType<mlir::LoopLikeOpInterface>() ||
           (mlir::getConstantIntValues(access.slice.getMixedOffsets()) &&
            mlir::getConstantIntValues(access.slice.getMixedSizes()));
  };
  return isFixed(written) && isFixed(*seen) &&
         !mlir::ValueBoundsConstraintSet::areOverlappingSlices(written.op->getContext(),
                                                               written.slice, seen->slice)
              .value_or(true);
}

/// The analysis names one read of the old contents, and there may be others.
bool allReadsMiss(const Decided &decided, mlir::OpOperand &write, const Access &written) {
  const State &ir = decided.ir();
  const bool repeats = write.getOwner()->getParentOfType<mlir::LoopLikeOpInterface>() != nullptr;
  llvm::SetVector<Value> old;
  old.insert(idealRoot(decided, written.tensor));
  for (std::size_t index = 0; index < old.size(); ++index)
    for (mlir::OpOperand &use : old[index].getUses()) {
      auto insert = llvm::dyn_cast<mlir::tensor::InsertSliceOp>(use.getOwner());
      const bool putsItBack = insert && sliceBehind(decided, insert.getSource()) == written.op;
      if (&use == &write || putsItBack || !decided.on(use))
        continue;
      const Decision &decision = decided[decided.on(use)];
      const bool follows = repeats || decision.use.op >= ir.idOf(write.getOwner());
      if (decision.reads && follows && !misses(decided, written, use))
        return false;
      if (decision.reads || !decision.writes)
        for (const Alias &alias : decision.aliases)
          old.insert(ir[alias.value]);
    }
  return true;
}

} // namespace

Value idealRoot(const Decided &decided, Value value) {
  while (const DecisionId id = decided.equivalentInto(value))
    value = decided.ir()[decided[id].value];
  return value;
}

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
  if (!written || !misses(decided, *written, read) || !allReadsMiss(decided, write, *written))
    return {};
  return {decided.ir().ref(written->op),
          decided.ir().ref(accessOf(decided, read, /*isWrite=*/false).value_or(*written).op)};
}

} // namespace bufscope
