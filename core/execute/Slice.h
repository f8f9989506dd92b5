// A part of an array, chosen as in NumPy, and laid out as rows and columns.
#pragma once

#include "core/model/Result.h"
#include "core/runtime/Array.h"

#include <QString>

namespace bufscope {

class Slice {
public:
  /// `text` has an index, `first:end` or `:` for each leading dimension: "0, :, 2:5".
  static Result<Slice> of(const Array &whole, const QString &text);

  const Array &array() const { return part; }
  /// The columns are the last dimension that the slice keeps, and the rows all the others.
  std::int64_t columns() const { return part.type.shape.empty() ? 1 : part.type.shape[across]; }
  std::int64_t rows() const {
    return columns() == 0 ? 0 : elementCount(part.type.shape) / columns();
  }
  std::string text(std::int64_t row, std::int64_t column) const;
  /// The magnitude of a complex number.
  double number(std::int64_t row, std::int64_t column) const;
  /// Both count within the whole array: "[0, 3, :]", and "7".
  std::string rowTitle(std::int64_t row) const;
  std::string columnTitle(std::int64_t column) const;

private:
  Array part;
  Shape firsts;
  std::size_t across = 0;
};

} // namespace bufscope
