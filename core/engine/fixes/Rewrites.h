// Turns the causes of a run's findings into edits of the user's text.
#pragma once

#include "core/engine/causes/Inquiry.h"
#include "core/model/Evidence.h"
#include "core/model/Rewrite.h"

namespace bufscope {

/// Each keeps the tensor semantics of the input, unless its kind is one that changes a contract.
/// Whether it helps is for the real pipeline to say. `findCauses` gives those of the query's step.
Result<Rewrites> proposeRewrites(Inquiry &inquiry, const RewritesQuery &query,
                                 llvm::function_ref<Result<Causes>()> findCauses);

} // namespace bufscope
