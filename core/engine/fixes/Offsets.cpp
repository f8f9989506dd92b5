#include "core/engine/fixes/Offsets.h"

#include <mlir/Dialect/Affine/IR/AffineOps.h>
#include <mlir/Dialect/Arith/IR/Arith.h>
#include <mlir/Dialect/SCF/IR/SCF.h>
#include <mlir/Dialect/Tensor/IR/Tensor.h>
#include <mlir/Dialect/Utils/StaticValueUtils.h>
#include <mlir/Interfaces/ValueBoundsOpInterface.h>

namespace bufscope {
namespace {

using namespace mlir;
using Bounds = ValueBoundsConstraintSet;

/// How far definitions are followed. Each level can double the work.
constexpr int deepest = 8;

bool areEqual(OpFoldResult left, OpFoldResult right, int depth);

/// The same computation, written twice.
bool areTwins(Value left, Value right, int depth) {
  Operation *one = left.getDefiningOp();
  Operation *other = right.getDefiningOp();
  if (left == right || !one || !other || depth > deepest)
    return left == right;
  if (one->getName() != other->getName() || one->getNumResults() != 1 || one->getNumRegions() > 0 ||
      !isMemoryEffectFree(one) || left.getType() != right.getType() ||
      one->getAttrDictionary() != other->getAttrDictionary())
    return false;
  auto same = [&](Value a, Value b) {
    return a.getType().isIndex() ? areEqual(a, b, depth + 1) : areTwins(a, b, depth + 1);
  };
  return llvm::equal(one->getOperands(), other->getOperands(), same) ||
         (one->hasTrait<OpTrait::IsCommutative>() &&
          llvm::equal(one->getOperands(), llvm::reverse(other->getOperands()), same));
}

/// A sum of multiples of values. It wraps around as indices do.
struct Linear {
  std::uint64_t constant = 0;
  SmallVector<std::pair<Value, std::uint64_t>> terms;

  void add(OpFoldResult what, std::uint64_t factor, int depth) {
    if (const std::optional<std::int64_t> number = getConstantIntValue(what)) {
      constant += factor * static_cast<std::uint64_t>(*number);
      return;
    }
    const auto value = cast<Value>(what);
    if (depth <= deepest && value.getDefiningOp() && expand(value.getDefiningOp(), factor, depth))
      return;
    auto *term = llvm::find_if(terms, [&](auto &t) { return areTwins(t.first, value, depth); });
    (term == terms.end() ? terms.emplace_back(value, 0) : *term).second += factor;
  }

private:
  bool expand(Operation *op, std::uint64_t factor, int depth) {
    if (isa<arith::AddIOp, arith::SubIOp>(op)) {
      add(op->getOperand(0), factor, depth + 1);
      add(op->getOperand(1), isa<arith::AddIOp>(op) ? factor : 0 - factor, depth + 1);
      return true;
    }
    for (const unsigned side : {0U, 1U})
      if (const auto number =
              isa<arith::MulIOp>(op) ? getConstantIntValue(op->getOperand(side)) : std::nullopt) {
        add(op->getOperand(1 - side), factor * static_cast<std::uint64_t>(*number), depth + 1);
        return true;
      }
    auto apply = dyn_cast<affine::AffineApplyOp>(op);
    Linear tried = *this;
    if (!apply || !tried.expand(apply, apply.getAffineMap().getResult(0), factor, depth + 1))
      return false;
    *this = std::move(tried);
    return true;
  }

  bool expand(affine::AffineApplyOp op, AffineExpr expr, std::uint64_t factor, int depth) {
    if (auto sum = dyn_cast<AffineBinaryOpExpr>(expr)) {
      if (expr.getKind() == AffineExprKind::Add)
        return expand(op, sum.getLHS(), factor, depth) && expand(op, sum.getRHS(), factor, depth);
      const auto number = dyn_cast<AffineConstantExpr>(sum.getRHS());
      return expr.getKind() == AffineExprKind::Mul && number &&
             expand(op, sum.getLHS(), factor * number.getValue(), depth);
    }
    if (const auto dim = dyn_cast<AffineDimExpr>(expr))
      add(op.getDimOperands()[dim.getPosition()], factor, depth);
    else if (const auto symbol = dyn_cast<AffineSymbolExpr>(expr))
      add(op.getSymbolOperands()[symbol.getPosition()], factor, depth);
    else
      constant += factor * cast<AffineConstantExpr>(expr).getValue();
    return true;
  }
};

bool areEqual(OpFoldResult left, OpFoldResult right, int depth) {
  Linear difference;
  difference.add(left, 1, depth);
  difference.add(right, ~std::uint64_t{0}, depth);
  return difference.constant == 0 &&
         llvm::all_of(difference.terms, [](const auto &term) { return term.second == 0; });
}

/// The part of a tensor that an op takes or puts.
struct Part {
  SmallVector<OpFoldResult> offsets;
  SmallVector<OpFoldResult> sizes;

  static std::optional<Part> of(Operation *op) {
    if (isa<tensor::ExtractSliceOp, tensor::InsertSliceOp, tensor::ParallelInsertSliceOp>(op)) {
      auto slice = cast<OffsetSizeAndStrideOpInterface>(op);
      return slice.hasUnitStride()
                 ? std::optional(Part{slice.getMixedOffsets(), slice.getMixedSizes()})
                 : std::nullopt;
    }
    if (!isa<tensor::ExtractOp, tensor::InsertOp>(op))
      return std::nullopt;
    const ValueRange indices = op->getOperands().drop_front(isa<tensor::InsertOp>(op) ? 2 : 1);
    return Part{
        getAsOpFoldResult(indices),
        SmallVector<OpFoldResult>(indices.size(), getAsIndexOpFoldResult(op->getContext(), 1))};
  }

  bool isWrittenBy(Operation *op, Value destination) const {
    auto same = [](OpFoldResult a, OpFoldResult b) { return areEqual(a, b, 0); };
    const bool inserts =
        isa<tensor::InsertOp, tensor::InsertSliceOp, tensor::ParallelInsertSliceOp>(op);
    const std::optional<Part> written = inserts ? of(op) : std::nullopt;
    return written && op->getOperand(1) == destination &&
           llvm::equal(offsets, written->offsets, same) && llvm::equal(sizes, written->sizes, same);
  }

  /// Whether, along some axis, the part moves with `counter` alone, and by at least its size.
  bool movesOn(Operation *loop, Value counter, OpFoldResult step) const {
    return llvm::any_of(llvm::zip(offsets, sizes), [&](auto axis) {
      Linear offset;
      offset.add(std::get<0>(axis), 1, 0);
      std::int64_t factor = 0;
      for (auto [value, multiple] : offset.terms)
        if (value == counter)
          factor = static_cast<std::int64_t>(multiple);
        else if (multiple != 0 && loop->isAncestor(value.getParentBlock()->getParentOp()))
          return false;
      const std::optional<std::int64_t> stride = getConstantIntValue(step);
      std::int64_t reach = 0;
      if (factor == 0 || (!stride && factor != 1) ||
          llvm::MulOverflow(factor, stride.value_or(1), reach) != 0)
        return false;
      return Bounds::compare(std::get<1>(axis), Bounds::LE,
                             stride ? getAsIndexOpFoldResult(loop->getContext(), std::abs(reach))
                                    : step);
    });
  }
};

/// The innermost argument that carries `init`, if the loops write only `part` of it.
Value carrierOf(OpOperand &init, const Part &part, Operation *reader) {
  Operation *op = init.getOwner();
  auto loop = dyn_cast<LoopLikeOpInterface>(op);
  if (!isa<scf::ForOp, scf::ForallOp>(op) || !op->isProperAncestor(reader))
    return {};
  const Value argument = loop.getTiedLoopRegionIterArg(&init);
  const auto counters = loop.getLoopInductionVars();
  const auto steps = loop.getLoopSteps();
  if (!argument || !llvm::all_of(llvm::zip(*counters, *steps), [&](auto axis) {
        return part.movesOn(op, std::get<0>(axis), std::get<1>(axis));
      }))
    return {};
  if (auto threads = dyn_cast<scf::ForallOp>(op)) {
    const SmallVector<Operation *> inserts = threads.getCombiningOps(cast<BlockArgument>(argument));
    return inserts.size() == 1 && part.isWrittenBy(inserts.front(), argument) ? argument : Value();
  }
  const auto yielded =
      dyn_cast<OpResult>(loop.getTiedLoopYieldedValue(cast<BlockArgument>(argument))->get());
  if (!yielded)
    return {};
  if (auto inner = dyn_cast<LoopLikeOpInterface>(yielded.getOwner())) {
    OpOperand *passed = inner.getTiedLoopInit(yielded);
    return passed && passed->get() == argument ? carrierOf(*passed, part, reader) : Value();
  }
  return part.isWrittenBy(yielded.getOwner(), argument) ? argument : Value();
}

} // namespace

bool areProvablyEqual(Value left, Value right) {
  return areEqual(left, right, 0) || Bounds::areEqual(left, right).value_or(false);
}

Value carriedEquivalent(OpOperand &read) {
  Operation *reader = read.getOwner();
  if (!isa<tensor::ExtractSliceOp, tensor::ExtractOp>(reader))
    return {};
  if (const std::optional<Part> part = Part::of(reader))
    for (OpOperand &use : read.get().getUses())
      if (const Value carrier = carrierOf(use, *part, reader))
        return carrier;
  return {};
}

} // namespace bufscope
