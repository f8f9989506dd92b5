#include "core/engine/inplace/Order.h"

#include <llvm/ADT/SetVector.h>
#include <mlir/Dialect/Func/IR/FuncOps.h>
#include <mlir/IR/Iterators.h>

#include <random>

namespace bufscope {
namespace {

using mlir::Operation;
using mlir::bufferization::OneShotAnalysisState;
using Heuristic = mlir::bufferization::OneShotBufferizationOptions::AnalysisHeuristic;

/// Depth first from what `terminator` yields, along operands that may alias, last operand first.
void addYieldedChains(Operation *terminator, const OneShotAnalysisState &state,
                      llvm::SetVector<Operation *> &order) {
  llvm::SmallVector<mlir::Value> pending(terminator->getOperands());
  while (!pending.empty()) {
    const mlir::Value value = pending.pop_back_val();
    Operation *producer = value.getDefiningOp();
    const bool isNew =
        producer && llvm::isa<mlir::TensorType>(value.getType()) && order.insert(producer);
    if (isNew && terminator->getParentRegion()->isAncestor(producer->getParentRegion()))
      for (const auto &alias : state.getAliasingOpOperands(value))
        pending.push_back(alias.opOperand->get());
  }
}

} // namespace

std::vector<Operation *> expectedOrder(Operation *scope, const OneShotAnalysisState &state) {
  const auto &options = state.getOptions();
  std::vector<Operation *> ops;
  auto collect = [&](Operation *op) {
    if (mlir::bufferization::hasTensorSemantics(op))
      ops.push_back(op);
  };
  if (options.analysisHeuristic == Heuristic::BottomUpFromTerminators) {
    llvm::SetVector<Operation *> order;
    scope->walk([&](mlir::RegionBranchTerminatorOpInterface terminator) {
      if (order.insert(terminator))
        addYieldedChains(terminator, state, order);
    });
    scope->walk<mlir::WalkOrder::PostOrder, mlir::ReverseIterator>(collect);
    order.insert_range(ops);
    return {order.begin(), order.end()};
  }
  scope->walk(collect);
  if (options.analysisHeuristic == Heuristic::BottomUp)
    std::ranges::reverse(ops);
  if (options.analysisHeuristic == Heuristic::Fuzzer)
    llvm::shuffle(ops.begin(), ops.end(), std::mt19937(options.analysisFuzzerSeed));
  return ops;
}

std::vector<Operation *> calleesFirst(Operation *module) {
  mlir::SymbolTableCollection symbols;
  std::vector<Operation *> order;
  llvm::DenseSet<Operation *> seen;
  // The flag says that the function's callees have been queued.
  std::vector<std::pair<Operation *, bool>> pending;
  for (mlir::Region &region : module->getRegions())
    for (const mlir::func::FuncOp function : region.getOps<mlir::func::FuncOp>())
      pending.emplace_back(function, false);
  std::ranges::reverse(pending);
  while (!pending.empty()) {
    const auto [function, expanded] = pending.back();
    pending.pop_back();
    if (expanded)
      order.push_back(function);
    if (expanded || !seen.insert(function).second)
      continue;
    pending.emplace_back(function, true);
    function->walk<mlir::WalkOrder::PostOrder, mlir::ReverseIterator>([&](mlir::func::CallOp call) {
      if (Operation *callee = call.resolveCallableInTable(&symbols))
        pending.emplace_back(callee, false);
    });
  }
  return order;
}

} // namespace bufscope
