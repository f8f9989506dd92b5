#include "views/run/SliceModel.h"

#include <cmath>

namespace bufscope {
namespace {

/// A header keeps a record for each of its sections. The slice box reaches the rest.
constexpr std::int64_t mostSections = 1'000'000;
constexpr std::int64_t mostPixels = 512;

int atMost(std::int64_t count, std::int64_t most) {
  return static_cast<int>(std::min(count, most));
}

} // namespace

TintedSlice::TintedSlice(Slice given)
    : slice(std::move(given)), statistics(statisticsOf(slice.array())),
      picture(atMost(slice.columns(), mostPixels), atMost(slice.rows(), mostPixels),
              QImage::Format_ARGB32) {
  for (int y = 0; y < picture.height(); ++y)
    for (int x = 0; x < picture.width(); ++x)
      picture.setPixelColor(
          x, y, tint(y * slice.rows() / picture.height(), x * slice.columns() / picture.width()));
}

QColor TintedSlice::tint(std::int64_t row, std::int64_t column) const {
  const double number = slice.number(row, column);
  if (!std::isfinite(number))
    return {200, 0, 200, 150};
  const double range = statistics.most - statistics.least;
  const double heat =
      range > 0 ? std::clamp(2 * (number - statistics.least) / range - 1, -1.0, 1.0) : 0;
  const int strength = static_cast<int>(std::abs(heat) * 150);
  return heat < 0 ? QColor(40, 120, 230, strength) : QColor(240, 110, 20, strength);
}

void SliceModel::setSlice(std::optional<TintedSlice> given) {
  beginResetModel();
  shown = std::move(given);
  endResetModel();
}

int SliceModel::rowCount(const QModelIndex &parent) const {
  return shown && !parent.isValid() ? atMost(shown->slice.rows(), mostSections) : 0;
}

int SliceModel::columnCount(const QModelIndex &parent) const {
  return shown && !parent.isValid() ? atMost(shown->slice.columns(), mostSections) : 0;
}

QVariant SliceModel::data(const QModelIndex &index, int role) const {
  if (!index.isValid())
    return {};
  if (role == Qt::DisplayRole)
    return QString::fromStdString(shown->slice.text(index.row(), index.column()));
  if (role == Qt::BackgroundRole)
    return shown->tint(index.row(), index.column());
  return role == Qt::TextAlignmentRole ? QVariant(Qt::AlignRight | Qt::AlignVCenter) : QVariant();
}

QVariant SliceModel::headerData(int section, Qt::Orientation orientation, int role) const {
  if (role != Qt::DisplayRole || section < 0 ||
      section >= (orientation == Qt::Horizontal ? columnCount() : rowCount()))
    return {};
  return QString::fromStdString(orientation == Qt::Horizontal ? shown->slice.columnTitle(section)
                                                              : shown->slice.rowTitle(section));
}

} // namespace bufscope
