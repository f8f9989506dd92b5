#include "views/window/CommandPalette.h"

#include "core/explain/Words.h"
#include "views/common/Widgets.h"

#include <QApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QMainWindow>
#include <QMenuBar>
#include <QPointer>
#include <QTreeView>

namespace bufscope {
namespace {

QString withoutMnemonic(QString text) {
  static const QRegularExpression mnemonic("&(.)");
  return text.replace(mnemonic, "\\1");
}

} // namespace

CommandPalette::CommandPalette(QMainWindow &window, Session &session, Selection &selection)
    : QDialog(&window), input(new QLineEdit), list(new QTreeView),
      model(new RowModel({tr("Command"), tr("Keys")}, this)) {
  setWindowTitle(tr("Commands"));
  setAttribute(Qt::WA_DeleteOnClose);
  std::vector<Row> rows;
  for (QAction *title : window.menuBar()->actions())
    addMenu(title->menu(), withoutMnemonic(title->text()), rows);
  for (const Step &step : session.run().steps)
    if (step.function.empty()) {
      rows.push_back({{tr("Go to %1").arg(QString::fromStdString(stepText(step))), QString()}});
      acts.emplace_back([&session, &selection, id = step.id] {
        if (session.run().steps.contains(id))
          selection.goToStep(id);
      });
    }
  model->setRows(std::move(rows));

  input->setPlaceholderText(tr("Type a command, a panel, an example or a pass"));
  input->setAccessibleName(tr("Command"));
  input->installEventFilter(this);
  list->setAccessibleName(tr("Commands"));
  list->setModel(model);
  list->setFocusPolicy(Qt::NoFocus);
  list->setHeaderHidden(true);
  list->setRootIsDecorated(false);
  list->setUniformRowHeights(true);
  list->header()->setStretchLastSection(false);
  list->header()->setSectionResizeMode(0, QHeaderView::Stretch);
  list->setColumnWidth(1, fontMetrics().horizontalAdvance("Ctrl+Shift+F12  "));
  list->setCurrentIndex(model->index(0, 0));
  column({bar({input}), list}, this);
  resize(fontMetrics().averageCharWidth() * 110, fontMetrics().height() * 24);

  connect(input, &QLineEdit::textChanged, this, [this](const QString &text) {
    model->setFilter(text);
    list->setCurrentIndex(model->index(0, 0));
  });
  connect(input, &QLineEdit::returnPressed, this, [this] { choose(list->currentIndex()); });
  connect(list, &QTreeView::clicked, this, &CommandPalette::choose);
}

void CommandPalette::addMenu(QMenu *menu, const QString &path, std::vector<Row> &rows) {
  // Some menus are filled only then.
  Q_EMIT menu->aboutToShow();
  for (QAction *action : menu->actions()) {
    const QString name = path + " › " + withoutMnemonic(action->text());
    if (action->isSeparator() || !action->isEnabled())
      continue;
    if (action->menu()) {
      addMenu(action->menu(), name, rows);
      continue;
    }
    rows.push_back({{name, action->shortcut().toString(QKeySequence::NativeText)}});
    acts.emplace_back([action = QPointer(action)] {
      if (action && action->isEnabled())
        action->trigger();
    });
  }
}

void CommandPalette::choose(const QModelIndex &index) {
  if (!index.isValid())
    return;
  accept();

  parentWidget()->activateWindow();
  acts.at(model->shown().at(index.row()))();
}

bool CommandPalette::eventFilter(QObject *watched, QEvent *event) {
  const bool movesInList =
      event->type() == QEvent::KeyPress &&
      QList<int>{Qt::Key_Up, Qt::Key_Down, Qt::Key_PageUp, Qt::Key_PageDown}.contains(
          static_cast<QKeyEvent *>(event)->key());
  if (!movesInList)
    return QDialog::eventFilter(watched, event);
  QApplication::sendEvent(list, event);
  return true;
}

} // namespace bufscope
