#include "core/engine/causes/Biography.h"

#include "core/engine/ir/Buffers.h"
#include "core/engine/ir/Census.h"
#include "core/engine/ir/Tags.h"

#include <mlir/Interfaces/DestinationStyleOpInterface.h>

namespace bufscope {
namespace {

using mlir::Operation;
using mlir::Value;
using Kind = Biography::Entry::Kind;

/// The operand of `user` that `use` has become. Folding may have swapped those of a commutative op.
Value operandFor(const State &after, mlir::OpOperand &use, Operation *user) {
  const unsigned own = use.getOperandNumber();
  const bool isSwapped =
      user->hasTrait<mlir::OpTrait::IsCommutative>() && user->getNumOperands() == 2 &&
      user->getOperand(own) == sameValueIn(after, use.getOwner()->getOperand(1 - own));
  return user->getOperand(isSwapped ? 1 - own : own);
}

/// What stands in `after` for a value that is gone; null if nothing does.
Value successorOf(const State &after, Value value, int depth = 0) {
  // An op on buffers leaves its result in its destination.
  auto producer = llvm::dyn_cast_or_null<mlir::DestinationStyleOpInterface>(
      value.getDefiningOp() ? after.find(keyOf(value.getDefiningOp())) : nullptr);
  if (producer && producer->getNumResults() == 0)
    return producer.getDpsInits()[llvm::cast<mlir::OpResult>(value).getResultNumber()];
  for (mlir::OpOperand &use : value.getUses())
    if (Operation *user = after.find(keyOf(use.getOwner()));
        user && user->getNumOperands() == use.getOwner()->getNumOperands())
      return operandFor(after, use, user);
  // If its users were merged away too, their twins use its twin.
  constexpr int deepest = 8;
  for (mlir::OpOperand &use : value.getUses()) {
    Operation *user = use.getOwner();
    const Value result = depth < deepest && user->getNumResults() > 0
                             ? successorOf(after, user->getResult(0), depth + 1)
                             : Value();
    if (Operation *twin = result ? result.getDefiningOp() : nullptr;
        twin && twin->getName() == user->getName() &&
        twin->getNumOperands() == user->getNumOperands())
      return twin->getOperand(use.getOperandNumber());
    if (depth > 0)
      break;
  }
  Value heir;
  const OpKey key = keyOf(ownerOf(value));
  for (Operation *op : after.allOps())
    if (op->getNumResults() == 1 && keyOf(op) != key &&
        llvm::is_contained(lineage(op->getLoc()), key) &&
        llvm::isa<mlir::ShapedType>(op->getResult(0).getType()) ==
            llvm::isa<mlir::ShapedType>(value.getType()))
      heir = op->getResult(0);
  return value.getDefiningOp() ? heir : Value();
}

/// Another compiler rewrites a value together with its users, so only its origin is left to go by.
/// Null if `value` is none of its own, or if nothing but constants comes from that origin now.
Operation *foreignHeirOf(const State &before, const State &after, Value value) {
  const OpKey origin = sourceKey(ownerOf(value)->getLoc());
  Operation *heir = nullptr;
  if (!origin || ownerOf(value)->isRegistered())
    return nullptr;
  for (Operation *op : after.allOps()) {
    if (op->isRegistered() || sourceKey(op->getLoc()) != origin || functionAround(op) == op)
      continue;
    if (op->getNumResults() > 0 && after.ref(op->getResult(0)).label == before.ref(value).label)
      return op;
    if (op->getNumResults() == 0 && !heir &&
        symbolName(functionAround(op)) == symbolName(functionAround(ownerOf(value))))
      heir = op;
  }
  return heir;
}

Operation *freeOf(const State &ir, Value value) {
  if (!isBuffer(value))
    return nullptr;
  const Value buffer = underlyingBuffer(value);
  for (Operation *op : ir.allOps())
    if (freedBy(op) && underlyingBuffer(freedBy(op)) == buffer)
      return op;
  return nullptr;
}

class Follower {
public:
  explicit Follower(Inquiry &inquiry) : inquiry(inquiry) {}

  Biography follow(const State &state, Value value) && {
    const State *in = &state;
    goBackToBirth(in, value);
    for (const Transition &change : inquiry.transitions()) {
      const State *after = change.after > in->id() ? inquiry.state(change.after) : nullptr;
      if (!after)
        continue;
      value = cross(change.step, *in, *after, value);
      in = after;
      if (!value)
        break;
    }
    return std::move(story);
  }

private:
  /// Leaves `value` as it was in the state where it first appears, and tells what it came from.
  void goBackToBirth(const State *&in, Value &value) {
    for (const Transition &change : llvm::reverse(inquiry.transitions())) {
      const State *before = change.after <= in->id() ? inquiry.state(change.before) : nullptr;
      if (!before)
        continue;
      if (const Value earlier = sameValueIn(*before, value)) {
        value = earlier;
        in = before;
        continue;
      }
      Operation *from = forerunnerIn(*before, ownerOf(value));
      add(Kind::Made, change.step, in->ref(value), from ? before->ref(from) : Ref(), value);
      return;
    }
    add(Kind::Written, StepId(0), in->ref(value), {}, value);
  }

  Value cross(StepId step, const State &before, const State &after, Value value) {
    const Ref was = before.ref(value);
    const Value same = sameValueIn(after, value);
    Operation *heir = same ? nullptr : foreignHeirOf(before, after, value);
    if (heir) {
      const Value result = heir->getNumResults() > 0 ? heir->getResult(0) : Value();
      add(Kind::Replaced, step, was, result ? after.ref(result) : after.ref(heir),
          result ? result : value);
      return result;
    }
    const Value now = same ? same : successorOf(after, value);
    if (!now) {
      add(Kind::Removed, step, was, {}, value);
      return {};
    }
    if (isTensor(value) && isBuffer(now))
      add(Kind::GivenBuffer, step, was, after.ref(underlyingBuffer(now)), now);
    else if (!same)
      add(sameValueIn(before, now) ? Kind::Merged : Kind::Replaced, step, was, after.ref(now), now);
    else if (now.getType() != value.getType())
      add(Kind::Retyped, step, after.ref(now), {}, now);
    else if (now.getDefiningOp() &&
             keyOf(ownerOf(now)->getParentOp()) != keyOf(ownerOf(value)->getParentOp()))
      add(Kind::Moved, step, after.ref(now), after.ref(ownerOf(now)->getParentOp()), now);

    if (Operation *free = freeOf(after, now)) {
      Operation *above = free;
      while (above && !doesWork(above))
        above = above->getPrevNode();
      if (const OpKey place = above ? keyOf(above) : keyOf(free);
          std::exchange(freedAfter, place) != place)
        add(Kind::Freed, step, after.ref(underlyingBuffer(now)), above ? after.ref(above) : Ref(),
            now);
    }
    return now;
  }

  void add(Kind kind, StepId step, Ref value, Ref other, Value typed) {
    story.entries.push_back(
        {kind, step, std::move(value), std::move(other), typeText(typed.getType())});
  }

  Inquiry &inquiry;
  Biography story;
  OpKey freedAfter;
};

} // namespace

Result<Biography> followValue(Inquiry &inquiry, StateId state, ValueId value) {
  const State *ir = inquiry.state(state);
  if (!ir || !ir->allValues().contains(value))
    return unavailableState();
  return Follower(inquiry).follow(*ir, (*ir)[value]);
}

} // namespace bufscope
