// The causes of the copies, allocations and errors on the host's side of an IREE program.
#include "core/engine/Foreign.h"
#include "core/engine/causes/Inquiry.h"
#include "core/engine/ir/Tags.h"
#include "core/engine/iree/Ops.h"
#include "core/engine/iree/Reasons.h"
#include "core/engine/iree/Resources.h"

namespace bufscope::foreign {
namespace {

using namespace iree;
using llvm::StringRef;
using mlir::Operation;
using Kind = StreamReason::Kind;

/// The IR after the last run of `pass` that led to `state`; null if there was none.
const State *after(Inquiry &inquiry, StringRef pass, const State &state) {
  for (const Step &step : llvm::reverse(inquiry.run().steps))
    if (step.pass == pass && step.status == Status::Ok && step.after <= state.id())
      return inquiry.state(step.after);
  return nullptr;
}

StepId makerOf(Inquiry &inquiry, Operation *op) {
  for (const OpKey key : lineage(op->getLoc()))
    if (const std::string &pass = inquiry.step(key.madeBy).pass;
        pass == "iree-stream-materialize-copy-on-write" || pass == conversion)
      return key.madeBy;
  return keyOf(op).madeBy;
}

bool isCopy(Operation *op) {
  const auto buffer = op ? iree::asBufferOp(op) : std::nullopt;
  return buffer && buffer->source;
}

/// Where the trail is lost, the only copy there for the same op of the input.
Operation *sameCopyIn(const State &earlier, Operation *op) {
  if (Operation *forerunner = forerunnerIn(earlier, op); isCopy(forerunner))
    return forerunner;
  const auto alike = llvm::filter_to_vector(earlier.allOps(), [&](Operation *other) {
    return isCopy(other) && sourceKey(other->getLoc()) == sourceKey(op->getLoc()) &&
           symbolName(functionAround(other)) == symbolName(functionAround(op));
  });
  return alike.size() == 1 ? alike.front() : nullptr;
}

/// The view of `value` through which the input's `user` reads it, if it does not do so itself.
Ref viewBetween(const State &input, const State &later, const Ref &value, const Ref &user) {
  constexpr std::size_t mostSearched = 32;
  const OpKey wanted = sourceKey(later[value.op]->getLoc());
  llvm::SetVector<Operation *> above;
  if (Operation *op = input.find(sourceKey(later[user.op]->getLoc())))
    above.insert(op);
  for (std::size_t index = 0; index < std::min(above.size(), mostSearched); ++index)
    for (const mlir::Value operand : above[index]->getOperands()) {
      if (ownKey(operand.getLoc()) == wanted)
        return index == 0 ? Ref() : input.ref(above[index]);
      if (Operation *op = operand.getDefiningOp())
        above.insert(op);
    }
  return {};
}

/// The slice that the update behind `copy` took its bytes from, when it was converted.
Ref foldedSlice(const State &converted, Operation *copy) {
  Operation *update = sameCopyIn(converted, copy);
  Operation *slice =
      is(update, "stream.tensor.update") ? segment(update, 4).front().getDefiningOp() : nullptr;
  return is(slice, "stream.tensor.slice") ? named(converted, slice) : Ref();
}

Causes::Item explainCopy(Inquiry &inquiry, const State &state, Operation *op,
                         const Allocation &allocation) {
  const State *decided = after(inquiry, elision, state);
  const StepId maker = makerOf(inquiry, op);
  if (!decided)
    return {allocation, maker, because::Stated{named(state, op), maker}};
  Operation *copy = sameCopyIn(*decided, op);
  if (!copy)
    return {allocation, maker, because::Unknown{named(state, op)}};
  const State *emplaced = after(inquiry, emplacement, state);
  if (Operation *update =
          emplaced && is(copy, "stream.async.update") ? emplaced->find(keyOf(copy)) : nullptr) {
    decided = emplaced;
    copy = update;
  }
  StreamReason reason = whyKept(*decided, copy);
  reason.addedBy = makerOf(inquiry, copy);
  if (const State *input = inquiry.state(StateId(0));
      input && reason.kind == Kind::CallerOwned && !reason.more.empty())
    reason.view = viewBetween(*input, *decided, reason.value, reason.more.front());
  if (const State *converted =
          reason.kind == Kind::RangeCopy ? after(inquiry, conversion, state) : nullptr)
    reason.view = foldedSlice(*converted, copy);
  return {allocation, reason.addedBy, reason};
}

std::optional<Failure> ofStackLimit(Inquiry &inquiry, const Diagnostic &error) {
  const State *last = inquiry.state(inquiry.step(inquiry.run().findingsStep()).after);
  const State *input = inquiry.state(StateId(0));
  if (!last || !input)
    return std::nullopt;
  std::vector<Allocation> allocas = listAllocations(*last).items;
  std::erase_if(allocas, [&](const Allocation &one) {
    return one.kind != AllocationKind::Alloca ||
           last->posOf(functionAround((*last)[one.at.op])) != error.pos;
  });
  if (allocas.empty())
    return std::nullopt;
  std::ranges::stable_sort(allocas, std::greater(), &Allocation::bytes);
  StreamReason reason{.kind = Kind::StackLimit};
  for (const Allocation &one : allocas)
    reason.more.push_back(named(*last, (*last)[one.at.value]));
  // The largest is the destination of a result that nothing uses, if the input shows one.
  if (Operation *empty = input->find(sourceKey((*last)[allocas.front().at.op]->getLoc())))
    for (mlir::OpOperand &use : empty->getUses()) {
      Operation *user = use.getOwner();
      const unsigned slot = use.getOperandNumber() + user->getNumResults() - user->getNumOperands();
      if (slot < user->getNumResults() && user->getResult(slot).use_empty() &&
          user->getResult(slot).getType() == use.get().getType()) {
        reason.op = input->ref(user);
        reason.other = input->ref(user->getResult(slot));
      }
    }
  reason.op = reason.op ? reason.op : reason.more.front();
  return Failure{allocas.front().function, reason};
}

} // namespace

std::optional<Causes::Item> explain(Inquiry &inquiry, const State &state, Operation *op,
                                    const Allocation &allocation) {
  if (!iree::asBufferOp(op))
    return std::nullopt;
  if (movesBytes(allocation.kind))
    return explainCopy(inquiry, state, op, allocation);
  const mlir::Value resource = op->getResult(0);
  StreamReason reason{
      .kind = Kind::Allocation, .op = named(state, resource), .to = lifetimeOf(resource)};
  traceLifetime(state, resource, reason);
  reason.more.clear();
  for (const Tenant &tenant : tenantsOf(followResource(state, resource))) {
    reason.more.push_back(named(state, tenant.touches.front().op));
    reason.offsets.push_back(tenant.offset);
  }
  reason.op = reason.more.empty() ? reason.op : reason.more.front();
  return Causes::Item{allocation, keyOf(op).madeBy, reason};
}

void addRemarks(Inquiry &inquiry, const State &state, Causes &causes) {
  for (Operation *op : state.allOps()) {
    if (const std::string launched = launchedBy(op); !launched.empty())
      causes.launches[launched].push_back(named(state, op));
    if (!is(op, "stream.tensor.import") || op->hasAttr("consume"))
      continue;
    const std::vector<Touch> touches = followResource(state, op->getResult(0)).touches;
    const auto write = std::ranges::find_if(touches, &Touch::writes);
    // The storage for an output is imported too, and is there to be written.
    const State *input = inquiry.state(StateId(0));
    const SourceEntry *argument = state.source().find(sourceKey(op->getLoc()));
    if (write == touches.end() || !argument || !argument->owner || !input)
      continue;
    auto function = llvm::dyn_cast_or_null<mlir::FunctionOpInterface>(input->find(argument->owner));
    const unsigned index = sourceKey(op->getLoc()).serial - argument->owner.serial - 1;
    if (function && index < function.getNumArguments() &&
        !function.getArgAttr(index, "iree.abi.output"))
      causes.remarks.push_back({keyOf(op).madeBy, symbolName(functionAround(op)),
                                StreamReason{.kind = Kind::InputOverwritten,
                                             .op = named(state, write->op),
                                             .value = named(state, op->getResult(0))}});
  }
}

std::optional<Failure> traceFailure(Inquiry &inquiry, const Step &step) {
  const Diagnostic *error = inquiry.run().errorOf(step.id);
  const State *before = inquiry.state(step.before);
  if (!error || !before)
    return std::nullopt;
  if (StringRef(error->message).contains("exceeded stack allocation limit"))
    return ofStackLimit(inquiry, *error);
  if (StringRef(error->message).contains("failed to legalize operation 'flow.tensor.tie_shape'"))
    for (Operation *op : before->allOps())
      if (is(op, "flow.tensor.tie_shape") && before->posOf(op) == error->pos)
        return Failure{symbolName(functionAround(op)),
                       StreamReason{.kind = Kind::TieShape, .op = named(*before, op)}};
  return std::nullopt;
}

} // namespace bufscope::foreign
