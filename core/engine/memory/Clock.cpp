#include "core/engine/memory/Clock.h"

#include <mlir/Dialect/Affine/IR/AffineOps.h>
#include <mlir/Dialect/SCF/IR/SCF.h>

namespace bufscope {

using mlir::Operation;

bool isChoice(Operation *op) {
  return llvm::isa<mlir::scf::IfOp, mlir::scf::IndexSwitchOp, mlir::affine::AffineIfOp>(op);
}

Clock::Clock(const Numbering &ir, Operation *function) : ir(ir) {
  bool hasBranches = false;
  function->walk([&](mlir::Block *block) {
    hasBranches |= !block->getParent()->hasOneBlock();
    if (llvm::any_of(block->getSuccessors(), [&](mlir::Block *next) {
          return startOf(&next->front()) <= startOf(&block->front());
        }))
      backwardBlocks.push_back(block);
  });
  if (hasBranches)
    liveness.emplace(function);
}

OpId Clock::endOf(Operation *op) const {
  for (mlir::Region &region : llvm::reverse(op->getRegions()))
    if (!region.empty() && !region.back().empty())
      return endOf(&region.back().back());
  return startOf(op);
}

struct Clock::Walk {
  llvm::ArrayRef<Operation *> frees;
  std::vector<Interval> held;
  llvm::DenseSet<mlir::Block *> entered;
};

/// Goes from `from` to the end of its block, and returns whether the buffer may still be held
/// there. It jumps from one op with a free in it to the next.
bool Clock::walkBlock(Walk &walk, Operation *from) const {
  mlir::Block &block = *from->getBlock();
  OpId start = startOf(from);
  for (Operation *free : walk.frees) {
    Operation *holder = block.findAncestorOpInBlock(*free);
    if (!holder || startOf(holder) < start || (holder != free && !isChoice(holder)))
      continue;
    walk.held.push_back({start, startOf(holder)});
    bool survives = false;
    for (mlir::Region &region :
         holder == free ? llvm::MutableArrayRef<mlir::Region>() : holder->getRegions())
      survives |= region.empty() || walkRegion(walk, &region.front().front());
    if (!survives)
      return false;
    start = OpId(endOf(holder).index() + 1);
  }
  walk.held.push_back({start, spanOf(block).last});
  return true;
}

/// Likewise through the blocks that follow, to where control leaves the region.
bool Clock::walkRegion(Walk &walk, Operation *from) const {
  bool leavesHeld = false;
  for (llvm::SmallVector<Operation *> pending{from}; !pending.empty();) {
    Operation *start = pending.pop_back_val();
    if (!walkBlock(walk, start))
      continue;
    leavesHeld |= start->getBlock()->getNumSuccessors() == 0;
    for (mlir::Block *next : start->getBlock()->getSuccessors())
      if (walk.entered.insert(next).second)
        pending.push_back(&next->front());
  }
  return leavesHeld;
}

std::vector<Interval> Clock::heldFrom(Operation *origin, llvm::ArrayRef<Operation *> frees,
                                      Operation *scope) const {
  Walk walk{.frees = frees};
  for (Operation *from = origin; walkRegion(walk, from);) {
    Operation *parent = from->getParentOp();
    from = parent == scope ? nullptr : parent->getNextNode();
    if (!from)
      break;
    if (!isChoice(parent))
      walk.held.push_back({startOf(origin), endOf(parent)});
  }
  std::ranges::sort(walk.held, {}, &Interval::first);
  std::vector<Interval> merged;
  for (const Interval &interval : walk.held)
    if (!merged.empty() && interval.first.index() <= merged.back().last.index() + 1)
      merged.back().last = std::max(merged.back().last, interval.last);
    else
      merged.push_back(interval);
  return merged;
}

Interval Clock::reachOf(Operation *use, Operation *origin) const {
  Operation *widest = use;
  for (Operation *around = use->getParentOp(); around && !around->isAncestor(origin);
       around = around->getParentOp())
    if (!isChoice(around))
      widest = around;
  return {startOf(widest), endOf(widest)};
}

Interval Clock::acrossBlocks(Interval needed, llvm::ArrayRef<mlir::Value> views) const {
  for (mlir::Block *block : backwardBlocks) {
    const mlir::LivenessBlockInfo *info = liveness->getLiveness(block);
    const Interval span = spanOf(*block);
    if (!needed || llvm::none_of(views, [&](mlir::Value view) { return info->isLiveOut(view); }))
      continue;
    needed.last = std::max(needed.last, span.last);
    for (mlir::Block *next : block->getSuccessors())
      needed.first = std::min(needed.first, startOf(&next->front()));
  }
  return needed;
}

} // namespace bufscope
