#include "core/engine/ir/Sizes.h"

#include <llvm/Support/CheckedArithmetic.h>
#include <mlir/Dialect/Affine/Analysis/LoopAnalysis.h>
#include <mlir/Dialect/Affine/IR/AffineOps.h>
#include <mlir/Dialect/LLVMIR/LLVMTypes.h>
#include <mlir/Dialect/Utils/StaticValueUtils.h>
#include <mlir/Interfaces/FunctionInterfaces.h>
#include <mlir/Interfaces/LoopLikeInterface.h>

namespace bufscope {
namespace {

/// Asking the layout about any other type is a fatal error.
bool hasLayout(mlir::Type type) {
  namespace LLVM = mlir::LLVM;
  if (const auto vector = llvm::dyn_cast<mlir::VectorType>(type))
    return !vector.isScalable() && hasLayout(vector.getElementType());
  if (const auto array = llvm::dyn_cast<LLVM::LLVMArrayType>(type))
    return hasLayout(array.getElementType());
  if (const auto record = llvm::dyn_cast<LLVM::LLVMStructType>(type))
    return !record.isOpaque() && llvm::all_of(record.getBody(), hasLayout);
  return llvm::isa<mlir::IntegerType, mlir::IndexType, mlir::FloatType, mlir::ComplexType,
                   mlir::DataLayoutTypeInterface>(type);
}

} // namespace

Bytes times(Bytes left, Bytes right) {
  return left && right ? llvm::checkedMul(*left, *right) : std::nullopt;
}

Bytes Sizer::elementBytes(mlir::Type element) const {
  if (!hasLayout(element))
    return std::nullopt;
  const std::uint64_t size = layout.getTypeSize(element).getKnownMinValue();
  return llvm::alignTo(size, std::max<std::uint64_t>(layout.getTypeABIAlignment(element), 1));
}

Bytes Sizer::logicalBytes(mlir::Type type) const {
  auto shaped = llvm::dyn_cast<mlir::ShapedType>(type);
  if (!shaped || !shaped.hasStaticShape())
    return std::nullopt;
  Bytes bytes = elementBytes(shaped.getElementType());
  for (const std::int64_t extent : shaped.getShape())
    bytes = times(bytes, extent);
  return bytes;
}

Bytes Sizer::spannedBytes(mlir::Type type) const {
  const Bytes logical = logicalBytes(type);
  auto buffer = llvm::dyn_cast<mlir::MemRefType>(type);
  llvm::SmallVector<std::int64_t> strides;
  std::int64_t offset = 0;
  if (!logical || logical == 0 || !buffer || buffer.getLayout().isIdentity() ||
      mlir::failed(buffer.getStridesAndOffset(strides, offset)))
    return logical;
  if (mlir::ShapedType::isDynamic(offset) || llvm::any_of(strides, mlir::ShapedType::isDynamic))
    return std::nullopt;
  Bytes elements = llvm::checkedAdd<std::int64_t>(offset, 1);
  for (const auto [extent, stride] : llvm::zip(buffer.getShape(), strides))
    if (elements)
      elements = llvm::checkedMulAdd(extent - 1, std::abs(stride), *elements);
  return times(elements, elementBytes(buffer.getElementType()));
}

std::optional<std::int64_t> tripCount(mlir::Operation *loop) {
  if (auto affineLoop = llvm::dyn_cast<mlir::affine::AffineForOp>(loop))
    return mlir::affine::getConstantTripCount(affineLoop);
  auto like = llvm::dyn_cast<mlir::LoopLikeOpInterface>(loop);
  if (!like)
    return std::nullopt;
  const auto lower = like.getLoopLowerBounds();
  const auto upper = like.getLoopUpperBounds();
  const auto steps = like.getLoopSteps();
  if (!lower || !upper || !steps)
    return std::nullopt;
  std::optional<std::int64_t> count = 1;
  for (const auto [first, last, stride] : llvm::zip(*lower, *upper, *steps)) {
    const auto from = mlir::getConstantIntValue(first);
    const auto to = mlir::getConstantIntValue(last);
    const auto step = mlir::getConstantIntValue(stride);
    const auto length = from && to ? llvm::checkedSub(*to, *from) : std::nullopt;
    if (!length || !step || *step <= 0)
      return std::nullopt;
    count = times(count, *length > 0 ? llvm::divideCeilSigned(*length, *step) : 0);
  }
  return count;
}

bool isInCycle(mlir::Block *block) {
  return block && block->getNumSuccessors() > 0 && block->isReachable(block);
}

Trips tripsAround(mlir::Operation *op) {
  Trips trips;
  for (; op && !llvm::isa<mlir::FunctionOpInterface>(op); op = op->getParentOp()) {
    trips.open |= isInCycle(op->getBlock());
    if (!llvm::isa_and_nonnull<mlir::LoopLikeOpInterface>(op->getParentOp()))
      continue;
    const auto product = times(trips.known, tripCount(op->getParentOp()));
    trips.known = product.value_or(trips.known);
    trips.open |= !product;
  }
  return trips;
}

} // namespace bufscope
