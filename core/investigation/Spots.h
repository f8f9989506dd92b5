// Turns a position in a run into a `Spot`, and finds that again in another run.
#pragma once

#include "core/investigation/Notebook.h"
#include "core/model/Listing.h"
#include "core/model/Run.h"

namespace bufscope {

/// Without a `listing` or an `op`, for the step as a whole.
Spot spotOf(const Step &step, bool isInput = false, const Listing *listing = nullptr, OpId op = {},
            ValueId value = {});
/// The step of the same pass that is nearest in number. `steps` must not be empty.
StepId nearestStep(const Spot &spot, const Steps &steps);
/// The op with the same label that is nearest in the source, and the spot's value if it has that.
std::pair<OpId, ValueId> nearestOp(const Spot &spot, const Listing &listing);
/// Such as "%q, line 8, after cse (step 1)".
std::string spotText(const Spot &spot);

} // namespace bufscope
