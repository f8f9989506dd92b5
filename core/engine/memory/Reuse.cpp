#include "core/engine/memory/Reuse.h"

#include "core/engine/ir/Buffers.h"
#include "core/engine/ir/Sizes.h"
#include "core/engine/memory/Clock.h"

#include <mlir/Dialect/Func/IR/FuncOps.h>
#include <mlir/Dialect/Linalg/IR/Linalg.h>
#include <mlir/Dialect/MemRef/IR/MemRef.h>
#include <mlir/Interfaces/LoopLikeInterface.h>
#include <mlir/Pass/Pass.h>

namespace bufscope {
namespace {

using mlir::Operation;
using mlir::Value;

bool onlyDropsDimensions(mlir::AffineMap map) {
  return map.isProjectedPermutation() &&
         llvm::is_sorted(llvm::map_range(map.getResults(), [](mlir::AffineExpr result) {
           return llvm::cast<mlir::AffineDimExpr>(result).getPosition();
         }));
}

struct BufferReusePass
    : mlir::PassWrapper<BufferReusePass, mlir::OperationPass<mlir::func::FuncOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(BufferReusePass)

  llvm::StringRef getArgument() const override { return "buffer-reuse"; }
  llvm::StringRef getDescription() const override {
    return "Mark each alloc in a tf_entry function with the arguments and the result that it could "
           "reuse";
  }

  void runOnOperation() override {
    if (!getOperation()->hasAttr("tf_entry"))
      return;
    const ReuseCandidates candidates(getOperation());
    mlir::Builder builder(&getContext());
    getOperation().walk([&](mlir::memref::AllocOp alloc) {
      alloc->setAttr("reuse_output", builder.getI32IntegerAttr(candidates.outputOf(alloc)));
      alloc->setAttr("reuse_input_candidates",
                     builder.getI32ArrayAttr(candidates.inputsFor(alloc)));
    });
  }
};

} // namespace

bool overwritesSafely(mlir::OpOperand &old, Value fresh, bool anyLinalgOp) {
  auto op = llvm::dyn_cast<mlir::linalg::LinalgOp>(old.getOwner());
  if (!op || (!anyLinalgOp && !llvm::isa<mlir::linalg::GenericOp>(op)))
    return false;
  const auto written = llvm::find(op->getOperands(), fresh);
  if (written == op->operand_end())
    return false;
  const mlir::AffineMap oldMap = op.getMatchingIndexingMap(&old);
  const mlir::AffineMap freshMap = op.getMatchingIndexingMap(&op->getOpOperand(written.getIndex()));
  if (anyLinalgOp)
    return oldMap == freshMap && oldMap.isPermutation();
  return (oldMap == freshMap && oldMap.isProjectedPermutation()) ||
         (oldMap.isIdentity() && onlyDropsDimensions(freshMap)) ||
         (freshMap.isIdentity() && onlyDropsDimensions(oldMap));
}

ReuseCandidates::ReuseCandidates(Operation *function)
    : function(function), order(function), flow(function) {
  for (const mlir::BlockArgument argument : function->getRegion(0).getArguments()) {
    if (!isBuffer(argument))
      continue;
    Argument &entry =
        arguments.emplace_back(Argument{.index = static_cast<int>(argument.getArgNumber())});
    for (const Value alias : flow.resolve(argument))
      if (isBuffer(alias))
        llvm::append_range(entry.uses, llvm::make_pointer_range(alias.getUses()));
    llvm::sort(entry.uses, [&](mlir::OpOperand *left, mlir::OpOperand *right) {
      return order.idOf(*left) > order.idOf(*right);
    });
  }
}

int ReuseCandidates::outputOf(Operation *alloc) const {
  llvm::SetVector<int> indexes;
  for (const Value alias : flow.resolve(alloc->getResult(0)))
    for (mlir::OpOperand &use : alias.getUses())
      if (isBuffer(alias) && use.getOwner()->hasTrait<mlir::OpTrait::ReturnLike>() &&
          use.getOwner()->getParentOp() == function)
        indexes.insert(static_cast<int>(use.getOperandNumber()));
  return indexes.size() == 1 ? indexes.front() : -1;
}

Operation *ReuseCandidates::firstUserInBlock(Operation *alloc) const {
  Operation *first = nullptr;
  for (Operation *user : alloc->getUsers())
    if (Operation *holder = alloc->getBlock()->findAncestorOpInBlock(*user);
        holder && (!first || order.idOf(holder) < order.idOf(first)))
      first = holder;
  return first;
}

/// Whether `user` can run once `point` has, which it is not inside.
bool ReuseCandidates::mayRunAfter(Operation *user, Operation *point) const {
  for (; point != function; point = point->getParentOp()) {
    Operation *parent = point->getParentOp();
    if (llvm::isa<mlir::LoopLikeOpInterface>(parent) && parent->isProperAncestor(user))
      return true;
    Operation *holder = point->getParentRegion()->findAncestorOpInRegion(*user);
    if (!holder)
      continue;
    if (holder == point)
      // It is in another region of the same op.
      return !isChoice(point);
    const bool isLater =
        holder->getBlock() == point->getBlock() && order.idOf(holder) > order.idOf(point);
    if (isLater || (point->getBlock()->getNumSuccessors() > 0 &&
                    point->getBlock()->isReachable(holder->getBlock())))
      return true;
    // It has run already, unless a loop further out brings it back.
    for (Operation *around = parent; around != function; around = around->getParentOp())
      if (llvm::isa<mlir::LoopLikeOpInterface>(around) || isInCycle(around->getBlock()))
        return true;
    return false;
  }
  return false;
}

std::vector<int> ReuseCandidates::inputsFor(Operation *alloc) const {
  Operation *first = firstUserInBlock(alloc);
  Operation *point = first ? first : &alloc->getBlock()->back();
  const bool repeats = tripsAround(point).repeats();
  const bool isStraight = point->getParentOp() == function && function->getRegion(0).hasOneBlock();
  auto blocks = [&](mlir::OpOperand *use) {
    if (!point->isAncestor(use->getOwner()))
      return mayRunAfter(use->getOwner(), point);
    return repeats ||
           (first && (use->getOwner() != first ||
                      !overwritesSafely(*use, alloc->getResult(0), /*anyLinalgOp=*/false)));
  };
  std::vector<int> inputs;
  for (const Argument &argument : arguments) {
    const bool isOver =
        argument.uses.empty() ||
        (isStraight && order.idOf(argument.uses.front()->getOwner()) < order.idOf(point));
    if (isOver || llvm::none_of(argument.uses, blocks))
      inputs.push_back(argument.index);
  }
  return inputs;
}

void registerBufferReusePass() { mlir::PassRegistration<BufferReusePass>(); }

} // namespace bufscope
