#include "views/common/RowModel.h"

#include "core/graph/Colours.h"
#include "core/session/Large.h"
#include "views/common/Widgets.h"

#include <QGuiApplication>

namespace bufscope {

QVariant toneColour(Row::Tone tone) {
  const Colours colours(QGuiApplication::palette());
  switch (tone) {
  case Row::Tone::Faint:
    return colours.faint;
  case Row::Tone::Caution:
    return colours.caution;
  case Row::Tone::Alarm:
    return colours.alarm;
  case Row::Tone::Plain:
    break;
  }
  return {};
}

RowModel::RowModel(QStringList titles, QObject *parent)
    : QAbstractTableModel(parent), titles(std::move(titles)) {}

void RowModel::setRows(std::vector<Row> given) {
  beginResetModel();
  makeLarge<std::vector<Row>>(std::exchange(rows, std::move(given))).reset();
  arrange();
  endResetModel();
}

void RowModel::setFilter(const QString &text) {
  beginResetModel();
  words = text.split(' ', Qt::SkipEmptyParts);
  arrange();
  endResetModel();
}

void RowModel::sort(int column, Qt::SortOrder direction) {
  beginResetModel();
  sortColumn = column;
  sortDirection = direction;
  arrange();
  endResetModel();
}

void RowModel::arrange() {
  order.clear();
  for (std::size_t position = 0; position < rows.size(); ++position)
    if (std::ranges::all_of(words, [&](const QString &word) {
          return std::ranges::any_of(rows[position].cells, [&](const Cell &cell) {
            return cell.text.contains(word, Qt::CaseInsensitive);
          });
        }))
      order.push_back(position);
  if (sortColumn < 0 || sortColumn >= titles.size())
    return;
  std::ranges::stable_sort(order, [&](std::size_t left, std::size_t right) {
    const Cell &first = rows[sortDirection == Qt::AscendingOrder ? left : right].cells[sortColumn];
    const Cell &second = rows[sortDirection == Qt::AscendingOrder ? right : left].cells[sortColumn];
    return first.number || second.number ? first.number < second.number : first.text < second.text;
  });
}

QModelIndex RowModel::indexOf(std::size_t position) const {
  const auto found = std::ranges::find(order, position);
  return found == order.end() ? QModelIndex() : index(static_cast<int>(found - order.begin()), 0);
}

int RowModel::rowCount(const QModelIndex &parent) const {
  return parent.isValid() ? 0 : static_cast<int>(order.size());
}

int RowModel::columnCount(const QModelIndex &parent) const {
  return parent.isValid() ? 0 : static_cast<int>(titles.size());
}

QVariant RowModel::data(const QModelIndex &index, int role) const {
  if (!index.isValid())
    return {};
  const Row &row = rows[order[index.row()]];
  const Cell &cell = row.cells[index.column()];
  switch (role) {
  case Qt::DisplayRole:
    return cell.text;
  case Qt::ToolTipRole:
    return plainTip(cell.text);
  case Qt::TextAlignmentRole:
    return static_cast<int>((cell.number ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter);
  case Qt::ForegroundRole:
    return toneColour(row.tone);
  default:
    return {};
  }
}

QVariant RowModel::headerData(int section, Qt::Orientation orientation, int role) const {
  return orientation == Qt::Horizontal && role == Qt::DisplayRole ? titles.value(section)
                                                                  : QVariant();
}

} // namespace bufscope
