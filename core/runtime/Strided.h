// Where the elements of a memref lie in its buffer.
#pragma once

#include "core/runtime/Array.h"

namespace bufscope {

/// Counted in elements. In a type, any of the numbers may be `dynamic`.
struct Strided {
  std::int64_t offset = 0;
  Shape sizes;
  Shape strides;

  /// The lowest position used, and one past the highest. Both are 0 without elements.
  std::pair<std::int64_t, std::int64_t> extent() const;
  bool isRowMajor() const;
  /// With these sizes, and the closest packing for what is still dynamic.
  Strided filledIn(const Shape &shape) const;
  /// Calls `visit(position)` for each element, in row-major order.
  void forEach(auto visit) const {
    Shape index(sizes.size());
    std::int64_t position = offset;
    for (std::int64_t left = elementCount(sizes); left > 0; --left) {
      visit(position);
      for (std::size_t axis = sizes.size(); axis-- > 0; index[axis] = 0) {
        position += strides[axis];
        if (++index[axis] < sizes[axis])
          break;
        position -= strides[axis] * sizes[axis];
      }
    }
  }
  void serialize(auto &archive) { archive(offset, sizes, strides); }
};

} // namespace bufscope
