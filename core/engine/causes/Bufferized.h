// Traces the buffers and copies that a bufferizing step made back to tensors and decisions.
#pragma once

#include "core/engine/causes/Anchor.h"
#include "core/engine/causes/Empties.h"

namespace bufscope {

/// One-Shot gives what it makes the location of the op that it makes it for. So the buffers made
/// for an op are matched, by type and order, with that op's out-of-place operands, and the rest
/// are what the op's own bufferization needs.
class Bufferized {
public:
  Bufferized(Inquiry &inquiry, const Transition &change, const EmptyVerdicts &empties);

  /// `op` is an alloc or a copy that this change made.
  Evidence explain(mlir::Operation *op);

private:
  void matchDecisions();
  const OutOfPlace &outOfPlace(DecisionId id);
  Seldom<EmptyVerdict> verdictOn(mlir::Operation *empty) const;
  Evidence explainBuffer(mlir::Operation *alloc);
  Evidence explainEmpty(mlir::Operation *source) const;
  std::optional<Evidence> explainLayout(mlir::Operation *alloc) const;
  Evidence explainInsert(const Anchor &anchor, bool isSameBuffer);

  Inquiry &inquiry;
  const State &before;
  const State &after;
  /// Null if the step is not one whose analysis can be rerun.
  const Decided *decided;
  StepId step;
  const EmptyVerdicts &empties;
  llvm::DenseMap<mlir::Operation *, DecisionId> decisionFor;
  std::map<DecisionId, OutOfPlace> investigated;
};

} // namespace bufscope
