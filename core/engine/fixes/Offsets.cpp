#include "core/engine/fixes/Offsets.h"

#include <llvm/ADT/SetVector.h>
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

/// What an op takes from a tensor, or puts there, along one axis.
struct Range {
  OpFoldResult offset;
  OpFoldResult size;

  static std::optional<Range> of(Operation *op, unsigned axis) {
    if (isa<tensor::ExtractSliceOp, tensor::InsertSliceOp, tensor::ParallelInsertSliceOp>(op)) {
      auto slice = cast<OffsetSizeAndStrideOpInterface>(op);
      if (!isOneInteger(slice.getMixedStrides()[axis]))
        return std::nullopt;
      return Range{slice.getMixedOffsets()[axis], slice.getMixedSizes()[axis]};
    }
    if (!isa<tensor::ExtractOp, tensor::InsertOp>(op))
      return std::nullopt;
    return Range{op->getOperand(axis + (isa<tensor::InsertOp>(op) ? 2 : 1)),
                 getAsIndexOpFoldResult(op->getContext(), 1)};
  }
};

/// A band across a tensor that one trip of a loop has to itself.
struct Band {
  unsigned axis;
  OpFoldResult offset;
  OpFoldResult width;

  /// That of what `reader` takes, if along `axis` it moves with `counter` and with nothing else.
  static std::optional<Band> of(Operation *reader, unsigned axis, Operation *loop, Value counter,
                                OpFoldResult step) {
    const std::optional<Range> range = Range::of(reader, axis);
    if (!range)
      return std::nullopt;
    Linear offset;
    offset.add(range->offset, 1, 0);
    std::int64_t factor = 0;
    for (auto [value, multiple] : offset.terms)
      if (value == counter)
        factor = static_cast<std::int64_t>(multiple);
      else if (multiple != 0 && loop->isAncestor(value.getParentBlock()->getParentOp()))
        return std::nullopt;
    const std::optional<std::int64_t> stride = getConstantIntValue(step);
    std::int64_t reach = 0;
    if (factor == 0 || (!stride && factor != 1) ||
        llvm::MulOverflow(factor, stride.value_or(1), reach) != 0)
      return std::nullopt;
    const Band band{axis, range->offset,
                    stride ? getAsIndexOpFoldResult(loop->getContext(), std::abs(reach)) : step};
    return band.holds(reader) ? std::optional(band) : std::nullopt;
  }

  bool holds(Operation *op) const {
    const std::optional<Range> range = Range::of(op, axis);
    return range && areEqual(range->offset, offset, 0) &&
           Bounds::compare(range->size, Bounds::LE, width);
  }

  /// Whether a trip of the loop changes nothing else of its `argument`.
  bool holdsWritesTo(BlockArgument argument) const {
    Operation *loop = argument.getOwner()->getParentOp();
    if (auto threads = dyn_cast<scf::ForallOp>(loop))
      return llvm::all_of(threads.getCombiningOps(argument),
                          [&](Operation *insert) { return holds(insert); });
    return holdsChanges(cast<scf::ForOp>(loop).getTiedLoopYieldedValue(argument)->get(), argument);
  }

  /// Whether `value` is `start` outside the band.
  bool holdsChanges(Value value, Value start) const {
    llvm::SetVector<Value> sources;
    sources.insert(value);
    for (std::size_t index = 0; index < sources.size(); ++index) {
      if (sources[index] == start)
        continue;
      const auto result = dyn_cast<OpResult>(sources[index]);
      if (!result)
        return false;
      Operation *op = result.getOwner();
      const unsigned slot = result.getResultNumber();
      if (auto branch = dyn_cast<scf::IfOp>(op)) {
        sources.insert(branch.thenYield().getOperand(slot));
        sources.insert(branch.elseYield().getOperand(slot));
      } else if (isa<tensor::InsertOp, tensor::InsertSliceOp>(op) && holds(op)) {
        sources.insert(op->getOperand(1));
      } else if (auto inner = dyn_cast<LoopLikeOpInterface>(op);
                 isa<scf::ForOp, scf::ForallOp>(op) &&
                 holdsWritesTo(inner.getRegionIterArgs()[slot])) {
        sources.insert(inner.getInits()[slot]);
      } else {
        return false;
      }
    }
    return true;
  }
};

/// Of the loops around `reader` that start from `tensor`, the argument of the innermost one in
/// which the part that is read is still untouched. Else `tensor` itself.
Value carrierOf(Value tensor, Operation *reader) {
  for (OpOperand &init : tensor.getUses()) {
    Operation *op = init.getOwner();
    if (!isa<scf::ForOp, scf::ForallOp>(op) || !op->isProperAncestor(reader))
      continue;
    auto loop = cast<LoopLikeOpInterface>(op);
    const BlockArgument argument = loop.getTiedLoopRegionIterArg(&init);
    auto keepsTripsApart = [&](auto counterAndStep) {
      const auto rank = static_cast<unsigned>(cast<ShapedType>(tensor.getType()).getRank());
      return llvm::any_of(llvm::seq(rank), [&](unsigned axis) {
        const std::optional<Band> band =
            Band::of(reader, axis, op, std::get<0>(counterAndStep), std::get<1>(counterAndStep));
        return band && band->holdsWritesTo(argument);
      });
    };
    if (llvm::all_of(llvm::zip(*loop.getLoopInductionVars(), *loop.getLoopSteps()),
                     keepsTripsApart))
      return carrierOf(argument, reader);
  }
  return tensor;
}

} // namespace

bool areProvablyEqual(Value left, Value right) {
  return areEqual(left, right, 0) || Bounds::areEqual(left, right).value_or(false);
}

Value carriedEquivalent(OpOperand &read) {
  Operation *reader = read.getOwner();
  if (!isa<tensor::ExtractSliceOp, tensor::ExtractOp>(reader))
    return {};
  const Value carrier = carrierOf(read.get(), reader);
  return carrier == read.get() ? Value() : carrier;
}

} // namespace bufscope
