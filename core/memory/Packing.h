// Gives buffers offsets in one arena, so that those needed together do not overlap.
#pragma once

#include "core/memory/Occupancy.h"

namespace bufscope {

struct Packing {
  /// One for each claim.
  std::vector<std::int64_t> offsets;
  std::int64_t size = 0;
};

/// The best of several greedy orders. It stops early on reaching `lowerBound`. There is no padding
/// for alignment.
Packing pack(const std::vector<Claim> &claims, const Table<ArmId, Arm> &arms,
             std::int64_t lowerBound);

} // namespace bufscope
