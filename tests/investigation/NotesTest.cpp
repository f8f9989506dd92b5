// Bookmarks, notes and saved investigations in the window, and work that survives a kill.
#include "tests/support/Paths.h"
#include "tests/support/Window.h"
#include "views/code/IrPanel.h"
#include "views/code/SourcePanel.h"
#include "views/graph/AliasPanel.h"
#include "views/notes/NotesPanel.h"
#include "views/steps/StepsPanel.h"
#include "views/window/Banner.h"
#include "views/window/Rescue.h"

#include <QtWidgets>

#include <csignal>
#include <sys/prctl.h>

using namespace bufscope;
using namespace bufscope::test;

namespace {

void typeInSource(Window &window, const QString &text) {
  auto &editor = *window.bringUp<SourcePanel>().findChild<CodeView *>();
  window.clickText(editor, "// question");
  QTest::keyClick(&editor, Qt::Key_End);
  QTest::keyClicks(&editor, text);
}

void bookmark(Window &window, const QString &note) {
  window.press("Ctrl+M");
  QTest::keyClicks(window.focusWidget(), note);
}

QByteArray copiesIn(const QString &folder) {
  QByteArray all;
  for (const QFileInfo &entry : QDir(folder).entryInfoList({"*.unsaved"}))
    all += readAll(entry.filePath());
  return all;
}

/// The process to be killed: a window with an edit and a bookmark.
int editUntilKilled(const QString &folder, const QString &path, const QString &word) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  Window window;
  const Rescue rescue(window, folder);
  window.open(path);
  bookmark(window, "note " + word);
  typeInSource(window, " typed " + word);
  return QApplication::exec();
}

} // namespace

class NotesTest : public QObject {
  Q_OBJECT

  const QByteArray sample = readAll(casePath("cse-shared-accumulator"));
  QTemporaryDir folder;

  static Banner &offerIn(Window &window) { return *window.findChild<Banner *>("rescue"); }
  static void answer(Window &window, const QString &text) {
    for (auto *button : offerIn(window).findChildren<QPushButton *>())
      if (button->text() == text)
        QTest::mouseClick(button, Qt::LeftButton);
    window.settle();
  }
  static void startEditor(QProcess &process, const QString &state, const QString &path,
                          const QString &word) {
    process.start(QCoreApplication::applicationFilePath(), {"--edit", state, path, word});
    QVERIFY(waitUntil([&] { return copiesIn(state).contains("typed " + word.toUtf8()); }));
  }
  static void killNow(QProcess &process) {
    process.kill();
    QVERIFY(process.waitForFinished());
  }

private Q_SLOTS:
  void opensVersion1WhereItWasSaved() {
    Window window;
    window.open(rootPath("tests/investigation/version-1.bufscope"));
    QCOMPARE(window.selectedPass(), "one-shot-bufferize");
    QCOMPARE(window.selectedLabel(), "%q");
    QCOMPARE(window.selection().place()->value, "%accq");
    QVERIFY(window.panels().get<AliasPanel>()->isVisible());
    auto &notes = *window.panels().get<NotesPanel>();
    QVERIFY(notes.isVisible() && !window.isWindowModified());
    VERIFY_HAS(notes.findChild<QPlainTextEdit *>()->toPlainText(), "Größe");
    window.clickRow(notes, "reads the <old> zeros");
    QCOMPARE(window.selectedPass(), "cse");
    QCOMPARE(window.selectedLabel(), "%k");
    window.press("Alt+Left");
    QCOMPARE(window.selectedLabel(), "%q");
  }

  void handsBookmarksToAColleague() {
    const QString path = put(folder, "mine.mlir", sample);
    const QString saved = folder.filePath("shared.bufscope");
    Window mine;
    mine.open(path);
    bookmark(mine, "the copy");
    mine.clickRow(mine.bringUp<StepsPanel>(), "input");
    mine.clickText(*mine.bringUp<IrPanel>().findChild<CodeView *>(), "%ek =");
    bookmark(mine, "merged");
    QVERIFY(!mine.close());
    QTest::mouseClick(mine.findChild<QMessageBox *>()->button(QMessageBox::Save), Qt::LeftButton);
    mine.answerFileDialog(saved);
    QVERIFY(!mine.isVisible());
    QCOMPARE(readAll(path), sample);

    Window theirs;
    theirs.open(saved);
    QCOMPARE(theirs.selectedLabel(), "%ek");
    theirs.press("F2");
    QCOMPARE(theirs.selectedLabel(), "%q");
    theirs.press("Alt+4");
    theirs.press("Del");
    typeInSource(theirs, " answered");
    theirs.press("Ctrl+S");
    QVERIFY(!theirs.isWindowModified());
    const QByteArray notes = cli({"notes", saved}).out;
    VERIFY_HAS(notes, "in the input: merged");
    QVERIFY(!notes.contains("the copy"));
    VERIFY_HAS(readAll(saved), " answered");
  }

  void recoversTheWorkOfTwoKilledWindows() {
    const QString state = folder.filePath("state");
    const QString path = put(folder, "ünsaved file.mlir", sample);
    QProcess first;
    QProcess second;
    startEditor(first, state, path, "first");
    startEditor(second, state, path, "second");
    killNow(first);
    {
      Window window;
      const Rescue rescue(window, state);
      VERIFY_HAS(offerIn(window).text(), "ünsaved file.mlir");
      answer(window, "Recover");
      VERIFY_HAS(std::string(window.document().text()->bytes()), "typed first");
      VERIFY_HAS(rowsOf(window.bringUp<NotesPanel>()), "note first");
      // The second window is alive, so its work is its own.
      QCOMPARE(offerIn(window).text(), "");
      QCOMPARE(readAll(path), sample);
      window.press("Ctrl+S");
      VERIFY_HAS(readAll(path), "typed first");
    }
    killNow(second);
    {
      Window undecided;
      const Rescue holding(undecided, state);
      QVERIFY(!offerIn(undecided).text().isEmpty());
    }
    {
      Window window;
      const Rescue rescue(window, state);
      answer(window, "Recover");
      VERIFY_HAS(std::string(window.document().text()->bytes()), "typed second");
      // The first window's edit is on disk now, and must not be replaced unasked.
      window.press("Ctrl+S");
      VERIFY_HAS(window.findChild<QMessageBox *>()->text(), "has changed on disk");
    }
    QTRY_COMPARE(QDir(state).entryList(QDir::Files), QStringList());
  }

  void leavesNoCopyOfWorkThatIsSavedOrDiscarded() {
    const QString state = folder.filePath("other state");
    QVERIFY(QDir().mkpath(state));
    put(folder, "other state/cut.unsaved", "{}\nbufscope inv");
    put(folder, "other state/cut.unsaved.Ab12Cd", "{");
    Window window;
    const Rescue rescue(window, state);
    answer(window, "Recover");
    QVERIFY(QFile::exists(state + "/cut.unsaved") && !window.session().source());
    answer(window, "Discard");
    window.open(put(folder, "kept.mlir", sample));
    typeInSource(window, " more");
    QTRY_VERIFY(copiesIn(state).contains(" more"));
    window.press("Ctrl+S");
    QTRY_COMPARE(QDir(state).entryList(QDir::Files), QStringList());
  }
};

int main(int argc, char **argv) {
  const QApplication application(argc, argv);
  if (const QStringList given = QApplication::arguments(); given.value(1) == "--edit")
    return editUntilKilled(given.value(2), given.value(3), given.value(4));
  NotesTest test;
  return QTest::qExec(&test, argc, argv);
}

#include "NotesTest.moc"
