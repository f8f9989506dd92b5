#include "core/engine/causes/Causes.h"

#include "core/engine/Foreign.h"
#include "core/engine/causes/Bufferized.h"
#include "core/engine/causes/Chains.h"
#include "core/engine/causes/Contracts.h"
#include "core/engine/ir/Buffers.h"
#include "core/engine/ir/Census.h"
#include "core/engine/ir/Tags.h"

#include <mlir/Dialect/MemRef/IR/MemRef.h>
#include <mlir/Interfaces/FunctionInterfaces.h>

namespace bufscope {
namespace {

using mlir::Operation;
using mlir::Value;

/// The operand of a function's return that `value` flows into, through the branches that guard it.
mlir::OpOperand *returnedAs(Value value) {
  for (mlir::OpOperand &use : value.getUses()) {
    Operation *user = use.getOwner();
    if (!user->hasTrait<mlir::OpTrait::IsTerminator>())
      continue;
    Operation *parent = user->getParentOp();
    if (llvm::isa<mlir::FunctionOpInterface>(parent))
      return &use;
    if (use.getOperandNumber() < parent->getNumResults())
      return returnedAs(parent->getResult(use.getOperandNumber()));
  }
  return nullptr;
}

class CauseFinder {
public:
  CauseFinder(Inquiry &inquiry, const EmptyVerdicts &empties)
      : inquiry(inquiry), empties(empties) {}

  /// Goes back through the passes that only reshaped the op, to the one that had a reason for it.
  Causes::Item explain(Operation *op, const State &state, Allocation allocation) {
    const State *in = &state;
    while (true) {
      const OpKey key = keyOf(op);
      const Transition *birth = key.isFromSource() ? nullptr : inquiry.birthOf(key);
      if (!birth) {
        const State *input = inquiry.state(StateId(0));
        Operation *written = input ? input->find(key) : nullptr;
        if (!written)
          return {std::move(allocation), key.madeBy, because::Unknown{in->ref(op)}};
        return {std::move(allocation), StepId(0), because::Stated{input->ref(written), StepId(0)}};
      }
      op = inquiry.state(birth->after)->find(key);
      in = inquiry.state(birth->before);
      Operation *forerunner = forerunnerIn(*in, op);
      if (std::optional<Evidence> evidence = reasonOf(*birth, op, forerunner))
        return {std::move(allocation), key.madeBy, std::move(*evidence)};
      op = forerunner;
    }
  }

private:
  /// None if the pass only turned `forerunner`, itself an alloc or copy, into `op`.
  std::optional<Evidence> reasonOf(const Transition &birth, Operation *op, Operation *forerunner) {
    const Step &step = inquiry.step(birth.step);
    const State &before = *inquiry.state(birth.before);
    const State &after = *inquiry.state(birth.after);
    const auto buffer = asBufferOp(op);
    if (buffer && buffer->kind == AllocationKind::Clone &&
        step.pass == "ownership-based-buffer-deallocation")
      return explainClone(after, op, birth.step);
    if (buffer && step.pass == "buffer-results-to-out-params") {
      if (buffer->source)
        return because::OutParameter{after.ref(functionAround(op)), after.ref(buffer->source)};
      return because::OutParameter{forerunner ? before.ref(forerunner) : after.ref(op), {}};
    }
    if (step.pass == "bufferization-lower-deallocations")
      return because::Bookkeeping{};
    const bool wasOnTensors = forerunner && (llvm::any_of(forerunner->getOperands(), isTensor) ||
                                             llvm::any_of(forerunner->getResults(), isTensor));
    if (buffer && (step.role == StepRole::OneShot || wasOnTensors))
      return bufferized.try_emplace(birth.after, inquiry, birth, empties).first->second.explain(op);
    if (!forerunner)
      return because::Unknown{after.ref(op)};
    if (asBufferOp(forerunner))
      return std::nullopt;
    return because::Stated{before.ref(forerunner), birth.step};
  }

  because::OwnershipClone explainClone(const State &ir, Operation *clone, StepId step) {
    using Owner = because::OwnershipClone::Owner;
    Operation *function = functionAround(clone);
    const Value buffer = underlyingBuffer(clone->getOperand(0));
    because::OwnershipClone facts{.function = ir.ref(function), .buffer = ir.ref(buffer)};
    if (isFunctionArgument(buffer))
      facts.owner = Owner::Caller;
    else if (buffer.getDefiningOp<mlir::memref::GetGlobalOp>())
      facts.owner = Owner::Global;
    else if (buffer.getDefiningOp<mlir::memref::AllocaOp>())
      facts.owner = Owner::Stack;
    facts.keptBecausePublic =
        isFunctionArgument(clone->getOperand(0)) &&
        mlir::SymbolTable::getSymbolVisibility(function) == mlir::SymbolTable::Visibility::Public &&
        llvm::any_of(inquiry.run().steps, [&](const Step &other) {
          return other.id < step && other.pass == "drop-equivalent-buffer-results";
        });

    mlir::OpOperand *returned = returnedAs(clone->getResult(0));
    const StepId oneShot = inquiry.run().decidingStepFor(step);
    const State *tensors =
        oneShot && oneShot < step ? inquiry.state(inquiry.step(oneShot).before) : nullptr;
    Operation *was = tensors && returned ? tensors->find(keyOf(returned->getOwner())) : nullptr;
    if (was && was->getNumOperands() == returned->getOwner()->getNumOperands())
      facts.returned = tensors->ref(was->getOperand(returned->getOperandNumber()));
    return facts;
  }

  Inquiry &inquiry;
  const EmptyVerdicts &empties;
  std::map<StateId, Bufferized> bufferized;
};

/// A chain this long makes the analysis take about a second.
constexpr int slowChain = 64;

void addRemarks(Inquiry &inquiry, const Step &oneShot, Groundwork &groundwork) {
  // There is then nothing to remark on, and the analysis would take a run of the compiler.
  const Decided *decided =
      foreign::bufferizesKernels(oneShot.pass) ? nullptr : inquiry.decided(oneShot.id);
  if (!decided || decided->analysis().skipped)
    return;
  for (because::ArgumentOverwritten &write : overwrittenInputs(*decided))
    groundwork.remarks.push_back({oneShot.id,
                                  symbolName(functionAround(decided->ir()[write.argument.op])),
                                  std::move(write)});
  if (AliasChain chain = longestChain(decided->ir());
      chain.opCount >= slowChain && (chain.opName == "tensor.insert_slice" || oneShot.seconds >= 1))
    groundwork.remarks.push_back({oneShot.id, chain.function, chain});
}

} // namespace

StepId settlingStep(const Run &run, StepId step) {
  const Step *last = nullptr;
  for (const Step &other : run.steps)
    if (other.role != StepRole::Other && other.status == Status::Ok &&
        other.after <= run.steps[step].after)
      last = &other;
  // The verdict on an eliminated tensor waits for the One-Shot step that follows.
  return last && last->role == StepRole::OneShot ? last->id : StepId();
}

Groundwork layGroundwork(Inquiry &inquiry, StepId step) {
  Groundwork groundwork{.empties = judgeEmpties(inquiry, step)};
  for (const StepId id : inquiry.run().stepsWith(StepRole::OneShot))
    if (const Step &oneShot = inquiry.step(id);
        oneShot.status == Status::Ok && oneShot.after <= inquiry.step(step).after)
      addRemarks(inquiry, oneShot, groundwork);
  return groundwork;
}

Result<Causes> findCauses(Inquiry &inquiry, StepId step, const Groundwork &groundwork) {
  const State *state = inquiry.state(inquiry.step(step).after);
  if (!state)
    return unavailableState();
  Causes causes;
  CauseFinder finder(inquiry, groundwork.empties);
  Allocations allocations = listAllocations(*state);
  causes.items.reserve(allocations.items.size());
  for (Allocation &allocation : allocations.items) {
    Operation *op = (*state)[allocation.at.op];
    std::optional<Causes::Item> item = foreign::explain(inquiry, *state, op, allocation);
    causes.items.push_back(item ? std::move(*item)
                                : finder.explain(op, *state, std::move(allocation)));
  }
  foreign::addRemarks(inquiry, *state, causes);
  llvm::append_range(causes.empties, llvm::make_second_range(groundwork.empties));
  llvm::append_range(causes.remarks, groundwork.remarks);
  return causes;
}

} // namespace bufscope
