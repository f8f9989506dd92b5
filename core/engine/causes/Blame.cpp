#include "core/engine/causes/Blame.h"

#include "core/engine/ir/Buffers.h"
#include "core/engine/ir/Tags.h"

#include <mlir/Dialect/MemRef/IR/MemRef.h>
#include <mlir/IR/Matchers.h>
#include <mlir/Interfaces/LoopLikeInterface.h>
#include <mlir/Interfaces/SideEffectInterfaces.h>

namespace bufscope {
namespace {

using mlir::Operation;
using mlir::OpOperand;
using mlir::Value;
using Change = Blame::Change;

constexpr std::size_t mostMerges = 4;

/// One change of the IR, seen from both sides.
struct Crossing {
  StepId step;
  const State &before;
  const State &after;

  /// If `then` was replaced by a value that already existed, notes it, and likewise its operands.
  void collectMerges(Value then, Value now, std::vector<Blame::Merge> &merges,
                     int depth = 0) const {
    constexpr int deepest = 8;
    Operation *gone = then.getDefiningOp();
    Operation *kept = now.getDefiningOp();
    if (!gone || !kept || !isTensor(then) || depth > deepest ||
        gone->getName() != kept->getName() || gone->getNumOperands() != kept->getNumOperands() ||
        !before.find(keyOf(kept)))
      return;
    for (const auto [left, right] : llvm::zip(gone->getOperands(), kept->getOperands()))
      if (keyOf(gone) != keyOf(kept) || sameValueIn(before, right) != left)
        collectMerges(left, right, merges, depth + 1);
    const bool isListed = llvm::any_of(
        merges, [&](const Blame::Merge &merge) { return merge.gone.value == before.idOf(then); });
    if (keyOf(gone) != keyOf(kept) && !isListed && merges.size() < mostMerges)
      merges.push_back({before.ref(then), after.ref(now)});
  }

  /// Looks back along what `now` aliases, for the place where the change joined it to other values.
  void collectMergesAbove(OpOperand &now, const PossibleAliases &aliases,
                          std::vector<Blame::Merge> &merges) const {
    constexpr int farthest = 64;
    OpOperand *at = &now;
    for (int distance = 0; at && distance < farthest; ++distance) {
      if (const OpOperand *then = sameOperand(*at))
        collectMerges(then->get(), at->get(), merges);
      const auto sources = aliases.sourcesOf(at->get());
      at = sources.size() == 1 ? sources.front() : nullptr;
    }
  }

  OpOperand *sameOperand(OpOperand &now) const {
    Operation *twin = before.find(keyOf(now.getOwner()));
    return twin && twin->getNumOperands() == now.getOwner()->getNumOperands()
               ? &twin->getOpOperand(now.getOperandNumber())
               : nullptr;
  }

  /// The operand before the change that `now` stands for: itself, or one of its forerunner's.
  OpOperand *earlier(OpOperand &now, llvm::function_ref<bool(OpOperand &)> fits) const {
    if (OpOperand *same = sameOperand(now))
      return same;
    Operation *forerunner = forerunnerIn(before, now.getOwner());
    if (!forerunner)
      return nullptr;
    const auto found = llvm::find_if(forerunner->getOpOperands(), fits);
    return found == forerunner->getOpOperands().end() ? nullptr : &*found;
  }

  Blame made(Change change, Operation *op) const {
    Operation *from = forerunnerIn(before, op);
    return {.step = step,
            .change = change,
            .op = after.ref(op),
            .from = from ? before.ref(from) : Ref()};
  }
};

/// Calls `judge` on the changes that led to `state`, last first, until it blames one.
std::optional<Blame> searchBack(Inquiry &inquiry, const State &state,
                                llvm::function_ref<std::optional<Blame>(const Crossing &)> judge) {
  for (const Transition &change : llvm::reverse(inquiry.transitions())) {
    if (change.after > state.id())
      continue;
    const State *before = inquiry.state(change.before);
    const State *after = inquiry.state(change.after);
    // A phase stands for many passes that were not recorded, of which none can be named.
    if (!before || !after || inquiry.step(change.step).isMilestone)
      break;
    if (std::optional<Blame> blame = judge({change.step, *before, *after}))
      return blame;
  }
  return std::nullopt;
}

/// The buffer that `load` reads, if `exposer` made it and something stored to it before the load.
Value staleBufferOf(const State &ir, Operation *load, Operation *exposer) {
  auto typed = llvm::dyn_cast_or_null<mlir::memref::LoadOp>(load);
  if (!typed || typed.getMemRef().getDefiningOp() != exposer)
    return {};
  for (Operation *user : typed.getMemRef().getUsers())
    if (ir.idOf(user) < ir.idOf(load) &&
        mlir::hasEffect<mlir::MemoryEffects::Write>(user, typed.getMemRef()))
      return typed.getMemRef();
  return {};
}

OpKey loopAround(Operation *op) {
  auto loop = op->getParentOfType<mlir::LoopLikeOpInterface>();
  return loop ? keyOf(loop) : OpKey();
}

} // namespace

std::optional<Blame> blameConflict(Inquiry &inquiry, const State &state, OpOperand &write,
                                   OpOperand &read, Value definition) {
  OpOperand *writeNow = &write;
  OpOperand *readNow = &read;
  return searchBack(inquiry, state, [&](const Crossing &crossing) -> std::optional<Blame> {
    const PossibleAliases &aliases = inquiry.aliases(crossing.before);
    OpOperand *writeThen =
        crossing.earlier(*writeNow, [&](OpOperand &o) { return aliases.writes(o); });
    if (!writeThen)
      return crossing.made(Change::MadeWrite, writeNow->getOwner());
    OpOperand *readThen = crossing.earlier(*readNow, [&](OpOperand &o) {
      return isTensor(o.get()) && aliases.connected(o.get(), writeThen->get());
    });
    if (!readThen) {
      Blame blame = crossing.made(Change::MadeRead, readNow->getOwner());
      if (const Value stale =
              staleBufferOf(crossing.before, forerunnerIn(crossing.before, readNow->getOwner()),
                            writeThen->getOwner()))
        blame.staleBuffer = crossing.before.ref(stale);
      return blame;
    }
    // Sharing a buffer is not enough: two fills of one `tensor.empty` do not clash until merged.
    Blame blame{.step = crossing.step, .change = Change::Merged};
    // Aliases are not followed through calls, so across one nothing can be said.
    const bool isAcrossCall =
        functionAround(writeThen->getOwner()) != functionAround(readThen->getOwner());
    const bool connected = isAcrossCall || aliases.connected(writeThen->get(), readThen->get());
    const bool nowSame = writeNow->get() == readNow->get() && writeThen->get() != readThen->get();
    if (!connected || nowSame) {
      crossing.collectMergesAbove(*readNow, inquiry.aliases(crossing.after), blame.merges);
      crossing.collectMergesAbove(*writeNow, inquiry.aliases(crossing.after), blame.merges);
      if (blame.merges.empty())
        blame.change = Change::Connected;
      if (!connected || !blame.merges.empty())
        return blame;
    }
    auto writesFirst = [](const State &ir, OpOperand *writer, OpOperand *reader) {
      return ir.idOf(writer->getOwner()) <= ir.idOf(reader->getOwner());
    };
    if (!isAcrossCall && writesFirst(crossing.after, writeNow, readNow) &&
        !writesFirst(crossing.before, writeThen, readThen))
      return crossing.made(Change::Moved, readNow->getOwner());
    const Value definedThen = definition ? sameValueIn(crossing.before, definition) : Value();
    if (definedThen && definition.getDefiningOp() && loopAround(ownerOf(definedThen)) &&
        loopAround(ownerOf(definedThen)) == loopAround(writeThen->getOwner()) &&
        loopAround(ownerOf(definition)) != loopAround(writeNow->getOwner()))
      return crossing.made(Change::Moved, ownerOf(definition));
    writeNow = writeThen;
    readNow = readThen;
    definition = definedThen;
    return std::nullopt;
  });
}

std::optional<Blame> blameReadOnly(Inquiry &inquiry, const State &state, OpOperand &write,
                                   Value readOnly) {
  OpOperand *writeNow = &write;
  return searchBack(inquiry, state, [&](const Crossing &crossing) -> std::optional<Blame> {
    const PossibleAliases &aliases = inquiry.aliases(crossing.before);
    OpOperand *writeThen =
        crossing.earlier(*writeNow, [&](OpOperand &o) { return aliases.writes(o); });
    if (!writeThen)
      return crossing.made(Change::MadeWrite, writeNow->getOwner());
    // A constant that was merged or rebuilt was no more writable before.
    readOnly = readOnly ? sameValueIn(crossing.before, readOnly) : Value();
    const bool wasConstant = mlir::matchPattern(writeThen->get(), mlir::m_Constant());
    if (readOnly && !wasConstant && !aliases.connected(writeThen->get(), readOnly))
      return Blame{.step = crossing.step, .change = Change::Connected};
    writeNow = writeThen;
    return std::nullopt;
  });
}

std::optional<Blame> blameDuplicate(Inquiry &inquiry, const State &state, Operation *op,
                                    unsigned first, unsigned second) {
  const OpKey key = keyOf(op);
  const unsigned count = op->getNumOperands();
  return searchBack(inquiry, state, [&](const Crossing &crossing) -> std::optional<Blame> {
    Operation *then = crossing.before.find(key);
    Operation *now = crossing.after.find(key);
    if (!then || !now || then->getNumOperands() != count || now->getNumOperands() != count ||
        now->getOperand(first) != now->getOperand(second) ||
        then->getOperand(first) == then->getOperand(second))
      return std::nullopt;
    Blame blame{.step = crossing.step, .change = Change::Merged};
    for (const unsigned index : {first, second})
      crossing.collectMerges(then->getOperand(index), now->getOperand(index), blame.merges);
    return blame.merges.empty() ? std::nullopt : std::optional(blame);
  });
}

} // namespace bufscope
