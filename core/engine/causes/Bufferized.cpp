#include "core/engine/causes/Bufferized.h"

#include "core/engine/causes/Anchor.h"
#include "core/engine/causes/Conflicts.h"
#include "core/engine/causes/Slices.h"
#include "core/engine/inplace/Options.h"
#include "core/engine/ir/Buffers.h"
#include "core/engine/ir/Census.h"
#include "core/engine/ir/Tags.h"

#include <mlir/Dialect/Bufferization/IR/Bufferization.h>
#include <mlir/Dialect/MemRef/IR/MemRef.h>
#include <mlir/Dialect/Tensor/IR/Tensor.h>
#include <mlir/Interfaces/LoopLikeInterface.h>

namespace bufscope {
namespace {

namespace bufferization = mlir::bufferization;
namespace tensor = mlir::tensor;
using mlir::Operation;
using mlir::Value;

bool holds(Operation *alloc, Value tensor) { return canHold(alloc->getResult(0), tensor); }

Operation *firstUser(const State &ir, Value value, Operation *except = nullptr) {
  Operation *first = nullptr;
  for (Operation *user : value.getUsers())
    if (user != except && (!first || ir.idOf(user) < ir.idOf(first)))
      first = user;
  return first;
}

/// Whether `view` stands where `alloc` would, had that not been hoisted at its largest size:
///   %bound = memref.alloca() : memref<8xf32>
///   scf.for ... { %view = memref.subview %bound[0] [%n] [1]
bool standsIn(Operation *view, Operation *alloc) {
  return view && alloc && asBufferOp(alloc) && alloc->hasOneUse() &&
         llvm::isa<mlir::memref::SubViewOp>(view) && view->getOperand(0) == alloc->getResult(0);
}

Operation *allocOf(Value buffer) {
  Operation *op = buffer.getDefiningOp();
  if (op && op->getNumOperands() > 0 && standsIn(op, op->getOperand(0).getDefiningOp()))
    return op->getOperand(0).getDefiningOp();
  return op && asBufferOp(op) ? op : nullptr;
}

/// The copy that was made together with `alloc`, to fill it.
Operation *fillingCopy(const State &ir, Operation *alloc) {
  Operation *next = firstUser(ir, alloc->getResult(0));
  if (standsIn(next, alloc)) {
    const Value view = next->getResult(0);
    next = firstUser(ir, view);
    next = llvm::isa_and_present<mlir::memref::CastOp>(next) ? firstUser(ir, view, next) : next;
  }
  const auto copy = next ? asBufferOp(next) : std::nullopt;
  const bool fills = copy && copy->source && allocOf(copy->target) == alloc &&
                     keyOf(next).madeBy == keyOf(alloc).madeBy &&
                     llvm::equal(llvm::drop_begin(lineage(next->getLoc())),
                                 llvm::drop_begin(lineage(alloc->getLoc())));
  return fills ? next : nullptr;
}

/// Ops whose bufferization builds their result in a new buffer.
bool buildsItsResult(Operation *op) {
  return llvm::isa<tensor::PadOp, tensor::ConcatOp, tensor::GenerateOp, tensor::FromElementsOp,
                   tensor::SplatOp>(op);
}

} // namespace

Bufferized::Bufferized(Inquiry &inquiry, const Transition &change, const EmptyVerdicts &empties)
    : inquiry(inquiry), before(*inquiry.state(change.before)), after(*inquiry.state(change.after)),
      decided(inquiry.step(change.step).role == StepRole::OneShot ? inquiry.decided(change.step)
                                                                  : nullptr),
      step(change.step), empties(empties) {
  if (decided)
    matchDecisions();
}

void Bufferized::matchDecisions() {
  llvm::MapVector<Operation *, std::vector<Operation *>> allocsFor;
  for (Operation *op : after.allOps())
    if (const auto buffer = asBufferOp(op); buffer && !buffer->source && !before.find(keyOf(op)))
      if (Operation *source = forerunnerIn(before, op))
        allocsFor[source].push_back(op);

  // Hoisting reverses the order of allocs, so that of their first uses counts.
  for (auto &[source, allocs] : allocsFor)
    if (llvm::all_of(allocs, llvm::IsaPred<mlir::memref::AllocaOp>))
      std::ranges::stable_sort(allocs, {}, [&](Operation *alloc) {
        return std::pair(after.idOf(firstUser(after, alloc->getResult(0))),
                         alloc->use_empty() ? 0 : alloc->use_begin()->getOperandNumber());
      });

  for (auto &[source, allocs] : allocsFor)
    for (mlir::OpOperand &operand : source->getOpOperands()) {
      const DecisionId id = decided->on(operand);
      if (!id || !(*decided)[id].outOfPlace())
        continue;
      // An op that only takes a view gets a buffer for the view, not for all of its operand.
      const Decision &decision = (*decided)[id];
      const bool isView = !decision.writes && decision.aliases.size() == 1;
      const auto match = llvm::find_if(allocs, [&](Operation *alloc) {
        return holds(alloc, operand.get()) ||
               (isView && holds(alloc, before[decision.aliases.front().value]));
      });
      if (match == allocs.end())
        continue;
      decisionFor[*match] = id;
      allocs.erase(match);
    }
}

const OutOfPlace &Bufferized::outOfPlace(DecisionId id) {
  const auto [known, isNew] = investigated.try_emplace(id);
  if (isNew)
    known->second = investigate(inquiry, *decided, id);
  return known->second;
}

Seldom<EmptyVerdict> Bufferized::verdictOn(Operation *empty) const {
  for (const OpKey key : lineage(empty->getLoc()))
    if (const auto found = empties.find(key); found != empties.end())
      return found->second;
  return {};
}

Evidence Bufferized::explain(Operation *op) {
  const auto buffer = asBufferOp(op);
  if (!buffer || !buffer->source)
    return explainBuffer(op);
  Operation *source = forerunnerIn(before, op);
  if (Operation *alloc = allocOf(buffer->target); alloc && fillingCopy(after, alloc) == op) {
    // An out-of-place destination with nothing to keep is followed at once by the op's own copy.
    const DecisionId id = decisionFor.lookup(alloc);
    if (!id || (*decided)[id].needsCopy)
      return explainBuffer(alloc);
  }
  if (const std::optional<Anchor> anchor = Anchor::of(source))
    return explainInsert(*anchor, buffer->source == buffer->target);
  if (source && buildsItsResult(source))
    return because::OpAllocates{before.ref(source)};
  return because::Unknown{source ? before.ref(source) : Ref()};
}

Evidence Bufferized::explainBuffer(Operation *alloc) {
  if (const DecisionId id = decisionFor.lookup(alloc))
    return outOfPlace(id);
  Operation *source = forerunnerIn(before, alloc);
  const bool isResult =
      source && llvm::any_of(source->getResults(), [&](Value v) { return holds(alloc, v); });
  auto stated = llvm::dyn_cast_or_null<bufferization::AllocTensorOp>(source);
  if (isResult && (llvm::isa<tensor::EmptyOp>(source) || (stated && !stated.getCopy())) &&
      !fillingCopy(after, alloc))
    return explainEmpty(source);
  if (isResult && stated)
    return because::Stated{before.ref(source), keyOf(source).madeBy};
  if (isResult && buildsItsResult(source))
    return because::OpAllocates{before.ref(source)};

  Operation *copy = fillingCopy(after, alloc);
  if (source && copy && source->hasTrait<mlir::OpTrait::IsTerminator>() &&
      llvm::isa<mlir::LoopLikeOpInterface>(source->getParentOp())) {
    // The copies stand before the terminator in the order of its operands.
    Operation *user = firstUser(after, alloc->getResult(0), copy);
    Value yielded = alloc->getResult(0);
    for (; user && llvm::isa<mlir::CastOpInterface>(user); user = firstUser(after, yielded))
      yielded = user->getResult(0);
    if (user && user->getNumOperands() == source->getNumOperands() &&
        llvm::is_contained(user->getOperands(), yielded))
      return because::YieldCopied{
          before.ref(source->getParentOp()),
          before.ref(source->getOperand(llvm::find(user->getOperands(), yielded).getIndex()))};
  }
  if (source && decided) {
    const Result<OneShotOptions> options = OneShotOptions::parse(decided->step().options);
    const bool isUnanalysed = options && (options->analysis.copyBeforeWrite ||
                                          llvm::is_contained(options->unanalysedFunctions,
                                                             symbolName(functionAround(source))));
    if (isUnanalysed && llvm::any_of(source->getOpOperands(), [&](mlir::OpOperand &operand) {
          return inquiry.aliases(before).writes(operand);
        }))
      return because::CopyBeforeWrite{before.ref(source)};
  }
  if (std::optional<Evidence> layout = explainLayout(alloc))
    return std::move(*layout);
  return because::Unknown{source ? before.ref(source) : Ref()};
}

Evidence Bufferized::explainEmpty(Operation *source) const {
  const Seldom<EmptyVerdict> verdict = verdictOn(source);
  const bool wasEmpty = llvm::isa<tensor::EmptyOp>(source) || verdict ||
                        (!keyOf(source).isFromSource() &&
                         inquiry.step(keyOf(source).madeBy).pass == "empty-tensor-to-alloc-tensor");
  if (!wasEmpty)
    return because::Stated{before.ref(source), keyOf(source).madeBy};
  Operation *user = firstUser(before, source->getResult(0));
  return because::EmptyTensor{before.ref(source->getResult(0)), user ? before.ref(user) : Ref(),
                              verdict};
}

std::optional<Evidence> Bufferized::explainLayout(Operation *alloc) const {
  Operation *copy = fillingCopy(after, alloc);
  if (!copy)
    return std::nullopt;
  const Value from = copy->getOperand(0);
  const auto fromType = llvm::dyn_cast<mlir::MemRefType>(from.getType());
  const auto toType = llvm::cast<mlir::MemRefType>(alloc->getResult(0).getType());
  Operation *user = firstUser(after, alloc->getResult(0), copy);
  Operation *consumer = user ? forerunnerIn(before, user) : nullptr;
  if (!fromType || !user ||
      (fromType.getLayout() == toType.getLayout() &&
       fromType.getMemorySpace() == toType.getMemorySpace()))
    return std::nullopt;
  // A `to_buffer` folds away, but it is the op that asked for the layout.
  if (consumer)
    for (const Value operand : consumer->getOperands())
      if (operand.getType() == toType && operand.getDefiningOp<bufferization::ToBufferOp>())
        consumer = operand.getDefiningOp();
  const Value root = underlyingBuffer(from);
  const auto rootType = llvm::dyn_cast<mlir::MemRefType>(root.getType());
  const bool isFromArgument =
      isFunctionArgument(root) && rootType && !rootType.getLayout().isIdentity();
  // The copy stands for the user's value now, and so has taken its name.
  Ref value = after.ref(from);
  value.label = value.sourceName.empty() ? value.label : value.sourceName;
  return because::LayoutChange{.consumer = consumer ? before.ref(consumer) : after.ref(user),
                               .value = value,
                               .fromType = typeText(fromType),
                               .toType = typeText(toType),
                               .argument = isFromArgument ? after.ref(root) : Ref()};
}

Evidence Bufferized::explainInsert(const Anchor &anchor, bool isSameBuffer) {
  Operation *source = anchor.op;
  auto insert = llvm::dyn_cast<mlir::SubsetInsertionOpInterface>(source);
  const Value inserted = anchor.source->get();
  because::Inserted facts{.op = before.ref(source),
                          .source = before.ref(inserted),
                          .destination = before.ref(anchor.destination->get()),
                          .isMaterialize =
                              llvm::isa<bufferization::MaterializeInDestinationOp>(source)};
  facts.isSelfCopy = isSameBuffer;
  if (isSameBuffer || !decided || !decided->on(*anchor.source))
    return facts;
  const Decided::Root root = decided->rootOf(inserted);
  facts.root = before.ref(root.value);
  const DecisionId onDestination = decided->on(*anchor.destination);
  if (root.outOfPlace) {
    facts.outOfPlace = outOfPlace(root.outOfPlace);
  } else if (auto slice = root.value.getDefiningOp<tensor::ExtractSliceOp>(); slice && insert) {
    facts.mismatch = findMismatch(*decided, slice, insert);
    if (!facts.mismatch && onDestination && (*decided)[onDestination].outOfPlace())
      facts.outOfPlace = outOfPlace(onDestination);
    else if (!facts.mismatch && !facts.isMaterialize)
      facts.isSelfCopy = decided->rootOf(slice.getSource()).value ==
                         decided->rootOf(anchor.destination->get()).value;
  } else if (root.value == decided->rootOf(anchor.destination->get()).value) {
    facts.isSelfCopy = facts.isMaterialize;
  } else if (root.value.getDefiningOp()) {
    facts.verdict = verdictOn(root.value.getDefiningOp());
  }
  return facts;
}

} // namespace bufscope
