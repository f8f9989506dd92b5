// One step's decisions, joined to the IR that they are about.
#pragma once

#include "core/engine/ir/State.h"
#include "core/model/Analysis.h"

namespace bufscope {

class Decided {
public:
  Decided(Step step, std::shared_ptr<const State> before, std::shared_ptr<const Analysis> analysis);

  const Step &step() const { return ran; }
  const State &ir() const { return *before; }
  const Analysis &analysis() const { return *made; }
  const Decision &operator[](DecisionId id) const { return made->decisions[id]; }

  /// None for an operand that is not a tensor, or was not analysed.
  DecisionId on(mlir::OpOperand &operand) const { return byOperand.lookup(&operand); }
  /// The decisions on the operands that `value` may alias.
  llvm::ArrayRef<DecisionId> into(mlir::Value value) const;
  /// The one operand whose buffer `value` is, or would be if it were in place.
  DecisionId equivalentInto(mlir::Value value) const;

  /// Where following equivalent, in-place operands back from a value ends.
  struct Root {
    mlir::Value value;
    /// Set if it ends at a result that has a new buffer, because this operand is out of place.
    DecisionId outOfPlace;
  };
  Root rootOf(mlir::Value value) const;
  /// The first use that `wanted` accepts, among `start` and the uses of whatever aliases it.
  mlir::OpOperand *findUseFrom(mlir::OpOperand &start,
                               llvm::function_ref<bool(const Decision &)> wanted) const;

private:
  Step ran;
  std::shared_ptr<const State> before;
  std::shared_ptr<const Analysis> made;
  llvm::DenseMap<mlir::OpOperand *, DecisionId> byOperand;
  llvm::DenseMap<mlir::Value, llvm::SmallVector<DecisionId, 1>> byAlias;
};

} // namespace bufscope
