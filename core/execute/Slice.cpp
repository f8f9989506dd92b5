#include "core/execute/Slice.h"

#include "core/explain/Words.h"
#include "core/runtime/Device.h"

#include <QRegularExpression>

#include <cmath>

namespace bufscope {

Result<Slice> Slice::of(const Array &whole, const QString &text) {
  const Shape &shape = whole.type.shape;
  const QStringList picks =
      QString(text).remove(QRegularExpression(R"([\s\[\]])")).split(',', Qt::SkipEmptyParts);
  if (picks.size() > std::ssize(shape))
    return Error{"the slice has " + counted(picks.size(), "index", "indices") + ", too many for " +
                 whole.type.text()};
  Slice slice;
  Strided layout = Strided().filledIn(shape);
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    const QString pick = picks.value(static_cast<qsizetype>(axis), ":");
    const auto match = QRegularExpression(R"(^(-?\d{1,18})?(:(-?\d{1,18})?)?$)").match(pick);
    auto bound = [&](int group, std::int64_t usual) {
      const std::int64_t number =
          match.captured(group).isEmpty() ? usual : match.captured(group).toLongLong();
      return number < 0 ? number + shape[axis] : number;
    };
    const bool isRange = pick.contains(':');
    const std::int64_t first = bound(1, 0);
    const std::int64_t end = isRange ? std::min(bound(3, shape[axis]), shape[axis]) : first + 1;
    if (!match.hasMatch() || first < 0 || first > end || end > shape[axis])
      return Error{"'" + pick.toStdString() + "' is not an index or a range in dimension " +
                   std::to_string(axis) + " of " + whole.type.text()};
    slice.firsts.push_back(first);
    slice.across = isRange ? axis : slice.across;
    layout.offset += first * layout.strides[axis];
    layout.sizes[axis] = end - first;
  }
  slice.part = Device().gather(addressOf(whole.data.data()), layout, whole.type.element);
  return slice;
}

std::string Slice::text(std::int64_t row, std::int64_t column) const {
  return elementText(part.type.element, part.data.data(), row * columns() + column);
}

double Slice::number(std::int64_t row, std::int64_t column) const {
  const std::int64_t index = row * columns() + column;
  auto read = [&](std::int64_t at) { return readNumber(part.type.element, part.data.data(), at); };
  return infoOf(part.type.element).parts() == 1 ? read(index)
                                                : std::hypot(read(2 * index), read(2 * index + 1));
}

std::string Slice::rowTitle(std::int64_t row) const {
  std::string title;
  for (std::size_t axis = firsts.size(); axis-- > 0;) {
    const std::int64_t size = axis == across ? 1 : part.type.shape[axis];
    title.insert(0, (axis == across ? ":" : std::to_string(firsts[axis] + row % size)) +
                        (title.empty() ? "" : ", "));
    row /= size;
  }
  return "[" + title + "]";
}

std::string Slice::columnTitle(std::int64_t column) const {
  return firsts.empty() ? "" : std::to_string(firsts[across] + column);
}

} // namespace bufscope
