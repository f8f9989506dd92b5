#include "core/execute/Inputs.h"

#include "core/execute/Npy.h"
#include "core/explain/Words.h"

#include <QRegularExpression>
#include <QtConcurrentMap>

#include <cmath>
#include <cstring>
#include <numeric>

namespace bufscope {
namespace {

/// Without data it is random. Data shorter than the array is repeated.
using Wanted = Array;

Result<std::string> parseNumber(const QString &text, Element element) {
  const ElementInfo &info = infoOf(element);
  std::string bytes(info.bytes / info.parts(), '\0');
  bool isValid = false;
  if (!info.isInteger()) {
    writeNumber(element, bytes.data(), 0, text.toDouble(&isValid));
  } else {
    const bool isNegative = text.startsWith('-');
    const quint64 magnitude = text.mid(isNegative ? 1 : 0).toULongLong(&isValid);
    const quint64 most = element == Element::I1 ? 1 : ~quint64{0} >> (64 - 8 * info.bytes);
    isValid = isValid && magnitude <= (isNegative ? most / 2 + 1 : most);
    const quint64 value = (isNegative ? 0 - magnitude : magnitude) & most;
    std::memcpy(bytes.data(), &value, bytes.size());
  }
  if (!isValid)
    return Error{"'" + text.toStdString() + "' is not a value of type " + std::string(info.name)};
  return bytes;
}

Result<Wanted> parseLiteral(const QString &text, const ArrayType &expected) {
  static const QRegularExpression typed(
      R"(^((?:\d{1,12}x)*)((?:[su]?i|b?f)\d+|index|complex<f\d+>)(?:=(.*))?$)",
      QRegularExpression::DotMatchesEverythingOption);
  Wanted wanted{expected, {}};
  QString values = text;
  if (const auto match = typed.match(text); match.hasMatch()) {
    const std::optional<Element> element = elementNamed(match.captured(2).toStdString());
    if (!element)
      return Error{"there is no element type " + match.captured(2).toStdString()};
    wanted.type = {*element, {}};
    for (const QString &size : match.captured(1).split('x', Qt::SkipEmptyParts))
      wanted.type.shape.push_back(size.toLongLong());
    if (!text.contains('='))
      return wanted;
    values = match.captured(3);
  }
  const QStringList numbers =
      values.split(QRegularExpression(R"([\s,\[\]()]+)"), Qt::SkipEmptyParts);
  for (const QString &number : numbers) {
    BUFSCOPE_TRY(bytes, parseNumber(number, wanted.type.element));
    wanted.data += bytes;
  }
  const int parts = infoOf(wanted.type.element).parts();
  if (numbers.size() == 1)
    wanted.data.resize(infoOf(wanted.type.element).bytes);
  else if (numbers.empty() || std::ssize(wanted.data) != wanted.type.bytes())
    return Error{"it has " + counted(numbers.size(), "number", "numbers") + ", and " +
                 wanted.type.text() + " takes 1 or " +
                 std::to_string(elementCount(wanted.type.shape) * parts)};
  return wanted;
}

Result<Wanted> parse(const QString &text, const Parameter &parameter) {
  ArrayType usual = parameter.type;
  std::ranges::replace(usual.shape, dynamic, defaultDynamicSize);
  if (parameter.kind == Parameter::Kind::Unranked)
    usual.shape = {defaultDynamicSize};
  if (text.isEmpty() || text == "random")
    return Wanted{usual, {}};
  if (!text.startsWith('@') && !text.endsWith(".npy"))
    return parseLiteral(text, usual);
  BUFSCOPE_TRY(file, Mapping::of(text.mid(text.startsWith('@') ? 1 : 0).toStdString()));
  BUFSCOPE_TRY(array, fromNpy(file.bytes()));
  const bool narrows = usual.element == Element::BF16 && array.type.element == Element::F32;
  return narrows ? converted(array, Element::BF16) : std::move(array);
}

bool fits(const ArrayType &given, const Parameter &parameter) {
  ArrayType expected = parameter.type;
  if (parameter.kind == Parameter::Kind::Unranked)
    expected.shape = given.shape;
  for (std::size_t axis = 0; axis < std::min(expected.shape.size(), given.shape.size()); ++axis)
    if (expected.shape[axis] == dynamic)
      expected.shape[axis] = given.shape[axis];
  return given.holdsSameAs(expected);
}

/// The same on every machine, and fast enough for gigabytes of weights.
std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
  return bits ^ (bits >> 31U);
}

/// Matrices shrink with their size, so that sums over them stay near 1. Vectors are positive,
/// since many are variances or scales.
void fillRandomly(char *to, const ArrayType &type, std::uint64_t seed) {
  const ElementInfo &info = infoOf(type.element);
  const bool isMatrix = type.shape.size() > 1;
  const double scale =
      isMatrix ? 1 / std::sqrt(static_cast<double>(std::ranges::max(type.shape))) : 1;
  for (std::int64_t i = 0, count = elementCount(type.shape) * info.parts(); i < count; ++i) {
    seed += 0x9e3779b97f4a7c15U;
    const double unit =
        static_cast<double>(static_cast<std::int64_t>(scramble(seed) >> 11U)) * 0x1p-53;
    writeNumber(type.element, to, i,
                info.isInteger() ? std::round(unit)
                : isMatrix       ? (2 * unit - 1) * scale
                                 : unit);
  }
}

} // namespace

Result<Inputs> makeInputs(const Signature &entry, const std::vector<std::string> &names,
                          std::size_t firstOutParameter, const InputRequest &request,
                          std::int64_t mostBytes) {
  if (std::cmp_greater(request.texts.size(), firstOutParameter))
    return Error{"@" + entry.name + " takes " +
                 counted(static_cast<std::int64_t>(firstOutParameter), "argument", "arguments") +
                 ", and " + counted(request.texts.size(), "input was", "inputs were") + " given"};
  std::vector<Wanted> wanted;
  std::vector<Stored> arrays;
  std::int64_t size = 0;
  for (const Parameter &parameter : entry.arguments) {
    const std::size_t position = wanted.size();
    const QString text = request.texts.value(static_cast<qsizetype>(position)).trimmed();
    const std::string which = "input " + std::to_string(position) +
                              (position < names.size() ? " (" + names[position] + ")" : "");
    Result<Wanted> array = parse(text, parameter);
    if (!array)
      return Error{which + ", '" + text.left(60).toStdString() + "', should be " +
                   parameter.type.text() + ": " + array.error().message};
    if (!fits(array->type, parameter))
      return Error{which + " should be " + parameter.type.text() + ", and is " +
                   array->type.text()};
    const double bytes = std::accumulate(array->type.shape.begin(), array->type.shape.end(),
                                         static_cast<double>(infoOf(array->type.element).bytes),
                                         std::multiplies<double>());
    if (bytes > static_cast<double>(mostBytes - size))
      return Error{"with " + which + ", the inputs pass the memory limit of " +
                   sizeText(mostBytes)};
    arrays.push_back({array->type, size});
    // A gap keeps the end of one input from being the start of the next.
    size += (array->type.bytes() / 64 + 2) * 64;
    wanted.push_back(std::move(*array));
  }

  BUFSCOPE_TRY(file, MemoryFile::ofSize(size));
  BUFSCOPE_TRY(memory, Mapping::of(file.path(), Mapping::Writes::Shared));
  std::vector<std::size_t> positions(firstOutParameter);
  std::iota(positions.begin(), positions.end(), 0);
  QThreadPool cores;
  QtConcurrent::blockingMap(&cores, positions, [&](std::size_t position) {
    const auto &[type, data] = wanted[position];
    char *to = memory.data.get() + arrays[position].offset;
    if (data.empty())
      return fillRandomly(to, type, scramble(scramble(request.seed) + position));
    for (const char *end = to + type.bytes(); to < end;)
      to += data.copy(to, data.size());
  });
  return Inputs{file, arrays};
}

} // namespace bufscope
