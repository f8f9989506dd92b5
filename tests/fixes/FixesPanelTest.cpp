// The Fixes panel and the editor, driven by clicks and keys.
#include "tests/support/Programs.h"
#include "tests/support/Window.h"

#include "views/code/SourcePanel.h"
#include "views/findings/FindingsPanel.h"
#include "views/fixes/FixesPanel.h"
#include "views/window/Banner.h"

#include <QtWidgets>

using namespace bufscope;
using namespace bufscope::test;

namespace {

QAbstractButton &button(QWidget &parent, const QString &text) {
  for (auto *found : parent.findChildren<QAbstractButton *>())
    if (found->text().remove('&') == text)
      return *found;
  qFatal("there is no button '%s'", qPrintable(text));
}

void click(QWidget &parent, const QString &text) {
  QAbstractButton &found = button(parent, text);
  QTest::mouseClick(&found, Qt::LeftButton, {}, {8, found.height() / 2});
}

/// A window on a file of its own.
struct Desk {
  explicit Desk(const QByteArray &content, const RunOptions &options = {})
      : original(content), path(put(folder, "input.mlir", content)) {
    window.open(path, options);
  }

  QByteArray text() { return QByteArrayView(window.document().text()->bytes()).toByteArray(); }
  std::int64_t copies() {
    waitUntil([&] { return window.session().source() == window.document().text(); });
    window.settle();
    const Run &run = window.session().run();
    return run.status == Status::Ok ? run.steps[run.findingsStep()].totalsAfter.copies : -1;
  }
  FixesPanel &search(const QString &how) {
    auto &panel = window.bringUp<FixesPanel>();
    click(panel, how);
    waitUntil([&] { return !panel.isSearching(); });
    window.settle();
    return panel;
  }
  /// With the caret after the first character of `at`.
  CodeView &editAt(const QString &at) {
    auto &view = *window.bringUp<SourcePanel>().findChild<CodeView *>();
    window.clickText(view, at);
    return view;
  }
  void answer(QMessageBox::StandardButton which) {
    QVERIFY(waitUntil([&] { return window.findChild<QMessageBox *>() != nullptr; }));
    QTest::mouseClick(window.findChild<QMessageBox *>()->button(which), Qt::LeftButton);
    window.settle();
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
  }

  QTemporaryDir folder;
  QByteArray original;
  QString path;
  Window window;
};

QByteArray tiles() { return readAll(casePath("tile-slices-outer-tensor")); }

qsizetype childProcesses() {
  return readAll(QString("/proc/self/task/%1/children").arg(QCoreApplication::applicationPid()))
      .count(' ');
}

} // namespace

class FixesPanelTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void findsPreviewsAppliesUndoesAndSaves() {
    Desk desk(tiles());
    FixesPanel &panel = desk.search("Find fixes");
    QVERIFY(
        rowsOf(panel).startsWith("2 → 0 2 → 0 1 KiB → 0 B 1.9 KiB → 0 B Take %row from %carried"));
    VERIFY_HAS(detailsOf(panel), "Executed: in 1 call of @scale_rows");
    VERIFY_HAS(panel.findChild<CodeView *>()->textAt(4),
               "+    %row = tensor.extract_slice %carried");

    const QByteArray fixed = tiles().replace("slice %grid[", "slice %carried[");
    click(panel, "Apply");
    QCOMPARE(desk.copies(), 0);
    QCOMPARE(desk.text(), fixed);
    QCOMPARE(readAll(desk.path), desk.original);
    QVERIFY(desk.window.isWindowModified());
    VERIFY_HAS(detailsOf(panel), "After: 0 allocs, 0 copies");

    desk.window.press("Ctrl+Z");
    QCOMPARE(desk.copies(), 2);
    QCOMPARE(desk.text(), desk.original);
    QVERIFY(!desk.window.isWindowModified());
    desk.window.press("Ctrl+Shift+Z");
    desk.window.press("Ctrl+S");
    QCOMPARE(readAll(desk.path), fixed);
    QVERIFY(!desk.window.isWindowModified());
  }

  void appliesAndUndoesAFixOfTheUsersOwnPipeline() {
    const RunOptions options =
        withPipeline("cse,one-shot-bufferize{bufferize-function-boundaries}");
    Desk desk(readAll(casePath("cse-shared-accumulator")), options);
    click(desk.window.bringUp<FixesPanel>(), "Execute");
    FixesPanel &panel = desk.search("Fix all");
    VERIFY_HAS(rowsOf(panel), "Not executed");
    click(panel, "Apply");
    QCOMPARE(desk.copies(), 0);
    click(panel, "Undo");
    QCOMPARE(desk.copies(), 1);
    QCOMPARE(desk.window.session().run().pipeline, *options.wish.pipeline);
  }

  void appliesAChangeOfContractOnlyOnceItIsAdmitted() {
    Desk desk(readAll(casePath("dealloc-clones-returned-arg")));
    FixesPanel &panel = desk.search("Find fixes");
    VERIFY_HAS(rowsOf(panel), "Changes a contract. Make @set_flag private.");
    QVERIFY(!button(panel, "Apply").isEnabled());
    desk.window.clickLink(panel, "Admit it");
    QVERIFY(waitUntil([&] { return button(panel, "Apply").isEnabled(); }));
    click(panel, "Apply");
    QCOMPARE(desk.copies(), 0);
  }

  void cancelsASearchAndOutlivesOne() {
    Desk desk(insertChain(40));
    auto &panel = desk.window.bringUp<FixesPanel>();
    QVERIFY(waitUntil([] { return childProcesses() == 1; }));
    click(panel, "Find fixes");
    QVERIFY(waitUntil([] { return childProcesses() > 1; }));
    QVERIFY(waitUntil([&] { return button(panel, "Cancel").isVisible(); }));
    click(panel, "Cancel");
    QVERIFY(waitUntil([] { return childProcesses() == 1; }));
    desk.window.settle();
    QCOMPARE(detailsOf(panel), "The search was cancelled.");
    click(panel, "Fix all");
    QVERIFY(waitUntil([] { return childProcesses() > 1; }));
  }
  void cleanup() { QVERIFY(QThreadPool::globalInstance()->waitForDone(60'000)); }

  void findingsFollowWhatIsTyped() {
    Desk desk("\xEF\xBB\xBF// é\n" + tiles());
    CodeView &view = desk.editAt("%grid[%r");
    for (int letter = 0; letter < 4; ++letter)
      QTest::keyClick(&view, Qt::Key_Delete);
    QTest::keyClicks(&view, "carr");
    const TextPoint caret = view.caret();
    QCOMPARE(desk.copies(), -1);
    VERIFY_HAS(desk.window.bannerText(), "undeclared SSA value");
    QCOMPARE(view.caret(), caret);
    QTest::keyClicks(&view, "ied");
    QCOMPARE(desk.copies(), 0);
    QVERIFY(!rowsOf(*desk.window.panels().get<FindingsPanel>()).contains("copy"));
    QCOMPARE(desk.text(), QByteArray(desk.original).replace("slice %grid[", "slice %carried["));
    desk.window.press("Ctrl+Z");
    desk.window.press("Ctrl+Z");
    QCOMPARE(desk.text(), desk.original);
  }

  void typingKeepsLineEndsAndCharactersWhole() {
    Desk desk("\xEF\xBB\xBF  // a€\r\nfunc.func private @f()\r\n");
    CodeView &view = desk.editAt("a€");
    QTest::keyClick(&view, Qt::Key_Delete);
    QTest::keyClick(&view, Qt::Key_Return);
    QGuiApplication::clipboard()->setText("// b\n// c");
    desk.window.press("Ctrl+V");
    QTest::keyClick(&view, Qt::Key_Home);
    QTest::keyClick(&view, Qt::Key_Backspace);
    desk.window.press("Ctrl+End");
    QTest::keyClicks(&view, "//");
    desk.window.press("Ctrl+Home");
    QTest::keyClick(&view, Qt::Key_Backspace);
    desk.window.press("Ctrl+S");
    QCOMPARE(readAll(desk.path),
             "\xEF\xBB\xBF  // a\r\n  // b// c\r\nfunc.func private @f()\r\n//");

    desk.window.press("Ctrl+A");
    desk.window.press("Ctrl+X");
    QTest::keyClicks(&view, "x");
    QCOMPARE(desk.text(), "\xEF\xBB\xBFx");
  }

  void asksBeforeEditsAreLost() {
    Desk desk(tiles());
    QTest::keyClicks(&desk.editAt("question"), "!");
    const QByteArray edited = desk.text();
    desk.window.open(casePath("collapse-hidden-copy"));
    desk.answer(QMessageBox::Cancel);
    desk.window.press("F5");
    QVERIFY(!desk.window.close());
    desk.answer(QMessageBox::Cancel);
    QVERIFY(desk.window.isVisible());
    QCOMPARE(desk.text(), edited);

    desk.window.open(put(desk.folder, "other.mlir", "// Another.\n" + tiles()));
    desk.answer(QMessageBox::Save);
    QCOMPARE(readAll(desk.path), edited);
    QVERIFY(desk.text().startsWith("// Another."));
    QTest::keyClicks(&desk.editAt("question"), "!");
    desk.window.close();
    desk.answer(QMessageBox::Discard);
    QVERIFY(!desk.window.isVisible());
    QVERIFY(!readAll(desk.folder.filePath("other.mlir")).contains("q!"));
  }

  void keepsEditsWhenTheFileChangesOnDisk() {
    Desk desk(tiles());
    QTest::keyClicks(&desk.editAt("question"), "!");
    const QByteArray edited = desk.text();
    QCOMPARE(desk.copies(), 2);
    const QByteArray theirs = "// Theirs.\n" + tiles();
    put(desk.folder, "input.mlir", theirs);
    QVERIFY(waitUntil([&] { return desk.window.bannerText().contains("changed on disk"); }));
    QCOMPARE(desk.text(), edited);
    desk.window.press("Ctrl+S");
    desk.answer(QMessageBox::Cancel);
    QCOMPARE(readAll(desk.path), theirs);

    click(*desk.window.findChild<Banner *>(), "Read it");
    desk.window.settle();
    QCOMPARE(desk.text(), theirs);
    desk.window.press("Ctrl+Z");
    QCOMPARE(desk.text(), edited);
  }

  void savesAnExampleUnderANewName() {
    Desk desk(tiles());
    desk.window.open(":/examples/tile-slices-outer-tensor.mlir");
    QTest::keyClicks(&desk.editAt("question"), "!");
    desk.window.press("Ctrl+S");
    desk.window.answerFileDialog(desk.folder.filePath("mine.mlir"));
    VERIFY_HAS(readAll(desk.folder.filePath("mine.mlir")), "q!uestion");
    QVERIFY(desk.window.windowTitle().startsWith("mine.mlir") && !desk.window.isWindowModified());
  }
};

QTEST_MAIN(FixesPanelTest)
#include "FixesPanelTest.moc"
