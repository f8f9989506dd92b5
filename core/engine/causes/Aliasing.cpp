#include "core/engine/causes/Aliasing.h"

#include "core/engine/ir/Buffers.h"

#include <mlir/Interfaces/LoopLikeInterface.h>

namespace bufscope {
namespace {

mlir::bufferization::OneShotBufferizationOptions withBoundaries() {
  mlir::bufferization::OneShotBufferizationOptions options;
  options.bufferizeFunctionBoundaries = true;
  return options;
}

} // namespace

PossibleAliases::PossibleAliases(const State &ir)
    : ir(ir), options(withBoundaries()), state(ir.root(), options), classes(ir.allValues().size()) {
  for (mlir::Operation *op : ir.allOps())
    for (mlir::OpOperand &operand : op->getOpOperands())
      if (isTensor(operand.get()))
        for (const auto &alias : state.getAliasingValues(operand))
          classes.join(ir.idOf(operand.get()).index(), ir.idOf(alias.value).index());
  for (mlir::Operation *op : ir.allOps())
    if (auto loop = llvm::dyn_cast<mlir::LoopLikeOpInterface>(op))
      for (const auto [init, argument] : llvm::zip(loop.getInits(), loop.getRegionIterArgs()))
        if (isTensor(init))
          classes.join(ir.idOf(init).index(), ir.idOf(argument).index());
  classes.compress();
}

bool PossibleAliases::connected(mlir::Value left, mlir::Value right) const {
  return classes[ir.idOf(left).index()] == classes[ir.idOf(right).index()];
}

bool PossibleAliases::writes(mlir::OpOperand &operand) const {
  return isTensor(operand.get()) && options.dynCastBufferizableOp(operand.getOwner()) &&
         state.bufferizesToMemoryWrite(operand);
}

llvm::SmallVector<mlir::OpOperand *, 1> PossibleAliases::sourcesOf(mlir::Value value) const {
  llvm::SmallVector<mlir::OpOperand *, 1> sources;
  if (isTensor(value) && value.getDefiningOp() && options.dynCastBufferizableOp(value))
    for (const auto &alias : state.getAliasingOpOperands(value))
      sources.push_back(alias.opOperand);
  return sources;
}

} // namespace bufscope
