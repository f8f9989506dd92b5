// Finds any action of the menus, or any step, by a few typed words.
#pragma once

#include "views/Selection.h"
#include "views/common/RowModel.h"

#include <QDialog>

class QLineEdit;
class QMainWindow;
class QMenu;
class QTreeView;

namespace bufscope {

/// It deletes itself when closed.
class CommandPalette : public QDialog {
  Q_OBJECT

public:
  CommandPalette(QMainWindow &window, Session &session, Selection &selection);

protected:
  bool eventFilter(QObject *watched, QEvent *event) override;

private:
  void addMenu(QMenu *menu, const QString &path, std::vector<Row> &rows);
  void choose(const QModelIndex &index);

  QLineEdit *input;
  QTreeView *list;
  RowModel *model;
  /// One for each row.
  std::vector<std::function<void()>> acts;
};

} // namespace bufscope
