// Input in the dialects that IREE reads and MLIR 22 does not: torch, StableHLO, flow and stream.
#pragma once

#include "core/model/Listing.h"

namespace bufscope {

bool onlyIreeReads(const Listing &listing);
/// A module that MLIR 22 can read, whose functions take and return what those of `listing` do.
std::string signaturesOf(const Listing &listing);

} // namespace bufscope
