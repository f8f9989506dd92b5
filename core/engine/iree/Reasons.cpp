#include "core/engine/iree/Reasons.h"

#include "core/engine/iree/Ops.h"

#include <llvm/ADT/MapVector.h>

namespace bufscope::iree {
namespace {

using mlir::Operation;
using mlir::OpOperand;
using mlir::Value;
using Kind = StreamReason::Kind;

/// The uses of `value` and, with `deep`, of all its views, in the order of the text.
std::vector<OpOperand *> usesOf(const State &ir, Value value, bool deep) {
  std::vector<OpOperand *> uses;
  llvm::SetVector<Value> values;
  values.insert(value);
  for (std::size_t index = 0; index < values.size(); ++index)
    for (OpOperand &use : values[index].getUses()) {
      uses.push_back(&use);
      if (deep)
        values.insert_range(viewsOf(use));
    }
  std::ranges::sort(uses, {}, [&](OpOperand *use) { return ir.idOf(*use); });
  return uses;
}

/// If no op here writes it, a call that may.
Operation *writerOf(const State &ir, Value value) {
  Operation *presumed = nullptr;
  for (OpOperand *use : usesOf(ir, value, /*deep=*/true)) {
    Operation *user = use->getOwner();
    if (isWritten(*use))
      return user;
    if (!presumed && is(user, "util.call"))
      presumed = user;
  }
  return presumed;
}

Value beforeCasts(Value value) {
  while (is(value.getDefiningOp(), "stream.async.cast"))
    value = value.getDefiningOp()->getOperand(0);
  return value;
}

/// The value in whose memory `value` was computed.
Value baseOf(Value value) {
  while (Operation *op = value.getDefiningOp()) {
    const auto operands = op->getOpOperands();
    auto *from = llvm::find_if(operands, [&](OpOperand &use) {
      return isResource(use.get()) && llvm::is_contained(viewsOf(use), value);
    });
    if (from == operands.end())
      break;
    value = from->get();
  }
  return value;
}

void explainClone(const State &ir, Operation *clone, StreamReason &reason) {
  const Value source = clone->getOperand(0);
  const Value result = clone->getResult(0);
  if (source.getType() != result.getType()) {
    reason.kind = Kind::LifetimeChange;
    reason.from = lifetimeOf(source);
    reason.to = lifetimeOf(result);
    const bool sourceIsGlobal = reason.from == "variable" || reason.from == "constant";
    traceLifetime(ir, sourceIsGlobal || reason.to == "external" ? result : source, reason);
    return;
  }
  Operation *writer = writerOf(ir, result);
  const std::vector<OpOperand *> uses = usesOf(ir, source, /*deep=*/false);
  Operation *origin = baseOf(source).getDefiningOp();
  if ((writer || uses.back()->getOwner() == clone) && is(origin, "stream.tensor.import") &&
      !origin->hasAttr("consume")) {
    reason.kind = Kind::CallerOwned;
    reason.value = named(ir, origin->getResult(0));
    reason.other = writer ? named(ir, writer) : Ref();
    for (OpOperand *use : uses)
      if (use->getOwner() != clone)
        reason.more.push_back(named(ir, use->getOwner()));
    return;
  }
  if (writer && lifetimeOf(source) == "constant") {
    reason.kind = Kind::ConstantWritten;
    reason.other = named(ir, writer);
    return;
  }
  writer = writer ? writer : writerOf(ir, source);
  const auto later = llvm::find_if(
      uses, [&](OpOperand *use) { return ir.idOf(use->getOwner()) > ir.idOf(clone); });
  if (writer && later != uses.end()) {
    reason.kind = Kind::LaterUse;
    Operation *user = (*later)->getOwner();
    // A later clone or cast is there for the op that uses it.
    while ((is(user, "stream.async.clone") || is(user, "stream.async.cast")) && !user->use_empty())
      user = usesOf(ir, user->getResult(0), /*deep=*/false).front()->getOwner();
    reason.more = {named(ir, user)};
  } else if (llvm::isa<mlir::BlockArgument>(source)) {
    reason.kind = Kind::ArgumentInUse;
  }
  if (writer)
    reason.other = named(ir, writer);
}

/// Whether `value` is computed from a result of `op`.
bool dependsOn(const State &ir, Value value, Operation *op) {
  llvm::SetVector<Operation *> producers;
  producers.insert(ownerOf(value));
  for (std::size_t index = 0; index < producers.size(); ++index)
    if (ir.idOf(producers[index]) > ir.idOf(op))
      for (const Value operand : producers[index]->getOperands())
        producers.insert(ownerOf(operand));
  return producers.contains(op);
}

void explainUpdate(const State &ir, Operation *update, StreamReason &reason) {
  const Value source = update->getOperand(4);
  Operation *dispatch = source.getDefiningOp();
  if (!is(dispatch, "stream.async.dispatch")) {
    reason.kind = Kind::NotDispatched;
    reason.value = named(ir, beforeCasts(source));
    return;
  }
  for (OpOperand *use : usesOf(ir, source, /*deep=*/false))
    if (use->getOwner() != update && reason.kind == Kind::Unknown) {
      Operation *user = use->getOwner();
      while (is(user, "stream.async.cast") && !user->use_empty())
        user = *user->user_begin();
      reason.kind = Kind::UsedTwice;
      reason.other = named(ir, user);
    }
  for (const mlir::OpResult result : dispatch->getResults())
    if (const OpOperand *tied = writtenInto(result); tied && reason.kind == Kind::Unknown) {
      reason.kind = Kind::AlreadyTied;
      reason.other = named(ir, tied->get());
    }
  for (const Value needed : update->getOperands().take_front(4))
    if (reason.kind == Kind::Unknown && dependsOn(ir, needed, dispatch)) {
      reason.kind = Kind::LateTarget;
      reason.other = named(ir, needed);
    }
}

/// The op on the host that makes use of `staged`: a branch if its value decides one.
Operation *hostUserOf(const State &ir, Value staged) {
  llvm::SetVector<Operation *> users;
  for (OpOperand *use : usesOf(ir, staged, /*deep=*/false))
    users.insert(use->getOwner());
  for (std::size_t index = 0; index < users.size(); ++index) {
    Operation *user = users[index];
    if (user->getNumRegions() > 0 || user->getNumSuccessors() > 0)
      return user;
    for (const Value result : user->getResults())
      if (!isResource(result))
        users.insert_range(result.getUsers());
  }
  return users.empty() ? nullptr : users.front();
}

void explainSlice(const State &ir, Operation *slice, StreamReason &reason) {
  for (OpOperand *use : usesOf(ir, slice->getResult(0), /*deep=*/false)) {
    Operation *user = use->getOwner();
    if (!isWritten(*use) && (is(user, "stream.async.dispatch") || is(user, "stream.async.copy")))
      continue;
    reason.kind = Kind::SliceUser;
    reason.other = ir.ref(user);
    if (is(user, "stream.async.transfer") && lifetimeOf(user->getResult(0)) == "staging")
      if (Operation *consumer = hostUserOf(ir, user->getResult(0)))
        reason.consumer = ir.ref(consumer);
    return;
  }
  for (OpOperand *use : usesOf(ir, slice->getOperand(0), /*deep=*/false))
    if (isWritten(*use)) {
      reason.kind = Kind::SliceOverwritten;
      reason.other = named(ir, use->getOwner());
      return;
    }
  if (const Value source = slice->getOperand(0); baseOf(source) != beforeCasts(source)) {
    reason.kind = Kind::SliceOfTied;
    reason.other = named(ir, baseOf(source));
  }
}

bool fixesLifetime(Operation *op, const std::string &lifetime) {
  return lifetime == "external" ? is(op, "stream.tensor.export") || is(op, "stream.tensor.import")
                                : is(op, "util.global.load") || is(op, "util.global.store");
}

} // namespace

Ref named(const State &ir, Value value) {
  Ref ref = ir.ref(value);
  ref.label = ref.sourceName.empty() ? ref.label : ref.sourceName;
  return ref;
}

Ref named(const State &ir, Operation *op) {
  Ref ref = ir.ref(op);
  // An export has the location of its function.
  if (is(op, "stream.tensor.export"))
    ref.label = "the return";
  else if (!ref.sourceName.empty())
    ref.label = ref.sourceName;
  return ref;
}

StreamReason whyKept(const State &ir, Operation *op) {
  const std::optional<BufferOp> copy = iree::asBufferOp(op);
  StreamReason reason{.op = named(ir, op)};
  if (!copy || !copy->source)
    return reason;
  reason.value = named(ir, beforeCasts(copy->source));
  if (is(op, "stream.async.clone")) {
    explainClone(ir, op, reason);
  } else if (is(op, "stream.async.update")) {
    explainUpdate(ir, op, reason);
  } else if (is(op, "stream.async.slice")) {
    explainSlice(ir, op, reason);
  } else if (is(op, "stream.async.copy")) {
    reason.kind = Kind::RangeCopy;
  } else if (is(op, "stream.async.transfer")) {
    reason.from = lifetimeOf(copy->source);
    reason.to = lifetimeOf(copy->target);
    reason.kind = reason.to == "staging" ? Kind::Readback : Kind::Transfer;
    if (Operation *user = reason.to == "staging" ? hostUserOf(ir, copy->target) : nullptr)
      reason.consumer = ir.ref(user);
  }
  return reason;
}

void traceLifetime(const State &ir, Value resource, StreamReason &reason) {
  const std::string lifetime = lifetimeOf(resource);
  // Each value, and the one from which it was reached.
  llvm::MapVector<Value, Value> reached;
  reached[resource] = {};
  for (std::size_t index = 0; index < reached.size(); ++index) {
    const Value value = (reached.begin() + static_cast<std::ptrdiff_t>(index))->first;
    auto reach = [&](Value next) {
      if (next.getType() == resource.getType())
        reached.try_emplace(next, value);
    };
    auto passesOn = [](Operation *op) {
      return is(op, "stream.async.slice") || is(op, "stream.async.clone");
    };
    Operation *end =
        fixesLifetime(value.getDefiningOp(), lifetime) ? value.getDefiningOp() : nullptr;
    for (OpOperand *use : usesOf(ir, value, /*deep=*/false)) {
      end = !end && fixesLifetime(use->getOwner(), lifetime) ? use->getOwner() : end;
      llvm::for_each(viewsOf(*use), reach);
      if (passesOn(use->getOwner()))
        reach(use->getOwner()->getResult(0));
    }
    if (end) {
      reason.other = ir.ref(end);
      for (Value back = value; back; back = reached[back])
        if (const Ref ref = named(ir, back);
            reason.more.empty() || reason.more.back().label != ref.label)
          reason.more.push_back(ref);
      return;
    }
    if (const auto result = llvm::dyn_cast<mlir::OpResult>(value)) {
      if (const OpOperand *tied = writtenInto(result))
        reach(tied->get());
      else if (passesOn(result.getOwner()))
        reach(result.getOwner()->getOperand(0));
    }
  }
}

} // namespace bufscope::iree
