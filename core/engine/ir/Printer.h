// Prints a state with the user's names, and notes where each op and value stands.
#pragma once

#include "core/engine/ir/State.h"
#include "core/model/Queries.h"

namespace bufscope {

Listing printListing(const State &state, const ListingQuery &query);

} // namespace bufscope
