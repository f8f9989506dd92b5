#include "core/runtime/Strided.h"

#include <algorithm>

namespace bufscope {

std::pair<std::int64_t, std::int64_t> Strided::extent() const {
  std::int64_t first = offset;
  std::int64_t last = offset;
  for (std::size_t axis = 0; axis < sizes.size(); ++axis) {
    if (sizes[axis] <= 0)
      return {0, 0};
    (strides[axis] < 0 ? first : last) += (sizes[axis] - 1) * strides[axis];
  }
  return {first, last + 1};
}

bool Strided::isRowMajor() const {
  std::int64_t packed = 1;
  for (std::size_t axis = sizes.size(); axis-- > 0; packed *= sizes[axis])
    if (sizes[axis] != 1 && strides[axis] != packed)
      return false;
  return true;
}

Strided Strided::filledIn(const Shape &shape) const {
  Strided result{offset == dynamic ? 0 : offset, shape, strides};
  result.strides.resize(shape.size(), dynamic);
  std::int64_t packed = 1;
  for (std::size_t axis = shape.size(); axis-- > 0;) {
    if (result.strides[axis] == dynamic)
      result.strides[axis] = packed;
    packed = std::max(packed, result.strides[axis] * shape[axis]);
  }
  return result;
}

} // namespace bufscope
