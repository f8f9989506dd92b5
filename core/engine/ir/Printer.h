// Prints a state with the user's names, and notes where each op and value stands.
#pragma once

#include "core/engine/ir/State.h"
#include "core/model/Queries.h"

namespace bufscope {

/// The text for a state, in which every value has a name that is unique in the whole text.
struct RawText {
  Lines lines;
  llvm::StringMap<ValueId> values;
  Table<OpId, int> opLines;
};

void setAttributes(const Numbering &ir, const std::vector<OpAttribute> &attributes);

Listing printListing(const State &state, const ListingQuery &query);
/// From a text that another compiler printed.
Listing makeListing(const State &state, const RawText &raw);

} // namespace bufscope
