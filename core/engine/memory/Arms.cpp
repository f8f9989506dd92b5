#include "core/engine/memory/Arms.h"

#include "core/engine/ir/Sizes.h"

namespace bufscope {

ArmId Arms::of(mlir::Block *block) {
  if (const auto found = known.find(block); found != known.end())
    return found->second;
  mlir::Operation *choice = isChoice(block->getParentOp()) ? block->getParentOp() : nullptr;
  ArmId around;
  if (block->isEntryBlock()) {
    around = of(block->getParentOp());
  } else if (const auto *node = dominance.getNode(block)) {
    mlir::Block *dominator = node->getIDom()->getBlock();
    around = of(dominator);
    choice = block->getUniquePredecessor() && dominator->getNumSuccessors() > 1 ? &dominator->back()
                                                                                : nullptr;
  }
  // In a loop, one trip can take one arm and the next another.
  const bool isArm = choice && !tripsAround(choice).repeats();
  return known[block] = isArm ? table.add({around, ir.idOf(choice)}) : around;
}

} // namespace bufscope
