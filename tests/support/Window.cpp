#include "tests/support/Window.h"

#include "core/session/Presets.h"
#include "views/code/CodeView.h"
#include "views/window/Banner.h"

#include <QSettings>
#include <QTextBrowser>

namespace bufscope::test {
namespace {

std::vector<Preset> withFreshSettings() {
  QSettings().clear();
  return must(loadPresets());
}

QAbstractItemView &listIn(const QWidget &panel) {
  for (auto *view : panel.findChildren<QAbstractItemView *>())
    if (!view->accessibleName().isEmpty())
      return *view;
  qFatal("the panel has no list");
}

void visitRows(const QAbstractItemModel &model, const QModelIndex &parent,
               const std::function<void(const QModelIndex &, const QString &)> &visit) {
  for (int row = 0; row < model.rowCount(parent); ++row) {
    QStringList cells;
    for (int column = 0; model.index(row, column, parent).isValid(); ++column)
      cells << model.index(row, column, parent).data().toString();
    visit(model.index(row, 0, parent), cells.join(' ').simplified());
    visitRows(model, model.index(row, 0, parent), visit);
  }
}

} // namespace

bool waitUntil(const std::function<bool()> &holds, std::chrono::minutes patience) {
  const QDeadlineTimer deadline(patience);
  QTimer waker;
  waker.start(1);
  while (!holds() && !deadline.hasExpired())
    QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
  return holds();
}

Window::Window(QSize size) : MainWindow(withFreshSettings()) {
  resize(size);
  show();
  if (!QTest::qWaitForWindowActive(this))
    qFatal("the window did not become active");
}

void Window::open(const QString &path, const RunOptions &options) {
  document().open(path, options);
  settle();
}

bool Window::hasRefreshDue() const {
  return std::ranges::any_of(findChildren<QTimer *>("refresh"), [](const QTimer *timer) {
    return timer->isSingleShot() && timer->isActive();
  });
}

void Window::settle(std::chrono::minutes patience) {
  // One answer leads to the next question only after a turn of the event loop.
  int quietTurns = 0;
  if (!waitUntil(
          [&] {
            const bool isBusy = session().isBusy() ||
                                QThreadPool::globalInstance()->activeThreadCount() > 0 ||
                                hasRefreshDue();
            quietTurns = isBusy ? 0 : quietTurns + 1;
            return quietTurns > 8;
          },
          patience))
    qFatal("the window did not come to rest");
}

void Window::press(const QString &keys) {
  // With no window manager, nothing hands the keyboard back after a popup or a dialog.
  activateWindow();
  waitUntil([&] { return isActiveWindow(); });
  QTest::keySequence(focusWidget() ? focusWidget() : this, QKeySequence(keys));
  settle();
}

void Window::clickRow(QWidget &panel, const QString &text) {
  QAbstractItemView &list = listIn(panel);
  QModelIndex found;
  visitRows(*list.model(), {}, [&](const QModelIndex &index, const QString &row) {
    found = !found.isValid() && row.contains(text) ? index : found;
  });
  if (!found.isValid())
    qFatal("no row has '%s' in:\n%s", qPrintable(text), qPrintable(rowsOf(panel) + bannerText()));
  list.scrollTo(found);
  QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, list.visualRect(found).center());
  settle();
}

void Window::clickText(CodeView &view, const QString &text, int skip) {
  for (int row = 0; row < view.rowCount(); ++row)
    for (qsizetype at = view.textAt(row).indexOf(text); at >= 0;
         at = view.textAt(row).indexOf(text, at + 1))
      if (skip-- == 0) {
        const TextPoint point{row, static_cast<int>(at) + 1};
        view.reveal(point);
        QTest::mouseClick(view.viewport(), Qt::LeftButton, {}, view.pixelOf(point));
        settle();
        return;
      }
  qFatal("the text has no '%s'", qPrintable(text));
}

void Window::clickLink(QWidget &panel, const QString &text) {
  auto *page = panel.findChild<QTextBrowser *>();
  QTextCursor at = page->document()->find(text);
  while (!at.isNull() && !at.charFormat().isAnchor())
    at = page->document()->find(text, at);
  if (at.isNull())
    qFatal("there is no link '%s' in: %s", qPrintable(text), qPrintable(page->toPlainText()));
  at.setPosition(at.selectionStart() + 1);
  QTest::mouseClick(page->viewport(), Qt::LeftButton, {}, page->cursorRect(at).center());
  settle();
}

void Window::answerFileDialog(const QString &path) {
  QVERIFY(waitUntil([] { return qobject_cast<QFileDialog *>(QApplication::activeModalWidget()); }));
  auto *name = QApplication::activeModalWidget()->findChild<QLineEdit *>("fileNameEdit");
  name->setText(path);
  QTest::keyClick(name, Qt::Key_Return);
  settle();
}

std::string Window::selectedLabel() {
  const OpId op = selection().position().op;
  return op && selection().listing() ? selection().listing()->ops[op].label : "";
}

std::string Window::selectedPass() {
  return session().run().steps[selection().position().step].pass;
}

QString Window::bannerText() const { return findChild<Banner *>()->text(); }

QString rowsOf(const QWidget &panel) {
  QString text;
  visitRows(*listIn(panel).model(), {},
            [&](const QModelIndex &, const QString &row) { text += row + "\n"; });
  return text;
}

QString detailsOf(const QWidget &panel) { return panel.findChild<QTextBrowser *>()->toPlainText(); }

} // namespace bufscope::test
