// The numbers of a slice as a table, each tinted by its place between the least and the most.
#pragma once

#include "core/execute/Slice.h"

#include <QAbstractTableModel>
#include <QImage>

namespace bufscope {

/// Takes time in proportion to the slice, so it is made off the main thread.
struct TintedSlice {
  explicit TintedSlice(Slice given);
  /// Translucent, so that text on it stays readable in any theme.
  QColor tint(std::int64_t row, std::int64_t column) const;

  Slice slice;
  Statistics statistics;
  /// Sampled, if the slice is large.
  QImage picture;
};

class SliceModel : public QAbstractTableModel {
public:
  using QAbstractTableModel::QAbstractTableModel;

  void setSlice(std::optional<TintedSlice> given);
  int rowCount(const QModelIndex &parent = {}) const override;
  int columnCount(const QModelIndex &parent = {}) const override;
  QVariant data(const QModelIndex &index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
  std::optional<TintedSlice> shown;
};

} // namespace bufscope
