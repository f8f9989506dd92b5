// Comparing, reducing and the report, through the window.
#include "tests/compare/Editing.h"
#include "tests/support/Programs.h"
#include "tests/support/Window.h"
#include "views/compare/ComparePanel.h"
#include "views/compare/OverlayCanvas.h"
#include "views/compare/ReduceDialog.h"
#include "views/findings/FindingsPanel.h"

#include <QtWidgets>

using namespace bufscope;
using namespace bufscope::test;

class CompareViewsTest : public QObject {
  Q_OBJECT

  QTemporaryDir folder;
  const QStringList names = {"%a", "%b", "%c"};

  static QPushButton *button(const QWidget &parent, const QString &text) {
    for (auto *found : parent.findChildren<QPushButton *>())
      if (found->text().remove('&') == text && found->isVisible())
        return found;
    qFatal("there is no button %s", qPrintable(text));
  }
  static void click(const QWidget &parent, const QString &text) {
    QTest::mouseClick(button(parent, text), Qt::LeftButton);
  }
  static QString textOf(const QWidget &parent) {
    QString text;
    for (const auto *browser : parent.findChildren<QTextBrowser *>())
      text += browser->toPlainText() + "\n";
    for (const auto *label : parent.findChildren<QLabel *>())
      text += label->isVisible() ? label->text() + "\n" : "";
    return text.replace(QChar::Nbsp, ' ');
  }

private Q_SLOTS:
  void followsEditsAgainstAPinnedRun() {
    Window window;
    const QString path = put(folder, "edited.mlir", accumulations(names, {"%b"}));
    window.open(path);
    window.press("Ctrl+D");
    auto &panel = *window.panels().get<ComparePanel>();
    QVERIFY(panel.isVisible());
    VERIFY_HAS(textOf(panel), "The IR is the same after every step");
    put(folder, "edited.mlir", accumulations(names));
    window.press("F5");
    VERIFY_HAS(rowsOf(panel), "copy appeared +32 B %b 9 not-writable");
    VERIFY_HAS(textOf(panel), "copies 2 → 3");
    QVERIFY(panel.canvas().overlay()->before.curve.bytes !=
            panel.canvas().overlay()->after.curve.bytes);
    window.clickRow(panel, "copy appeared");
    QCOMPARE(window.selection().listing()->ops[window.selection().position().op].name,
             "memref.copy");
    window.selection().goToStep(StepId(0));
    QTest::mouseClick(&panel.canvas(), Qt::LeftButton);
    window.settle();
    QCOMPARE(window.selection().listing()->ops[window.selection().position().op].pos.line, 9);

    const QString saved = folder.filePath("pinned é.json");
    click(panel, "Save…");
    window.answerFileDialog(saved);
    VERIFY_HAS(cli({"check", path, "--baseline", saved}).out, "1 copy is new");
  }

  void comparesWithFilesAndPipelines() {
    Window window;
    window.open(put(folder, "now.mlir", accumulations(names, {"%b"})));
    auto &panel = *window.panels().get<ComparePanel>();
    window.press("Ctrl+Shift+D");
    window.answerFileDialog(put(folder, "then.mlir", accumulations(names)));
    window.clickRow(panel, "copy went");
    QCOMPARE(window.selectedLabel(), "%b");

    panel.askForFile();
    window.answerFileDialog(put(folder, "broken.mlir", "func.func @f( {"));
    VERIFY_HAS(textOf(panel), "broken.mlir:1:");
    VERIFY_HAS(rowsOf(panel), "copy went");

    window.findChild<QAction *>("With another pipeline…")->trigger();
    auto *dialog = window.findChild<QInputDialog *>();
    dialog->setTextValue("one-shot-bufferize{bufferize-function-boundaries},\nno-such-pass");
    click(*dialog, "OK");
    window.settle();
    VERIFY_HAS(textOf(panel), "no-such-pass");

    QMenu *menu = button(panel, "Compare with")->menu();
    for (QAction *action : menu->actions())
      if (action->text() == "Preset bufferize")
        action->trigger();
    window.settle();
    VERIFY_HAS(textOf(panel), "Baseline: bufferize on now.mlir");
    VERIFY_HAS(textOf(panel), "ownership-based-buffer-deallocation");
  }

  void aSlowBaselineCanBeCancelledOrLeft() {
    const QString slow = put(folder, "slow.mlir", insertChain(400));
    Window window;
    window.open(casePath("cse-shared-accumulator"));
    auto &panel = window.bringUp<ComparePanel>();
    auto start = [&] {
      panel.askForFile();
      auto *dialog = panel.findChildren<QFileDialog *>().back();
      dialog->findChild<QLineEdit *>("fileNameEdit")->setText(slow);
      QTest::keyClick(dialog->findChild<QLineEdit *>("fileNameEdit"), Qt::Key_Return);
      return waitUntil([&] { return textOf(panel).contains("Making the baseline"); });
    };
    QVERIFY(start());
    click(panel, "Cancel");
    window.settle();
    VERIFY_HAS(textOf(panel), "No baseline");
    QVERIFY(start());
  }

  void reducesTheSelectedFinding() {
    // The window before this one was closed while it waited for a run.
    QVERIFY(waitUntil([] { return QThreadPool::globalInstance()->activeThreadCount() == 0; }));
    Window window;
    window.open(put(folder, "whole.mlir", accumulations(names)));
    auto &findings = window.bringUp<FindingsPanel>();
    window.clickRow(findings, "not-writable");
    window.clickLink(findings, "Next with this cause");
    window.clickLink(findings, "Reduce to a small module");
    const QPointer dialog = window.findChild<ReduceDialog *>();
    VERIFY_HAS(textOf(*dialog), "ops became");
    click(*dialog, "Copy");
    const QString text = QApplication::clipboard()->text();
    VERIFY_HAS(text, "return %b");
    QCOMPARE(text.count("linalg.generic"), 1);
    click(*dialog, "Save…");
    window.answerFileDialog(folder.filePath("small.mlir"));
    QCOMPARE(readAll(folder.filePath("small.mlir")), text.toUtf8());
    click(*dialog, "Close");
    QVERIFY(waitUntil([&] { return dialog.isNull(); }));

    window.findChild<QAction *>("Reduce the selected finding…")->trigger();
    click(*window.findChild<ReduceDialog *>(), "Cancel");
    window.settle();
    QVERIFY(!window.findChild<ReduceDialog *>());
  }

  void exportsAReport() {
    Window window;
    window.open(casePath("cse-shared-accumulator"));
    window.findChild<QAction *>("Export HTML report…")->trigger();
    window.answerFileDialog(folder.filePath("report.html"));
    VERIFY_HAS(readAll(folder.filePath("report.html")), "<code>read-after-write</code>");
  }
};

QTEST_MAIN(CompareViewsTest)
#include "CompareViewsTest.moc"
