// The allocs, allocas, copies and clones of one state.
#pragma once

#include "core/model/Listing.h"
#include "core/model/Run.h"
#include "core/model/SizeExpr.h"

#include <string>
#include <string_view>
#include <vector>

namespace bufscope {

enum class AllocationKind : std::uint8_t { Alloc, Alloca, Copy, Clone };

std::string_view kindId(AllocationKind kind);
inline bool movesBytes(AllocationKind kind) {
  return kind == AllocationKind::Copy || kind == AllocationKind::Clone;
}

/// How often an op runs in one call of its function.
struct Trips {
  /// The product of the constant trip counts of the loops around it.
  std::int64_t known = 1;
  /// Whether it is also inside a loop whose count is not constant.
  bool open = false;

  bool repeats() const { return known != 1 || open; }
  void serialize(auto &archive) { archive(known, open); }
};

struct Allocation {
  AllocationKind kind = AllocationKind::Alloc;
  Ref at;
  std::string function;
  std::string type;
  Bytes bytes;
  Trips trips;
  StepId madeBy;
  /// If the size is not known: what it is if each of the dynamic extents is 1, and their number.
  Bytes leastBytes;
  int dynamicExtents = 0;
  /// Only for a copy whose size is not known, and only from `AllocationsQuery`.
  SizeExpr dynamicBytes;

  /// Bytes times the known trips; 0 if the size is unknown.
  std::int64_t cost() const;
  void serialize(auto &archive) {
    archive(kind, at, function, type, bytes, trips, madeBy, leastBytes, dynamicExtents,
            dynamicBytes);
  }
};

/// What one op adds to the totals.
Totals totalsOf(AllocationKind kind, Bytes bytes);

struct Allocations {
  std::vector<Allocation> items;
  void serialize(auto &archive) { archive(items); }
};

} // namespace bufscope
