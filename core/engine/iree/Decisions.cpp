#include "core/engine/iree/Decisions.h"

#include "core/engine/ir/Tags.h"
#include "core/engine/iree/Ops.h"
#include "core/engine/iree/Reasons.h"

#include <set>

namespace bufscope {

Analysis readStreamDecisions(const State &before, const State &after, const Step &step) {
  const bool emplaces = step.pass == iree::emplacement;
  Analysis analysis{.step = step.id, .state = before.id(), .heuristic = "in the order of the text"};
  // Copies after the step that could not be matched with one before it.
  std::set<std::pair<llvm::StringRef, OpKey>> unmatched;
  for (mlir::Operation *op : after.allOps())
    if (iree::asBufferOp(op) && !before.find(keyOf(op)))
      unmatched.emplace(op->getName().getStringRef(), sourceKey(op->getLoc()));
  for (mlir::Operation *op : before.allOps()) {
    const bool isUpdate = iree::is(op, "stream.async.update");
    const bool isClone = iree::is(op, "stream.async.clone");
    const bool isDecided = emplaces ? isUpdate : isClone || iree::is(op, "stream.async.slice");
    for (mlir::OpOperand &operand : op->getOpOperands()) {
      if (!iree::isResource(operand.get()))
        continue;
      const bool writes = iree::isWritten(operand);
      Decision decision{.use = before.idOf(operand),
                        .value = before.idOf(operand.get()),
                        .verdict = Verdict::Required,
                        .reads = !writes,
                        .writes = writes};
      for (const mlir::Value view : iree::viewsOf(operand))
        decision.aliases.push_back({before.idOf(view), /*equivalent=*/true});
      if (isDecided && !writes) {
        mlir::Operation *kept = after.find(keyOf(op));
        decision.verdict = kept ? Verdict::Kept : Verdict::InPlace;
        decision.needsCopy = kept != nullptr;
        decision.aliases = {{before.idOf(op->getResult(0)), isClone}};
        if (kept)
          decision.kept = iree::whyKept(after, kept);
        else if (unmatched.contains({op->getName().getStringRef(), sourceKey(op->getLoc())}))
          decision.verdict = Verdict::Undecided;
      }
      if (!decision.aliases.empty())
        analysis.decisions.add(std::move(decision));
    }
  }
  uniteAliases(analysis, before.allValues().size());
  return analysis;
}

} // namespace bufscope
