#include "core/engine/causes/Decided.h"

#include <set>

namespace bufscope {

Decided::Decided(Step step, std::shared_ptr<const State> state,
                 std::shared_ptr<const Analysis> analysis)
    : ran(std::move(step)), before(std::move(state)), made(std::move(analysis)) {
  for (const DecisionId id : made->decisions.ids()) {
    byOperand[&ir()[(*this)[id].use]] = id;
    for (const Alias &alias : (*this)[id].aliases)
      byAlias[ir()[alias.value]].push_back(id);
  }
}

llvm::ArrayRef<DecisionId> Decided::into(mlir::Value value) const {
  const auto found = byAlias.find(value);
  return found == byAlias.end() ? llvm::ArrayRef<DecisionId>() : found->second;
}

DecisionId Decided::equivalentInto(mlir::Value value) const {
  // A loop's result also aliases what the loop yields, but its buffer is the initial value's.
  for (const DecisionId id : into(value))
    if (ir()[(*this)[id].use.op] == value.getDefiningOp() &&
        llvm::any_of((*this)[id].aliases, [&](const Alias &alias) {
          return alias.equivalent && ir()[alias.value] == value;
        }))
      return id;
  return {};
}

Decided::Root Decided::rootOf(mlir::Value value) const {
  while (true) {
    const DecisionId id = equivalentInto(value);
    if (id && !(*this)[id].outOfPlace()) {
      value = ir()[(*this)[id].value];
      continue;
    }
    // A slice that is out of place has a buffer of its own, too.
    const bool ownsBuffer = into(value).size() == 1 && (*this)[into(value).front()].outOfPlace();
    return {value, !id && ownsBuffer ? into(value).front() : id};
  }
}

mlir::OpOperand *Decided::findUseFrom(mlir::OpOperand &start,
                                      llvm::function_ref<bool(const Decision &)> wanted) const {
  // In program order, so that the answer is the same in every run.
  std::set<Use> pending{ir().idOf(start)};
  std::set<Use> seen = pending;
  while (!pending.empty()) {
    mlir::OpOperand &operand = ir()[pending.extract(pending.begin()).value()];
    const DecisionId id = on(operand);
    if (!id)
      continue;
    if (wanted((*this)[id]))
      return &operand;
    if (&operand != &start && (*this)[id].outOfPlace())
      continue;
    for (const Alias &alias : (*this)[id].aliases)
      for (mlir::OpOperand &use : ir()[alias.value].getUses())
        if (seen.insert(ir().idOf(use)).second)
          pending.insert(ir().idOf(use));
  }
  return nullptr;
}

} // namespace bufscope
