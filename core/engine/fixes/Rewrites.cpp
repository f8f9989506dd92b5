#include "core/engine/fixes/Rewrites.h"

#include "core/engine/causes/Anchor.h"
#include "core/engine/causes/Failures.h"
#include "core/engine/fixes/Destinations.h"
#include "core/engine/fixes/Offsets.h"
#include "core/engine/fixes/Reordering.h"
#include "core/engine/ir/Buffers.h"

#include <llvm/Support/MemoryBuffer.h>
#include <mlir/Dialect/Tensor/IR/Tensor.h>

#include <set>

namespace bufscope {
namespace {

using mlir::Operation;
using mlir::OpOperand;
using mlir::Value;
using enum RewriteKind;

/// The ops that compute `value`, each in the result of the one after it; the last one first.
llvm::SmallVector<OpOperand *> destinationChain(Value value) {
  llvm::SmallVector<OpOperand *> chain;
  for (; destinationOf(value); value = chain.back()->get())
    chain.push_back(destinationOf(value));
  return chain;
}

/// `op`, or the op around it, in the innermost block that has `other` too; null if there is none.
Operation *besideOf(Operation *op, Operation *other) {
  while (op->getBlock() && !op->getBlock()->findAncestorOpInBlock(*other))
    op = op->getParentOp();
  return op->getBlock() ? op : nullptr;
}

void addReaders(Value tensor, llvm::SmallVectorImpl<Operation *> &readers) {
  for (Operation *user : tensor.getUsers())
    if (user->getNumResults() == 1 && viewedTensor(user->getResult(0)) == viewedTensor(tensor))
      addReaders(user->getResult(0), readers);
    else if (!llvm::isa<mlir::tensor::DimOp>(user))
      readers.push_back(user);
}

class Proposer {
public:
  Proposer(const State &input, llvm::StringRef bytes)
      : input(input), text(input, bytes), aliases(input) {
    for (Operation *op : input.allOps())
      if (const SourcePos pos = input.posOf(op))
        byPlace.try_emplace(pos, op);
  }

  void consider(const Evidence &evidence) {
    std::visit([this](const auto &facts) { on(facts); }, evidence);
  }

  void reuseDeadInputs(const Causes &causes) {
    // These write into their final place already.
    std::set<Operation *> placed;
    for (const Seldom<EmptyVerdict> &verdict : causes.empties)
      if (verdict->outcome == EmptyVerdict::Outcome::Replaced)
        placed.insert(origin(verdict->user));
    for (Operation *op : input.allOps())
      for (OpOperand &operand : op->getOpOperands())
        if (const Value dead = placed.contains(op) ? Value() : deadInputFor(operand))
          add(ReuseInput, operand, input.ref(dead),
              [&](Destinations &edit) { return edit.redirect(operand, dead); });
  }

  Rewrites found;

private:
  enum class Now : bool { InPlace, OutOfPlace };

  /// The op of the input that `ref` descends from; null if there is none.
  Operation *origin(const Ref &ref) const {
    const auto op = byPlace.find(ref.pos);
    return ref && op != byPlace.end() ? op->second : nullptr;
  }

  void add(RewriteKind kind, Operation *subject, const Ref &other, std::optional<Edits> edits) {
    if (edits && !edits->empty() &&
        made.emplace(kind, edits->front().begin, edits->back().begin, edits->back().text).second)
      found.items.push_back({kind, input.ref(subject), other, symbolName(functionAround(subject)),
                             std::move(*edits)});
  }
  void add(RewriteKind kind, Operation *subject, const Ref &other, std::optional<TextEdit> edit) {
    if (edit)
      add(kind, subject, other, Edits{std::move(*edit)});
  }
  /// An alloc and its copy tell of the same operand.
  void add(RewriteKind kind, OpOperand &operand, const Ref &other,
           llvm::function_ref<std::optional<Edits>(Destinations &)> make) {
    if (tried.emplace(kind, &operand).second)
      add(kind, operand.getOwner(), other,
          make(editors.try_emplace(kind, text, input.source()).first->second));
  }

  void on(const auto & /*other*/) {}
  void on(const because::Unavoidable &facts) { on(facts.conflict); }
  void on(const because::EmptyTensor &facts) { on(facts.verdict); }
  void on(const because::YieldNotEquivalent &facts) { on(facts.outOfPlace); }
  void on(const because::YieldCopied &facts) { sliceOwnArguments(origin(facts.loop)); }
  void on(const Mismatch &facts) { unifyOffsets(origin(facts.insert)); }
  template <class Facts> void on(const Seldom<Facts> &facts) {
    if (facts)
      on(*facts);
  }

  void on(const OutOfPlace &facts) {
    on(facts.mismatch);
    moveReads(origin(facts.read), origin(facts.write));
    sliceOwnArguments(origin(facts.op));
    // Two writes can be after one buffer, and either may be the one to go elsewhere.
    Operation *write = origin(facts.write);
    redirectWrites(origin(facts.op), Now::OutOfPlace);
    redirectWrites(write, Now::InPlace);
    Operation *callee = origin(facts.externalCallee);
    if (callee && write)
      for (OpOperand &operand : write->getOpOperands())
        if (isTensor(operand.get()) && text.nameOf(operand.get()) == facts.written.label)
          add(ReadOnlyArgument, callee, input.ref(operand.get()),
              text.markArgument(callee, operand.getOperandNumber(),
                                "bufferization.access = \"read\""));
  }

  void on(const because::Inserted &facts) {
    on(facts.outOfPlace);
    on(facts.verdict);
    const std::optional<Anchor> anchor = Anchor::of(origin(facts.op));
    if (!anchor)
      return;
    unifyOffsets(anchor->op);
    for (Operation *loop = anchor->op; loop; loop = loop->getParentOp())
      sliceOwnArguments(loop);
    // Elimination can put a tensor.empty, and only that, in the place of the destination.
    const auto chain = destinationChain(anchor->source->get());
    const auto *start = llvm::find_if(chain, [](OpOperand *link) { return overwrites(*link); });
    if (!chain.empty() && (facts.outOfPlace || !fillsGivenBuffer(*chain.back())))
      giveFresh(start == chain.end() ? *chain.back() : **start);
  }

  void on(const EmptyVerdict &verdict) {
    on(verdict.conflict);
    const std::optional<Anchor> anchor = Anchor::of(origin(verdict.anchor));
    Operation *user = origin(verdict.user);
    if (verdict.outcome != EmptyVerdict::Outcome::LateValue || !anchor || !user)
      return;
    llvm::SmallVector<Operation *> needed;
    for (Value value : anchor->needed)
      needed.push_back(value.getDefiningOp());
    if (Operation *target = besideOf(user, anchor->op))
      if (const auto ops = planHoist(needed, target); ops && !ops->empty())
        add(MoveOffset, ops->back(), input.ref(target), text.moveAbove(*ops, target));
  }

  void on(const because::OwnershipClone &facts) {
    Operation *function = origin(facts.function);
    if (function && facts.owner == because::OwnershipClone::Owner::Caller)
      add(MakePrivate, function, {}, text.makePrivate(function));
  }

  void on(const StreamReason &reason) {
    Operation *write = origin(reason.other);
    if (reason.kind == StreamReason::Kind::LaterUse && !reason.more.empty()) {
      moveReads(origin(reason.more.front()), write);
    } else if (reason.kind == StreamReason::Kind::CallerOwned) {
      for (const Ref &user : reason.more)
        moveReads(origin(user), write);
      giveAway(functionAround(write ? write : origin(reason.value)), reason.value);
    }
  }

  void giveFresh(OpOperand &operand) {
    add(FreshDestination, operand, input.ref(operand.get()),
        [&](Destinations &edit) { return edit.fresh(operand); });
  }

  void redirectWrites(Operation *op, Now now) {
    if (!op)
      return;
    for (OpOperand &operand : op->getOpOperands()) {
      if (!aliases.writes(operand) || (now == Now::InPlace && fillsGivenBuffer(operand)))
        continue;
      const Ref old = input.ref(operand.get());
      add(FillConstant, operand, old, [&](Destinations &edit) { return edit.filled(operand); });
      add(OwnAccumulator, operand, old, [&](Destinations &edit) { return edit.unshared(operand); });
      giveFresh(operand);
    }
  }

  void moveReads(Operation *read, Operation *write) {
    if (!read || !write || !moved.emplace(read, write).second)
      return;
    // The compiler names one read, and there may be more.
    llvm::SmallVector<Operation *> readers;
    for (OpOperand &operand : write->getOpOperands())
      if (aliases.writes(operand))
        addReaders(viewedTensor(operand.get()), readers);
    auto moveAbove = [&](RewriteKind kind, Operation *target) {
      target = besideOf(target, read);
      if (!target || !planHoist(read, target))
        return;
      llvm::SmallVector<Operation *> wanted{read};
      for (Operation *reader : llvm::ArrayRef(readers).take_front(mostReaders))
        if (!reader->isAncestor(write) && planHoist(reader, target))
          wanted.push_back(reader);
      if (const auto ops = planHoist(wanted, target); ops && !ops->empty())
        add(kind, read, input.ref(target), text.moveAbove(*ops, target));
    };
    moveAbove(MoveRead, write);
    // Elimination makes the op that computes an inserted value write the destination itself.
    if (const std::optional<Anchor> anchor = Anchor::of(write))
      if (const auto chain = destinationChain(anchor->source->get()); !chain.empty())
        moveAbove(MoveReadAboveProducer, chain.back()->getOwner());
  }

  void sliceOwnArguments(Operation *loop) {
    if (!llvm::isa_and_nonnull<mlir::LoopLikeOpInterface>(loop) || !loops.insert(loop).second)
      return;
    for (const Value outer : llvm::make_filter_range(loop->getOperands(), isTensor))
      for (OpOperand &use : outer.getUses())
        if (const Value carried = carriedEquivalent(use))
          add(SliceLoopArgument, use, input.ref(carried),
              [&](Destinations &edit) { return edit.redirect(use, carried); });
  }

  void unifyOffsets(Operation *insert) {
    using Sliced = mlir::OffsetSizeAndStrideOpInterface;
    if (!llvm::isa_and_nonnull<Sliced>(insert) || !Anchor::of(insert))
      return;
    const auto chain = destinationChain(insert->getOperand(0));
    auto extract = (chain.empty() ? insert->getOperand(0) : chain.back()->get())
                       .getDefiningOp<mlir::tensor::ExtractSliceOp>();
    if (!extract)
      return;
    for (OpOperand &operand : insert->getOpOperands().drop_front(2)) {
      const auto theirs = extract->getOperands().drop_front();
      const auto twin = llvm::find_if(
          theirs, [&](Value value) { return areProvablyEqual(value, operand.get()); });
      if (twin != theirs.end() && !llvm::is_contained(theirs, operand.get()))
        add(UnifyOffsets, operand, input.ref(extract.getOperation()),
            [&](Destinations &edit) { return edit.redirect(operand, *twin); });
    }
  }

  void giveAway(Operation *function, const Ref &imported) {
    if (!function)
      return;
    for (const mlir::BlockArgument argument : argumentsOf(function)) {
      if (text.nameOf(argument) != imported.label || !argument.getOwner()->isEntryBlock())
        continue;
      const unsigned index = argument.getArgNumber();
      add(ConsumeArgument, function, input.ref(argument),
          text.markArgument(function, index, "iree.abi.consume"));
      for (OpOperand &result : function->getRegion(0).back().back().getOpOperands())
        if (const auto chain = destinationChain(result.get());
            !chain.empty() && chain.back()->get() == argument)
          add(OutputArgument, function, input.ref(argument),
              text.markArgument(function, index,
                                "iree.abi.output = " + std::to_string(result.getOperandNumber()) +
                                    " : index"));
    }
  }

  /// Each takes a walk over the block.
  static constexpr std::size_t mostReaders = 16;

  const State &input;
  Spelled text;
  PossibleAliases aliases;
  std::map<SourcePos, Operation *> byPlace;
  /// The rewrites of one kind are applied together, so they share their new names.
  std::map<RewriteKind, Destinations> editors;
  std::set<std::pair<RewriteKind, OpOperand *>> tried;
  std::set<std::pair<Operation *, Operation *>> moved;
  std::set<Operation *> loops;
  std::set<std::tuple<RewriteKind, std::size_t, std::size_t, std::string>> made;
};

} // namespace

Result<Rewrites> proposeRewrites(Inquiry &inquiry, const RewritesQuery &query,
                                 llvm::function_ref<Result<Causes>()> findCauses) {
  const State *input = inquiry.state(StateId(0));
  const auto file = llvm::MemoryBuffer::getFile(query.path);
  if (!input || !file)
    return unavailableState();
  Proposer proposer(*input, (*file)->getBuffer());
  if (query.fault) {
    BUFSCOPE_TRY(failure, traceFailure(inquiry, query.fault));
    proposer.consider(failure.evidence);
  } else {
    BUFSCOPE_TRY(causes, findCauses());
    for (const Causes::Item &item : causes.items)
      proposer.consider(item.evidence);
    if (!causes.items.empty())
      proposer.reuseDeadInputs(causes);
  }
  std::ranges::stable_sort(proposer.found.items, {},
                           [](const Rewrite &rewrite) { return rewrite.subject.pos; });
  return std::move(proposer.found);
}

} // namespace bufscope
