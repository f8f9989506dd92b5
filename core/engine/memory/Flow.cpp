#include "core/engine/memory/Flow.h"

#include "core/engine/ir/Buffers.h"

#include <mlir/Dialect/Arith/IR/Arith.h>
#include <mlir/Dialect/Bufferization/IR/Bufferization.h>
#include <mlir/Dialect/MemRef/IR/MemRef.h>

namespace bufscope {

using mlir::Operation;
using mlir::Value;

namespace {

/// Lowered deallocation takes addresses too, but only to compare them, at once or from a table.
bool exposesAddress(Operation *op) {
  return llvm::isa<mlir::memref::ExtractAlignedPointerAsIndexOp>(op) &&
         !llvm::all_of(op->getUsers(), llvm::IsaPred<mlir::arith::CmpIOp, mlir::memref::StoreOp>);
}

} // namespace

Operation *Callees::resolve(Operation *call) const {
  return llvm::cast<mlir::CallOpInterface>(call).resolveCallableInTable(&symbols);
}

const CalleeSummary *Callees::summaryOf(Operation *call) const {
  const auto found = summaries.find(resolve(call));
  return found == summaries.end() ? nullptr : &found->second;
}

Flow::Flow(Operation *function, const Callees &callees)
    : function(function), callees(callees), views(function) {
  // MLIR takes every result of a call to alias every operand. The summaries know better.
  llvm::SetVector<Value> results;
  function->walk([&](mlir::CallOpInterface call) { results.insert_range(call->getResults()); });
  if (!results.empty())
    views.remove(results);
}

BufferUses Flow::usesOf(Value buffer) const {
  BufferUses uses;
  uses.views.insert(buffer);
  llvm::DenseSet<Value> resolved;
  for (std::size_t index = 0; index < uses.views.size(); ++index) {
    const Value view = uses.views[index];
    if (!resolved.contains(view))
      for (const Value other : views.resolve(view))
        if (isBuffer(other)) {
          resolved.insert(other);
          uses.views.insert(other);
        }
    auto call = view.getDefiningOp<mlir::CallOpInterface>();
    if (const CalleeSummary *summary = call ? callees.summaryOf(call) : nullptr)
      for (const auto [later, first] : summary->repeatedResults)
        if (call->getResult(first) == view)
          uses.views.insert(call->getResult(later));
    for (mlir::OpOperand &use : view.getUses())
      note(use, buffer, uses);
  }
  return uses;
}

void Flow::note(mlir::OpOperand &use, Value buffer, BufferUses &uses) const {
  Operation *op = use.getOwner();
  const bool isCertain = underlyingBuffer(use.get()) == buffer;
  if (op->hasTrait<mlir::OpTrait::IsTerminator>() && op->getParentOp() == function &&
      op->getNumSuccessors() == 0) {
    uses.returnedAs.insert(use.getOperandNumber());
    uses.accesses.push_back({op, /*reads=*/true, /*writes=*/false, isCertain});
    return;
  }
  if (llvm::isa<mlir::CallOpInterface>(op))
    return noteCall(use, isCertain, uses);
  if (auto dealloc = llvm::dyn_cast<mlir::bufferization::DeallocOp>(op)) {
    // Whether it frees depends on its conditions, and on what it retains.
    if (use.getOperandNumber() < dealloc.getMemrefs().size())
      uses.frees.push_back({op});
    return;
  }
  if (llvm::isa<mlir::RegionBranchOpInterface, mlir::RegionBranchTerminatorOpInterface,
                mlir::BranchOpInterface>(op) &&
      !llvm::isa<mlir::MemoryEffectOpInterface>(op))
    return;
  auto effects = llvm::dyn_cast<mlir::MemoryEffectOpInterface>(op);
  auto store = llvm::dyn_cast<mlir::memref::StoreOp>(op);
  const bool hidesIt =
      llvm::isa<mlir::bufferization::ToTensorOp, mlir::UnrealizedConversionCastOp>(op) ||
      (store && store.getValueToStore() == use.get()) || exposesAddress(op);
  if (!effects || hidesIt) {
    uses.escapes = true;
    uses.accesses.push_back({op, /*reads=*/true, /*writes=*/!effects, isCertain});
    return;
  }
  llvm::SmallVector<mlir::MemoryEffects::EffectInstance> all;
  effects.getEffects(all);
  auto has = [&]<class Effect>(Effect *) {
    return llvm::any_of(all, [&](const auto &effect) {
      return llvm::isa<Effect>(effect.getEffect()) &&
             (!effect.getValue() || effect.getValue() == use.get());
    });
  };
  const bool reads = has(mlir::MemoryEffects::Read::get());
  const bool writes = has(mlir::MemoryEffects::Write::get());
  if (reads || writes)
    uses.accesses.push_back({op, reads, writes, isCertain});
  if (has(mlir::MemoryEffects::Free::get()))
    uses.frees.push_back({.op = op, .isCertain = isCertain});
}

void Flow::noteCall(mlir::OpOperand &use, bool isCertain, BufferUses &uses) const {
  Operation *call = use.getOwner();
  const CalleeSummary *summary = callees.summaryOf(call);
  if (!summary) {
    // By MLIR's convention, a callee neither frees nor returns what it is lent.
    uses.accesses.push_back({call, /*reads=*/true, /*writes=*/true, isCertain});
    return;
  }
  const auto found = summary->arguments.find(use.getOperandNumber());
  if (found == summary->arguments.end())
    return;
  const CalleeSummary::Argument &argument = found->second;
  uses.escapes |= argument.escapes;
  if (argument.reads || argument.writes)
    uses.accesses.push_back({call, argument.reads, argument.writes, isCertain});
  if (argument.frees)
    uses.frees.push_back({call});
  for (const unsigned result : argument.results)
    uses.views.insert(call->getResult(result));
}

} // namespace bufscope
