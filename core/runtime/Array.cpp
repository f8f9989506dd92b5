#include "core/runtime/Array.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <numeric>

namespace bufscope {
namespace {

struct Brain {
  Brain() = default;
  explicit Brain(double value) {
    const auto wide = std::bit_cast<std::uint32_t>(static_cast<float>(value));
    bits = std::isnan(value) ? 0x7fc0 : (wide + 0x7fffU + ((wide >> 16U) & 1U)) >> 16U;
  }
  explicit operator double() const { return std::bit_cast<float>(std::uint32_t{bits} << 16U); }
  std::uint16_t bits = 0;
};

/// Calls `action` with a value of the C++ type of one part of `element`.
auto withPartType(Element element, auto action) {
  switch (element) {
  case Element::I8: // NOLINT(bugprone-branch-clone): the branches differ in their types.
    return action(std::int8_t());
  case Element::I16:
    return action(std::int16_t());
  case Element::I32:
    return action(std::int32_t());
  case Element::I64:
  case Element::Index:
    return action(std::int64_t());
  case Element::I1:
  case Element::U8:
    return action(std::uint8_t());
  case Element::U16:
    return action(std::uint16_t());
  case Element::U32:
    return action(std::uint32_t());
  case Element::U64:
    return action(std::uint64_t());
  case Element::F16:
    return action(_Float16());
  case Element::BF16:
    return action(Brain());
  case Element::F32:
  case Element::C32:
    return action(float());
  case Element::F64:
  case Element::C64:
    break;
  }
  return action(double());
}

template <class T> T load(const char *data, std::int64_t index) {
  T value;
  std::memcpy(&value, data + index * sizeof value, sizeof value);
  return value;
}

template <class... Format> std::string charsOf(auto number, Format... format) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.begin(), text.end(), number, format...).ptr};
}

std::string partText(Element element, const char *data, std::int64_t index) {
  if (element == Element::I1)
    return readNumber(element, data, index) == 0 ? "0" : "1";
  return withPartType(element, [&]<class T>(T) {
    if constexpr (std::is_integral_v<T> || sizeof(T) > 2)
      return charsOf(load<T>(data, index));
    else
      return charsOf(static_cast<double>(load<T>(data, index)), std::chars_format::general, 5);
  });
}

double meanMagnitude(Element element, const char *data, std::int64_t parts) {
  double sum = 0;
  std::int64_t finite = 0;
  for (std::int64_t i = 0; i < parts; ++i)
    if (const double value = readNumber(element, data, i); std::isfinite(value)) {
      sum += std::abs(value);
      ++finite;
    }
  return finite == 0 ? 0 : sum / static_cast<double>(finite);
}

} // namespace

std::span<const ElementInfo> allElements() {
  using enum Element;
  static constexpr auto table = std::to_array<ElementInfo>({{I1, "i1", 'b', 1},
                                                            {I8, "i8", 'i', 1},
                                                            {I16, "i16", 'i', 2},
                                                            {I32, "i32", 'i', 4},
                                                            {I64, "i64", 'i', 8},
                                                            {Index, "index", 'i', 8},
                                                            {U8, "ui8", 'u', 1},
                                                            {U16, "ui16", 'u', 2},
                                                            {U32, "ui32", 'u', 4},
                                                            {U64, "ui64", 'u', 8},
                                                            {F16, "f16", 'f', 2, 1e-2},
                                                            {BF16, "bf16", 'V', 2, 5e-2},
                                                            {F32, "f32", 'f', 4, 1e-4},
                                                            {F64, "f64", 'f', 8, 1e-9},
                                                            {C32, "complex<f32>", 'c', 8, 1e-4},
                                                            {C64, "complex<f64>", 'c', 16, 1e-9}});
  return table;
}

std::optional<Element> elementNamed(std::string_view name) {
  name.remove_prefix(name.starts_with("si") ? 1 : 0);
  const auto found = std::ranges::find(allElements(), name, &ElementInfo::name);
  return found == allElements().end() ? std::nullopt : std::optional(found->element);
}

double readNumber(Element element, const char *data, std::int64_t index) {
  if (element == Element::I1)
    return load<std::uint8_t>(data, index) & 1U;
  return withPartType(element,
                      [&]<class T>(T) { return static_cast<double>(load<T>(data, index)); });
}

void writeNumber(Element element, char *data, std::int64_t index, double value) {
  withPartType(element, [&]<class T>(T) {
    const auto part = static_cast<T>(value);
    std::memcpy(data + index * sizeof part, &part, sizeof part);
  });
}

std::string elementText(Element element, const char *data, std::int64_t index) {
  if (infoOf(element).parts() == 1)
    return partText(element, data, index);
  const std::string imaginary = partText(element, data, 2 * index + 1);
  return partText(element, data, 2 * index) + (imaginary.starts_with('-') ? "" : "+") + imaginary +
         "i";
}

std::int64_t elementCount(const Shape &shape) {
  // Far more than any memory holds, and little enough to be multiplied by the size of an element.
  constexpr std::int64_t most = std::int64_t{1} << 56U;
  std::int64_t count = 1;
  for (const std::int64_t size : shape)
    if (__builtin_mul_overflow(count, size, &count) || count > most)
      count = most;
  return count;
}

std::string indexText(const Shape &shape, std::int64_t position) {
  std::string text;
  for (auto size = shape.rbegin(); size != shape.rend(); position /= *size++)
    text.insert(0, std::to_string(position % *size) + (text.empty() ? "" : ", "));
  return text.empty() ? text : "[" + text + "]";
}

std::string ArrayType::text() const {
  std::string text;
  for (const std::int64_t size : shape)
    text += (size == dynamic ? "?" : std::to_string(size)) + "x";
  return text.append(infoOf(element).name);
}

bool ArrayType::holdsSameAs(const ArrayType &other) const {
  const ElementInfo &mine = infoOf(element);
  const ElementInfo &theirs = infoOf(other.element);
  return shape == other.shape &&
         (element == other.element ||
          (mine.isInteger() && theirs.isInteger() && mine.bytes == theirs.bytes));
}

Statistics statisticsOf(const Array &array) {
  Statistics result;
  double squares = 0;
  const std::int64_t parts = elementCount(array.type.shape) * infoOf(array.type.element).parts();
  for (std::int64_t i = 0; i < parts; ++i) {
    const double value = readNumber(array.type.element, array.data.data(), i);
    if (!std::isfinite(value)) {
      ++(std::isnan(value) ? result.nans : result.infinities);
      continue;
    }
    result.least = result.finite == 0 ? value : std::min(result.least, value);
    result.most = result.finite == 0 ? value : std::max(result.most, value);
    const double step = value - result.mean;
    result.mean += step / static_cast<double>(++result.finite);
    squares += step * (value - result.mean);
  }
  if (result.finite > 0)
    result.deviation = std::sqrt(squares / static_cast<double>(result.finite));
  return result;
}

std::string statisticsText(const Statistics &statistics) {
  auto shown = [](double value) { return charsOf(value, std::chars_format::general, 6); };
  std::string text = statistics.finite == 0
                         ? "no finite values"
                         : "min " + shown(statistics.least) + ", max " + shown(statistics.most) +
                               ", mean " + shown(statistics.mean) + ", deviation " +
                               shown(statistics.deviation);
  if (statistics.nans > 0)
    text += ", " + std::to_string(statistics.nans) + " NaN";
  if (statistics.infinities > 0)
    text += ", " + std::to_string(statistics.infinities) + " infinite";
  return text;
}

std::string Difference::text() const {
  return "is " + got + (index.empty() ? "" : " at " + index) + ", and should be " + expected +
         (total > 1
              ? " (" + std::to_string(wrong) + " of " + std::to_string(total) + " elements differ)"
              : "");
}

std::optional<Difference> differs(const ArrayType &type, const char *got, const char *expected,
                                  Tolerance tolerance) {
  if (type.bytes() == 0 || std::memcmp(got, expected, type.bytes()) == 0)
    return std::nullopt;
  const ElementInfo &info = infoOf(type.element);
  Difference found{.total = elementCount(type.shape)};
  const double scale = meanMagnitude(type.element, expected, found.total * info.parts());
  auto agrees = [&](std::int64_t part) {
    const double is = readNumber(type.element, got, part);
    const double want = readNumber(type.element, expected, part);
    if (info.isInteger())
      return info.bytes == 8 ? load<std::int64_t>(got, part) == load<std::int64_t>(expected, part)
                             : is == want;
    if (!std::isfinite(want))
      return is == want || (std::isnan(want) && (tolerance.skipsNans || std::isnan(is)));
    return std::abs(is - want) <=
           tolerance.relative.value_or(info.tolerance) * (std::abs(want) + scale);
  };
  for (std::int64_t i = 0; i < found.total; ++i) {
    if ((agrees(i * info.parts()) && agrees((i + 1) * info.parts() - 1)) || found.wrong++ > 0)
      continue;
    found.index = indexText(type.shape, i);
    found.got = elementText(type.element, got, i);
    found.expected = elementText(type.element, expected, i);
  }
  return found.wrong > 0 ? std::optional(found) : std::nullopt;
}

} // namespace bufscope
