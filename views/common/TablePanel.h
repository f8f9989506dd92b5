// A panel with a filter, a sortable table, and details on the current row.
#pragma once

#include "views/common/Panel.h"
#include "views/common/ProseView.h"
#include "views/common/RowModel.h"

class QLabel;
class QLineEdit;
class QTableView;

namespace bufscope {

class TablePanel : public Panel {
  Q_OBJECT

public:
  TablePanel(Session &session, Selection &selection, const QString &name, const QStringList &titles,
             Qt::Orientation split = Qt::Vertical);

  void startFind() override;
  bool canFind() const override { return true; }

protected:
  /// Rows are known by their position in what `setRows` was given.
  /// The user chose the row, so the selection should move there.
  virtual void choose(std::size_t row) = 0;
  /// Adds to `details()`.
  virtual void describeRow(std::size_t row) = 0;
  /// The line under the table, for the rows that the filter lets through.
  virtual QString summarize(const std::vector<std::size_t> &rows) const = 0;
  /// For a double click. The default is as a click.
  virtual void open(std::size_t row) { choose(row); }

  void setRows(std::vector<Row> rows);
  /// Empties the table, and says why.
  void showMessage(const QString &message);
  /// Makes the row current without choosing it.
  void follow(std::size_t row);
  void chooseFirstRow();
  ProseView &details() const { return *prose; }
  void reset() override { showMessage({}); }

private:
  void showDetails(std::size_t row);
  void showSummary();
  std::size_t rowAt(const QModelIndex &index) const { return model->shown()[index.row()]; }

  RowModel *model;
  QTableView *table;
  QLineEdit *filter;
  QLabel *summary;
  ProseView *prose;
  bool hasRows = false;
  bool isFollowing = false;
};

} // namespace bufscope
