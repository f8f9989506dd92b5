#include "core/model/Allocation.h"

#include <array>
#include <limits>

namespace bufscope {

std::string_view kindId(AllocationKind kind) {
  constexpr std::array ids = {"alloc", "alloca", "copy", "clone"};
  return ids.at(static_cast<std::size_t>(kind));
}

std::int64_t Allocation::cost() const {
  std::int64_t product = 0;
  return __builtin_mul_overflow(bytes.value_or(0), trips.known, &product)
             ? std::numeric_limits<std::int64_t>::max()
             : product;
}

Totals totalsOf(AllocationKind kind, Bytes bytes) {
  const std::int64_t unsized = bytes ? 0 : 1;
  if (movesBytes(kind))
    return {.copies = 1, .copiedBytes = bytes.value_or(0), .unsizedCopies = unsized};
  if (kind == AllocationKind::Alloca)
    return {.allocas = 1};
  return {.allocs = 1, .allocatedBytes = bytes.value_or(0), .unsizedAllocs = unsized};
}

} // namespace bufscope
