// Finds the cause of every alloc, copy and clone in the IR after a step.
#pragma once

#include "core/engine/causes/Empties.h"

namespace bufscope {

/// The part of the causes that is settled once the last analysis has run.
struct Groundwork {
  EmptyVerdicts empties;
  std::vector<Causes::Remark> remarks;
};

/// The step from which on the groundwork for `step` stays the same; none if it may yet change.
StepId settlingStep(const Run &run, StepId step);
Groundwork layGroundwork(Inquiry &inquiry, StepId step);
Result<Causes> findCauses(Inquiry &inquiry, StepId step, const Groundwork &groundwork);

} // namespace bufscope
