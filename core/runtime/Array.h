// The values that go into a program and come out of it, and how two of them are compared.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace bufscope {

enum class Element : std::uint8_t {
  I1,
  I8,
  I16,
  I32,
  I64,
  Index,
  U8,
  U16,
  U32,
  U64,
  F16,
  BF16,
  F32,
  F64,
  C32,
  C64
};

struct ElementInfo {
  Element element;
  /// As MLIR writes it.
  std::string_view name;
  /// NumPy's letter for its kind: b, i, u, f or c, and V for bf16, which NumPy lacks.
  char kind;
  std::int64_t bytes;
  /// The default for `differs`.
  double tolerance = 0;

  bool isInteger() const { return tolerance == 0; }
  /// A complex number counts as two.
  int parts() const { return kind == 'c' ? 2 : 1; }
};

std::span<const ElementInfo> allElements();
inline const ElementInfo &infoOf(Element element) {
  return allElements()[static_cast<std::size_t>(element)];
}
/// A signed name such as `si8` gives the signless type.
std::optional<Element> elementNamed(std::string_view name);

/// The part at `index` of an array of `element`.
double readNumber(Element element, const char *data, std::int64_t index);
void writeNumber(Element element, char *data, std::int64_t index, double value);
/// The whole element at `index`, exactly.
std::string elementText(Element element, const char *data, std::int64_t index);

using Shape = std::vector<std::int64_t>;
/// A size, stride or offset that only the running program knows.
inline constexpr std::int64_t dynamic = INT64_MIN;

std::int64_t elementCount(const Shape &shape);
/// "[0, 3, 1]" for a position in row-major order; empty for rank 0.
std::string indexText(const Shape &shape, std::int64_t position);

struct ArrayType {
  Element element = Element::F32;
  Shape shape;

  std::int64_t bytes() const { return elementCount(shape) * infoOf(element).bytes; }
  /// "2x?xf32".
  std::string text() const;
  /// An index is the same as an i64, and signedness does not count.
  bool holdsSameAs(const ArrayType &other) const;
  void serialize(auto &archive) { archive(element, shape); }
};

/// Dense and in row-major order.
struct Array {
  ArrayType type;
  std::string data;
  void serialize(auto &archive) { archive(type, data); }
};

/// Over the finite parts.
struct Statistics {
  double least = 0;
  double most = 0;
  double mean = 0;
  double deviation = 0;
  std::int64_t finite = 0;
  std::int64_t nans = 0;
  std::int64_t infinities = 0;

  bool isUniform() const { return finite > 1 && least == most && nans + infinities == 0; }
};

Statistics statisticsOf(const Array &array);
/// "min 0, max 3, mean 1.5, deviation 1.1", with any NaNs and infinities.
std::string statisticsText(const Statistics &statistics);

struct Difference {
  /// Of the first wrong element.
  std::string index;
  std::string got;
  std::string expected;
  std::int64_t wrong = 0;
  std::int64_t total = 0;

  /// "is 300 at [2], and should be 102 (1 of 3 elements differ)".
  std::string text() const;
  void serialize(auto &archive) { archive(index, got, expected, wrong, total); }
};

struct Tolerance {
  /// If not set, the element type's own.
  std::optional<double> relative;
  /// The reference fills new buffers with NaN, so a NaN in it may be a value never written.
  bool skipsNans = false;
  void serialize(auto &archive) { archive(relative, skipsNans); }
};

/// Integers must be equal. For floats, |got - expected| may be up to the tolerance times
/// (|expected| + the mean of all |expected|), which allows for cancellation in sums.
std::optional<Difference> differs(const ArrayType &type, const char *got, const char *expected,
                                  Tolerance tolerance);

} // namespace bufscope
