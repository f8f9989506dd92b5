#include "core/engine/memory/Extents.h"

#include <llvm/ADT/TypeSwitch.h>
#include <mlir/Dialect/Affine/IR/AffineOps.h>
#include <mlir/Dialect/Arith/IR/Arith.h>
#include <mlir/Dialect/Bufferization/IR/Bufferization.h>
#include <mlir/Dialect/MemRef/IR/MemRef.h>
#include <mlir/Dialect/Tensor/IR/Tensor.h>
#include <mlir/Interfaces/LoopLikeInterface.h>

namespace bufscope {
namespace {

using mlir::Operation;
using mlir::Value;
using Kind = SizeExpr::Kind;
namespace arith = mlir::arith;

/// Expressions share nothing, so a deep one could be exponentially large.
constexpr int deepest = 8;

std::optional<Kind> arithmeticOf(Operation *op) {
  return llvm::TypeSwitch<Operation *, std::optional<Kind>>(op)
      .Case([](arith::AddIOp) { return Kind::Add; })
      .Case([](arith::SubIOp) { return Kind::Subtract; })
      .Case([](arith::MulIOp) { return Kind::Multiply; })
      .Case<arith::DivUIOp, arith::DivSIOp>([](auto) { return Kind::Divide; })
      .Case<arith::CeilDivUIOp, arith::CeilDivSIOp>([](auto) { return Kind::CeilDivide; })
      .Case<arith::MinSIOp, arith::MinUIOp>([](auto) { return Kind::Min; })
      .Case<arith::MaxSIOp, arith::MaxUIOp>([](auto) { return Kind::Max; })
      .Default([](auto) { return std::nullopt; });
}

/// The operand that has the same shape as `result`, if one is known to.
Value sameShapeAs(mlir::OpResult result) {
  Operation *op = result.getOwner();
  if (auto passing = llvm::dyn_cast<mlir::DestinationStyleOpInterface>(op))
    return passing.getDpsInits()[result.getResultNumber()];
  // With a scalar condition it picks one of two whole values, whose shapes can differ.
  if (auto select = llvm::dyn_cast<mlir::arith::SelectOp>(op);
      select && !llvm::isa<mlir::ShapedType>(select.getCondition().getType()))
    return {};
  if (llvm::isa<mlir::memref::CastOp, mlir::tensor::CastOp, mlir::bufferization::CloneOp,
                mlir::bufferization::ToBufferOp, mlir::bufferization::ToTensorOp>(op) ||
      (op->hasTrait<mlir::OpTrait::Elementwise>() && op->getNumOperands() > 0))
    return op->getOperands().back();
  return {};
}

} // namespace

SizeExpr Extents::bytesOf(Value shaped, bool isAllocation) const {
  auto type = llvm::cast<mlir::ShapedType>(shaped.getType());
  if (!type.hasRank())
    return {};
  if (type.hasStaticShape())
    return SizeExpr::number(isAllocation ? sizer.spannedBytes(type) : sizer.logicalBytes(type));
  const SizeExpr element = SizeExpr::number(sizer.elementBytes(type.getElementType()));
  auto buffer = llvm::dyn_cast<mlir::MemRefType>(type);
  llvm::SmallVector<std::int64_t> strides;
  std::int64_t offset = 0;
  if (!isAllocation || !buffer || buffer.getLayout().isIdentity()) {
    SizeExpr bytes = element;
    for (std::int64_t index = 0; index < type.getRank(); ++index)
      bytes = bytes * dimension(shaped, index, 0);
    return bytes;
  }
  if (mlir::failed(buffer.getStridesAndOffset(strides, offset)) ||
      mlir::ShapedType::isDynamic(offset) || llvm::any_of(strides, mlir::ShapedType::isDynamic))
    return {};
  SizeExpr elements = SizeExpr::number(offset + 1);
  for (const auto [index, stride] : llvm::enumerate(strides)) {
    const SizeExpr last =
        SizeExpr::of(Kind::Subtract, dimension(shaped, static_cast<std::int64_t>(index), 0),
                     SizeExpr::number(1));
    elements = SizeExpr::of(Kind::Add, last * SizeExpr::number(std::abs(stride)), elements);
  }
  return element * elements;
}

SizeExpr Extents::dimension(Value shaped, std::int64_t index, int depth) const {
  auto typeOf = [](Value value) { return llvm::dyn_cast<mlir::ShapedType>(value.getType()); };
  while (typeOf(shaped).hasRank() && typeOf(shaped).isDynamicDim(index) && shaped.getDefiningOp()) {
    const Value same = sameShapeAs(llvm::cast<mlir::OpResult>(shaped));
    if (!same || !typeOf(same))
      break;
    shaped = same;
  }
  const mlir::ShapedType type = typeOf(shaped);
  if (type.hasRank() && !type.isDynamicDim(index))
    return SizeExpr::number(type.getDimSize(index));
  Operation *op = type.hasRank() ? shaped.getDefiningOp() : nullptr;
  if (llvm::isa_and_nonnull<mlir::memref::AllocOp, mlir::memref::AllocaOp, mlir::tensor::EmptyOp>(
          op))
    return scalar(op->getOperand(type.getDynamicDimIndex(index)), depth);
  if (auto slice = llvm::dyn_cast_or_null<mlir::OffsetSizeAndStrideOpInterface>(op);
      slice && std::ssize(slice.getMixedSizes()) == type.getRank())
    return scalar(slice.getMixedSizes()[index], depth);
  return SizeExpr::symbol("dim(" + ir.nameOf(ir.idOf(shaped)) + ", " + std::to_string(index) + ")");
}

SizeExpr Extents::scalar(mlir::OpFoldResult given, int depth) const {
  if (const auto constant = mlir::getConstantIntValue(given))
    return SizeExpr::number(constant);
  const auto value = llvm::dyn_cast<Value>(given);
  if (!value)
    return {};
  SizeExpr traced;
  if (Operation *op = depth < deepest ? value.getDefiningOp() : nullptr) {
    if (const auto kind = arithmeticOf(op)) {
      traced = SizeExpr::of(*kind, scalar(op->getOperand(0), depth + 1),
                            scalar(op->getOperand(1), depth + 1));
    } else if (llvm::isa<arith::IndexCastOp, arith::IndexCastUIOp>(op)) {
      traced = scalar(op->getOperand(0), depth + 1);
    } else if (auto apply = llvm::dyn_cast<mlir::affine::AffineApplyOp>(op)) {
      traced = affine(apply.getAffineMap().getResult(0), apply.getOperands(),
                      apply.getAffineMap().getNumDims(), depth + 1);
    } else if (llvm::isa<mlir::memref::DimOp, mlir::tensor::DimOp>(op)) {
      const auto index = mlir::getConstantIntValue(op->getOperand(1));
      auto type = llvm::cast<mlir::ShapedType>(op->getOperand(0).getType());
      if (index && *index >= 0 && type.hasRank() && *index < type.getRank())
        traced = dimension(op->getOperand(0), *index, depth + 1);
    }
  }
  return traced.isUnknown() ? SizeExpr::symbol(ir.nameOf(ir.idOf(value))) : traced;
}

SizeExpr Extents::affine(mlir::AffineExpr expr, mlir::ValueRange operands, unsigned dimensions,
                         int depth) const {
  if (const auto constant = llvm::dyn_cast<mlir::AffineConstantExpr>(expr))
    return SizeExpr::number(constant.getValue());
  if (const auto dim = llvm::dyn_cast<mlir::AffineDimExpr>(expr))
    return scalar(operands[dim.getPosition()], depth);
  if (const auto symbol = llvm::dyn_cast<mlir::AffineSymbolExpr>(expr))
    return scalar(operands[dimensions + symbol.getPosition()], depth);
  const std::map<mlir::AffineExprKind, Kind> kinds = {
      {mlir::AffineExprKind::Add, Kind::Add},
      {mlir::AffineExprKind::Mul, Kind::Multiply},
      {mlir::AffineExprKind::FloorDiv, Kind::Divide},
      {mlir::AffineExprKind::CeilDiv, Kind::CeilDivide}};
  const auto binary = llvm::cast<mlir::AffineBinaryOpExpr>(expr);
  const auto kind = kinds.find(expr.getKind());
  if (kind == kinds.end())
    return {};
  return SizeExpr::of(kind->second, affine(binary.getLHS(), operands, dimensions, depth + 1),
                      affine(binary.getRHS(), operands, dimensions, depth + 1));
}

SizeExpr Extents::tripsOf(Operation *op) const {
  if (const auto constant = tripCount(op))
    return SizeExpr::number(constant);
  auto loop = llvm::cast<mlir::LoopLikeOpInterface>(op);
  const auto lower = loop.getLoopLowerBounds();
  const auto upper = loop.getLoopUpperBounds();
  const auto steps = loop.getLoopSteps();
  if (!lower || !upper || !steps)
    return {};
  SizeExpr trips = SizeExpr::number(1);
  for (const auto [first, last, step] : llvm::zip(*lower, *upper, *steps))
    trips = trips * SizeExpr::of(Kind::CeilDivide,
                                 SizeExpr::of(Kind::Subtract, scalar(last, 0), scalar(first, 0)),
                                 scalar(step, 0));
  return trips;
}

SizeExpr Extents::tripsWithin(Operation *op, Operation *scope) const {
  SizeExpr trips = SizeExpr::number(1);
  for (; op != scope; op = op->getParentOp()) {
    if (isInCycle(op->getBlock()))
      return {};
    if (op->getParentOp() != scope && llvm::isa<mlir::LoopLikeOpInterface>(op->getParentOp()))
      trips = trips * tripsOf(op->getParentOp());
  }
  return trips;
}

} // namespace bufscope
