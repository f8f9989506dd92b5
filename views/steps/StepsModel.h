// The steps of a run as a tree, without those that changed nothing unless they are asked for.
#pragma once

#include "core/model/Run.h"

#include <QAbstractItemModel>

namespace bufscope {

class StepsModel : public QAbstractItemModel {
  Q_OBJECT

public:
  enum Column : std::uint8_t { Pass, Allocs, Copies, Copied, Allocated, Ops, Time, ColumnCount };
  using QAbstractItemModel::QAbstractItemModel;

  /// `kept` is shown even if it changed nothing.
  void setSteps(const Steps &steps, bool showUnchanged, StepId kept = {});
  int hiddenPasses() const { return hidden; }
  static StepId stepAt(const QModelIndex &index) {
    return index.isValid() ? StepId(index.internalId()) : StepId();
  }
  QModelIndex indexOf(StepId step) const;

  QModelIndex index(int row, int column, const QModelIndex &parent = {}) const override;
  QModelIndex parent(const QModelIndex &child) const override;
  int rowCount(const QModelIndex &parent = {}) const override;
  int columnCount(const QModelIndex & /*parent*/ = {}) const override { return ColumnCount; }
  QVariant data(const QModelIndex &index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
  struct Entry {
    /// -1 if hidden.
    int row = -1;
    std::vector<StepId> children;
  };
  const std::vector<StepId> &childrenOf(StepId step) const {
    return step ? entries[step].children : roots;
  }

  Steps steps;
  Table<StepId, Entry> entries;
  std::vector<StepId> roots;
  int hidden = 0;
};

/// Whether a step is worth a stop when stepping: it changed something, decided, or went wrong.
bool isNotable(const Step &step);

} // namespace bufscope
