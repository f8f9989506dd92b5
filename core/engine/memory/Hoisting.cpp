#include "core/engine/memory/Hoisting.h"

#include "core/engine/ir/Tags.h"

#include <mlir/Interfaces/LoopLikeInterface.h>

namespace bufscope {

void explainHold(const State &ir, const Steps &steps, mlir::Operation *alloc, mlir::Operation *loop,
                 const BufferUses &uses, Buffer &buffer) {
  auto conclude = [&](LoopHold hold, Ref detail = {}) {
    buffer.hold = hold;
    buffer.holdDetail = std::move(detail);
  };
  // What would stop the pass is told first, since running the pass would then be no help.
  if (loop->hasTrait<mlir::OpTrait::HasParallelRegion>())
    return conclude(LoopHold::Parallel);
  for (const mlir::Value operand : alloc->getOperands())
    if (loop->isAncestor(ownerOf(operand)))
      return conclude(LoopHold::SizeFromLoop, ir.ref(operand));
  for (const mlir::Value view : uses.views)
    if (ownerOf(view) == loop)
      return conclude(LoopHold::Yielded);
  if (alloc->getParentOp() != loop)
    return conclude(LoopHold::InBranch, ir.ref(alloc->getParentOp()));
  // An alloca that was promoted had its chance while it was an alloc.
  const auto keys = lineage(alloc->getLoc());
  const bool wasPromoted = keys.size() > 1 && steps.contains(keys[0].madeBy) &&
                           steps[keys[0].madeBy].pass == "promote-buffers-to-stack";
  const StepId made = keys.empty() ? StepId(0) : keys[wasPromoted ? 1 : 0].madeBy;
  const bool hadItsTurn = llvm::any_of(steps, [&](const Step &step) {
    return step.pass == "buffer-loop-hoisting" && step.id > made && step.status == Status::Ok &&
           step.after <= ir.id();
  });
  conclude(hadItsTurn ? LoopHold::Unknown : LoopHold::NotHoisted);
}

} // namespace bufscope
