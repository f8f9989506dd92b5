// The window keeps what the user did through reloads and slow disks, and shows nothing stale.
#include "tests/support/Window.h"
#include "views/code/CodeView.h"
#include "views/code/DiffPanel.h"
#include "views/code/SourcePanel.h"
#include "views/memory/TimelinePanel.h"
#include "views/pipeline/PipelinePanel.h"
#include "views/window/CompilerDialog.h"

#include <QtWidgets>

#include <sys/stat.h>

using namespace bufscope;
using namespace bufscope::test;

class NothingLostTest : public QObject {
  Q_OBJECT

  const QByteArray sample = readAll(casePath("cse-shared-accumulator"));
  QTemporaryDir folder;

  static void addPass(Window &window, const QString &pass) {
    auto *input = window.bringUp<PipelinePanel>().findChild<QLineEdit *>("addPass");
    input->setText(pass);
    QTest::keyClick(input, Qt::Key_Return);
    window.settle();
  }
  QString investigation(const QString &name) {
    cli({"save", put(folder, "saved.mlir", sample), "-o", folder.filePath(name), "--note", "old"});
    return folder.filePath(name);
  }

private Q_SLOTS:
  void aRefusedReloadLeavesNoOldDiff() {
    Window window;
    window.open(put(folder, "b.mlir", sample));
    auto &diff = window.bringUp<DiffPanel>();
    put(folder, "b.mlir", "func.func @broken(");
    QVERIFY(waitUntil([&] { return !window.session().run().refusal.empty(); }));
    window.bringUp<DiffPanel>();
    QCOMPARE(diff.findChild<CodeView *>("Text before")->rowCount(), 0);
    QCOMPARE(window.panels().get<TimelinePanel>()->findChild<QComboBox *>("Function")->count(), 0);
  }

  void cutAndPasteKeepsALineThatIsShownCutShort() {
    const QByteArray text = "func.func @f() {\n\t%c = arith.constant dense<[" +
                            QByteArray("1, ").repeated(9999) +
                            "1]> : tensor<10000xi32>\n  return\n}\n// " + QByteArray(30'000, 'x');
    Window window;
    window.open(put(folder, "long.mlir", text));
    auto *editor = window.bringUp<SourcePanel>().findChild<CodeView *>();
    QTest::keyClick(editor, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClick(editor, Qt::Key_X, Qt::ControlModifier);
    QCOMPARE(window.document().text()->bytes().size(), 0U);
    QTest::keyClick(editor, Qt::Key_V, Qt::ControlModifier);
    QVERIFY(window.document().text()->bytes() == text.toStdString());
  }

  void aSlowSaveDoesNotRenameTheNextFile() {
    const QString slow = folder.filePath("slow.mlir");
    QCOMPARE(mkfifo(qPrintable(slow), 0600), 0);
    Window window;
    window.open(put(folder, "first.mlir", sample));
    const QSignalSpy saves(&window.document(), &Document::saved);
    window.document().saveAs(slow);
    const QString next = put(folder, "next.mlir", "module {}");
    window.document().open(next);
    QVERIFY(waitUntil([&] { return window.document().text()->path() == next; }));
    QCOMPARE(readAll(slow), sample);
    QVERIFY(waitUntil([&] { return !saves.isEmpty(); }));
    QCOMPARE(window.document().text()->path(), next);
    QVERIFY(!window.isWindowModified());
  }

  void undoBringsBackTheNotesThatARevertDropped() {
    Window window;
    window.open(investigation("notes.bufscope"));
    window.document().setNotes({}, "new");
    window.document().revert();
    QVERIFY(waitUntil([&] { return !window.document().hasUnsavedNotes(); }));
    window.press("Ctrl+Z");
    QCOMPARE(window.document().notebook().notes, "new");
    QVERIFY(window.isWindowModified());
  }

  void thePipelineOfAnInvestigationIsWorkToBeSaved() {
    Window window;
    window.open(investigation("pipeline.bufscope"));
    QVERIFY(!window.isWindowModified());
    addPass(window, "symbol-dce");
    QVERIFY(window.isWindowModified());
    window.press("Ctrl+S");
    QVERIFY(!window.isWindowModified());
    VERIFY_HAS(readAll(folder.filePath("pipeline.bufscope")), "symbol-dce");
  }

  void aPresetLeavesTheWayBackToACustomPipeline() {
    Window window;
    window.open(put(folder, "c.mlir", sample));
    addPass(window, "symbol-dce");
    auto *presets = window.findChild<QComboBox *>("presets");
    for (const auto &[key, isCustom] : {std::pair(Qt::Key_Home, false), {Qt::Key_End, true}}) {
      QTest::keyClick(presets, key);
      window.settle();
      QCOMPARE(window.session().run().pipeline.has("symbol-dce"), isCustom);
    }
  }

  void aCompilerChosenOnTheStartPageRunsTheFirstFile() {
    Window window;
    window.press("Ctrl+,");
    auto *dialog = window.findChild<CompilerDialog *>();
    dialog->findChildren<QLineEdit *>().at(1)->setText(mlirOptPath());
    dialog->accept();
    window.document().open(put(folder, "d.mlir", sample));
    QVERIFY(waitUntil([&] { return static_cast<bool>(window.session().run().tool); }));
    window.settle();
  }

  void anExportOutlastsAChangeOnDiskAndAnotherFilesBindings() {
    Window window;
    window.open(put(folder, "dynamic.mlir",
                    "func.func @f(%n: index) -> tensor<?xf32> { %e = tensor.empty(%n) : "
                    "tensor<?xf32>\nreturn %e : tensor<?xf32> }"));
    window.panels().memory().setOptions({.bindings = {{"%m", 8}}});
    VERIFY_HAS(window.bringUp<TimelinePanel>().findChild<QLabel *>("figures")->text(), "%m");
    window.open(put(folder, "e.mlir", sample));
    QVERIFY(window.panels().memory().options().bindings.empty());
    window.press("Ctrl+E");
    put(folder, "e.mlir", "module {}");
    QTest::qWait(400);
    window.answerFileDialog(folder.filePath("out.mlir"));
    VERIFY_HAS(readAll(folder.filePath("out.mlir")), "@two_heads");
    QVERIFY(waitUntil([&] { return window.document().text()->bytes() == "module {}"; }));
  }
};

QTEST_MAIN(NothingLostTest)
#include "NothingLostTest.moc"
