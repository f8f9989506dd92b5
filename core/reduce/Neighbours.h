// First guesses at the part of a large module that matters: the ops nearest to a finding.
#pragma once

#include "core/model/Cut.h"

#include <span>

namespace bufscope {

/// A module needs its terminators, and a block's last op is taken for one.
bool mayCut(const Listing &listing, OpId op);
/// The seeds, and then the ops that values connect them with, nearest first.
std::vector<OpId> byDistance(const Listing &listing, const std::vector<OpId> &seeds);
/// Removes all but these ops, what is inside them and what is around them.
std::vector<Cut> cutsAround(const Listing &listing, std::span<const OpId> ops);

} // namespace bufscope
