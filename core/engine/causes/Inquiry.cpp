#include "core/engine/causes/Inquiry.h"

#include "core/engine/ir/Tags.h"

namespace bufscope {

Inquiry::Inquiry(const History &history, AnalysisSource analyses)
    : history(history), analyses(std::move(analyses)), record{.steps = history.steps()},
      changes(record.transitions()) {
  for (const Transition &change : changes)
    for (StepId id = change.step; id; id = step(id).parent)
      changesByStep.emplace(id, &change);
}

const State *Inquiry::state(StateId id) {
  const auto [known, isNew] = states.try_emplace(id);
  if (isNew)
    if (const auto found = history.state(id))
      known->second = *found;
  return known->second.get();
}

const Decided *Inquiry::decided(StepId id) {
  const auto [known, isNew] = decisions.try_emplace(id);
  if (isNew && record.steps.contains(id) && state(step(id).before))
    if (const auto analysis = analyses(id))
      known->second = std::make_unique<Decided>(step(id), states[step(id).before], *analysis);
  return known->second.get();
}

const PossibleAliases &Inquiry::aliases(const State &state) {
  return possible.try_emplace(state.id(), state).first->second;
}

const Transition *Inquiry::birthOf(OpKey key) {
  const auto [first, last] = changesByStep.equal_range(key.madeBy);
  for (const auto &[maker, change] : llvm::make_range(first, last))
    if (const State *after = state(change->after);
        after && after->find(key) && state(change->before))
      return change;
  return nullptr;
}

mlir::Operation *forerunnerIn(const State &earlier, mlir::Operation *op) {
  for (const OpKey key : lineage(op->getLoc()))
    if (mlir::Operation *found = earlier.find(key))
      return found;
  return nullptr;
}

mlir::Value sameValueIn(const State &other, mlir::Value value) {
  mlir::Operation *owner = ownerOf(value);
  mlir::Operation *twin = other.find(keyOf(owner));
  if (!twin)
    return {};
  if (const auto result = llvm::dyn_cast<mlir::OpResult>(value))
    return twin->getNumResults() == owner->getNumResults()
               ? twin->getResult(result.getResultNumber())
               : mlir::Value();
  const auto own = argumentsOf(owner);
  const auto theirs = argumentsOf(twin);
  if (own.size() == theirs.size())
    return theirs[llvm::find(own, value) - own.begin()];
  const auto tagged =
      llvm::find_if(theirs, [&](mlir::Value v) { return v.getLoc() == value.getLoc(); });
  return tagged == theirs.end() || value.getLoc() == owner->getLoc() ? mlir::Value()
                                                                     : mlir::Value(*tagged);
}

} // namespace bufscope
