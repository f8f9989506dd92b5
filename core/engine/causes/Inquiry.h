// The recorded run as one query sees it, with what that query has worked out so far.
#pragma once

#include "core/engine/causes/Aliasing.h"
#include "core/engine/causes/Decided.h"
#include "core/engine/pipeline/History.h"

#include <functional>
#include <map>

namespace bufscope {

class Inquiry {
public:
  using AnalysisSource = std::function<Result<std::shared_ptr<const Analysis>>(StepId)>;

  Inquiry(const History &history, AnalysisSource analyses);

  const Run &run() const { return record; }
  const Step &step(StepId id) const { return record.steps[id]; }
  const std::vector<Transition> &transitions() const { return changes; }

  /// These stay valid as long as the inquiry. They are null if the step or state is not available.
  const State *state(StateId id);
  const Decided *decided(StepId step);
  const PossibleAliases &aliases(const State &state);

  /// The change in which the op with `key` first appears; null for an op of the input.
  const Transition *birthOf(OpKey key);

private:
  const History &history;
  AnalysisSource analyses;
  Run record;
  std::vector<Transition> changes;
  std::multimap<StepId, const Transition *> changesByStep;
  std::map<StateId, std::shared_ptr<const State>> states;
  std::map<StepId, std::unique_ptr<Decided>> decisions;
  std::map<StateId, PossibleAliases> possible;
};

/// The op in `earlier` that `op` is, or else was made from; null if there is none.
mlir::Operation *forerunnerIn(const State &earlier, mlir::Operation *op);
/// The same result or block argument in `other`; null if it is not there.
mlir::Value sameValueIn(const State &other, mlir::Value value);

inline Error unavailableState() { return {"the IR of this step is not available"}; }

} // namespace bufscope
