// A table of rows that were prepared off the main thread, which can be sorted and filtered.
#pragma once

#include <QAbstractTableModel>

#include <optional>
#include <vector>

namespace bufscope {

struct Cell {
  Cell() = default;
  Cell(QString text, std::optional<qint64> number = {}) : text(std::move(text)), number(number) {}
  Cell(std::string_view text)
      : text(QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()))) {}
  Cell(const std::string &text) : Cell(std::string_view(text)) {}
  /// Empty for a number that is not above 0.
  static Cell ordinal(int number) {
    return {number > 0 ? QString::number(number) : QString(), number};
  }

  QString text;
  /// If set, the cell sorts by this and is aligned to the right.
  std::optional<qint64> number;
};

struct Row {
  enum class Tone : std::uint8_t { Plain, Faint, Caution, Alarm };
  std::vector<Cell> cells;
  Tone tone = Tone::Plain;
};

class RowModel : public QAbstractTableModel {
  Q_OBJECT

public:
  explicit RowModel(QStringList titles, QObject *parent = nullptr);

  void setRows(std::vector<Row> rows);
  /// Keeps the rows in which each word of `text` is in some cell.
  void setFilter(const QString &text);
  /// The positions, in what `setRows` was given, of the rows shown.
  const std::vector<std::size_t> &shown() const { return order; }
  QModelIndex indexOf(std::size_t position) const;

  int rowCount(const QModelIndex &parent = {}) const override;
  int columnCount(const QModelIndex &parent = {}) const override;
  QVariant data(const QModelIndex &index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
  void sort(int column, Qt::SortOrder direction) override;

private:
  void arrange();

  QStringList titles;
  std::vector<Row> rows;
  std::vector<std::size_t> order;
  QStringList words;
  int sortColumn = -1;
  Qt::SortOrder sortDirection = Qt::AscendingOrder;
};

/// The colour for `Qt::ForegroundRole`.
QVariant toneColour(Row::Tone tone);

} // namespace bufscope
