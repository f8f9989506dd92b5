// How many bytes are in use at each moment, along the path that uses most.
#pragma once

#include "core/model/Memory.h"

namespace bufscope {

/// Some bytes, taken for some time, in some arm.
struct Claim {
  Interval time;
  std::int64_t bytes = 0;
  ArmId arm;
};

/// Whether no run takes both arms.
bool areExclusive(const Table<ArmId, Arm> &arms, ArmId left, ArmId right);

struct Curve {
  /// One figure for each op, from `start` on.
  OpId start;
  std::vector<std::int64_t> bytes;
  std::int64_t peak = 0;
  /// The first moment at which the peak is reached; none if nothing is ever in use.
  OpId peakAt;

  std::int64_t at(OpId time) const { return bytes[time.index() - start.index()]; }
};

/// Of the arms of one choice, only the fullest counts.
Curve occupancy(const std::vector<Claim> &claims, const Table<ArmId, Arm> &arms, Interval span);

/// Saturates instead of overflowing.
std::int64_t plus(std::int64_t left, std::int64_t right);

} // namespace bufscope
