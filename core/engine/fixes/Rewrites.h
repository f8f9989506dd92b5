// Turns the causes of a run's findings into edits of the user's text.
#pragma once

#include "core/engine/causes/Inquiry.h"
#include "core/model/Rewrite.h"

namespace bufscope {

/// Each keeps the tensor semantics of the input, unless its kind is one that changes a contract.
/// Whether it helps is for the real pipeline to say.
Result<Rewrites> proposeRewrites(Inquiry &inquiry, const RewritesQuery &query);

} // namespace bufscope
