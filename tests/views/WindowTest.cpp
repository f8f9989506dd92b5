// Opening, stepping, editing the pipeline, faults and exports, through the window.
#include "tests/support/Window.h"

#include "tests/support/Programs.h"
#include "views/code/DiffPanel.h"
#include "views/code/IrPanel.h"
#include "views/code/SourcePanel.h"
#include "views/code/Syntax.h"
#include "views/findings/FindingsPanel.h"
#include "views/pipeline/PipelinePanel.h"
#include "views/steps/StepsPanel.h"
#include "views/window/StartPage.h"

#include <QtWidgets>

using namespace bufscope;
using namespace bufscope::test;

class WindowTest : public QObject {
  Q_OBJECT

  const QString sample = casePath("cse-shared-accumulator");
  QTemporaryDir folder;

  static QString textOf(const CodeView &view) {
    QString text;
    for (int row = 0; row < view.rowCount(); ++row)
      text += view.textAt(row) + "\n";
    return text;
  }

  static CodeView &irOf(Window &window) {
    return *window.bringUp<IrPanel>().findChild<CodeView *>();
  }

  static void saveAs(Window &window, const QString &path) {
    window.answerFileDialog(path);
    QTRY_VERIFY(QFileInfo::exists(path));
  }

private Q_SLOTS:
  void everyExampleOpensFromTheStartPageOnAFinding() {
    QVERIFY(bundledExamples().size() > 4);
    for (const Example &example : bundledExamples()) {
      Window window;
      window.clickLink(*window.centralWidget()->findChild<QStackedWidget *>(), example.question);
      QVERIFY(!detailsOf(window.bringUp<FindingsPanel>()).isEmpty());
      QVERIFY(window.selection().position().op);
    }
  }

  void stepsThroughPassesAndKeepsTheOp() {
    Window window;
    window.open(sample);
    auto &steps = window.bringUp<StepsPanel>();
    const QAbstractItemModelTester tester(steps.findChild<QTreeView *>()->model());
    VERIFY_HAS(rowsOf(steps), "one-shot-bufferize +2 +1 +336 B +672 B +4");
    QCOMPARE(steps.findChild<QCheckBox *>()->text(), "Show 2 passes that changed nothing");
    window.clickRow(steps, "input");
    window.clickText(irOf(window), "%k =");
    window.press("F8");
    QCOMPARE(window.selectedPass(), "cse");
    QCOMPARE(window.selectedLabel(), "%k");
    window.press("F8");
    VERIFY_HAS(irOf(window).textAt(irOf(window).caret().row), "linalg.matmul ins(%x, %wk : memref");
    window.press("Shift+F8");
    QCOMPARE(window.selectedPass(), "cse");
    window.press("Alt+Left");
    QCOMPARE(window.selectedPass(), "one-shot-bufferize");
    window.press("Alt+Right");
    QCOMPARE(window.selectedPass(), "cse");
    QTest::mouseClick(steps.findChild<QCheckBox *>(), Qt::LeftButton, {}, {8, 8});
    QTRY_COMPARE(rowsOf(steps).count('\n'), 6);
  }

  void stepsIntoNestedPasses() {
    Window window;
    window.open(casePath("peak-memory-late-frees"));
    window.clickRow(window.bringUp<StepsPanel>(), "one-shot-bufferize");
    QStringList met;
    for (int count = 0; count < 4; ++count) {
      window.press("F8");
      met << QString::fromStdString(window.selectedPass());
    }
    QVERIFY2(met.contains("ownership-based-buffer-deallocation"), qPrintable(met.join(' ')));
  }

  void goesToDefinitionUsesAndSource() {
    Window window;
    window.open(sample);
    CodeView &ir = irOf(window);
    window.clickText(ir, "%accq", 2);
    QCOMPARE(window.selectedLabel(), "%k");
    window.press("F12");
    QCOMPARE(window.selectedLabel(), "%accq");
    window.press("Ctrl+U");
    QCOMPARE(window.selectedLabel(), "%q");
    window.press("Ctrl+U");
    QCOMPARE(window.selectedLabel(), "%k");
    window.press("Ctrl+L");
    QCOMPARE(window.panels().get<SourcePanel>()->findChild<CodeView *>()->caret().row, 15);
    window.clickText(*window.panels().get<SourcePanel>()->findChild<CodeView *>(), "%eq =");
    QCOMPARE(window.selectedLabel(), "%eq");
  }

  void findsAndCopies() {
    Window window;
    window.open(sample);
    CodeView &ir = irOf(window);
    ir.setFocus();
    window.press("Ctrl+F");
    QTest::keyClicks(window.focusWidget(), "linalg.matmul");
    auto *count = window.bringUp<IrPanel>().findChild<QLabel *>("matches");
    QCOMPARE(count->text(), "1 of 2");
    window.press("F3");
    VERIFY_HAS(ir.textAt(ir.caret().row), "%k =");
    window.press("Esc");
    window.press("Ctrl+C");
    QCOMPARE(QApplication::clipboard()->text(), "linalg.matmul");
    window.press("Ctrl+Shift+C");
    VERIFY_HAS(runProgram("sh", {"-c", QApplication::clipboard()->text()}).out, "memref.copy");
  }

  void showsTheDiff() {
    Window window;
    window.open(sample);
    window.clickRow(window.bringUp<StepsPanel>(), "cse");
    const QList<CodeView *> sides = window.bringUp<DiffPanel>().findChildren<CodeView *>();
    QCOMPARE(sides[0]->rowCount(), sides[1]->rowCount());
    QCOMPARE(textOf(*sides[0]).contains("%ek") + textOf(*sides[1]).contains("%ek"), 1);
  }

  void editsThePipeline() {
    Window window;
    window.open(sample);
    auto &editor = window.bringUp<PipelinePanel>();
    auto copies = [&] {
      return window.session().run().steps[window.session().run().lastStep()].totalsAfter.copies;
    };
    window.clickRow(editor, "cse");
    window.press("Space");
    QCOMPARE(copies(), 0);
    window.press("Space");
    QCOMPARE(copies(), 1);
    window.press("Ctrl+Down");
    QCOMPARE(window.session().run().pipeline.stages[1].name, "cse");
    QCOMPARE(copies(), 0);

    auto *input = editor.findChild<QLineEdit *>("addPass");
    input->setFocus();
    QTest::keyClicks(input, "buffer-loop-ho");
    QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_Return);
    QCOMPARE(input->text(), "buffer-loop-hoisting");
    QTest::keyClick(input, Qt::Key_Return);
    window.settle();
    QCOMPARE(window.session().run().pipeline.stages[2].text(), "func.func(buffer-loop-hoisting)");
    QTest::keyClicks(input, "zzz");
    QTest::keyClick(input, Qt::Key_Return);
    window.settle();
    VERIFY_HAS(window.bannerText(), "there is no pass 'zzz'");
    window.clickRow(editor, "zzz");
    window.press("Del");
    QCOMPARE(window.session().run().status, Status::Ok);
  }

  void reloadsAndKeepsThePlace() {
    const QString path = put(folder, "live.mlir", readAll(sample));
    Window window;
    window.open(path);
    window.clickRow(window.bringUp<StepsPanel>(), "cse");
    window.clickText(irOf(window), "%k =");
    // As editors save: to another file, which then takes the place of the first.
    put(folder, "next",
        readAll(sample).replace(
            "  %zero =", "  %one = arith.constant 1 : i8\n  vector.print %one : i8\n  %zero ="));
    QCOMPARE(std::rename(qPrintable(folder.filePath("next")), qPrintable(path)), 0);
    QTRY_VERIFY(textOf(irOf(window)).contains("%one"));
    window.settle();
    QCOMPARE(window.selectedPass(), "cse");
    QCOMPARE(window.selectedLabel(), "%k");
  }

  void opensADropAndOffersItsChunks() {
    Window window;
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(put(
        folder, "two.mlir", "func.func @a() { return }\n// -----\nfunc.func @b() { return }"))});
    QDragEnterEvent enter(QPoint(9, 9), Qt::CopyAction, &data, Qt::LeftButton, {});
    QDropEvent drop({9, 9}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(&window, &enter);
    QApplication::sendEvent(&window, &drop);
    window.settle();
    auto *chunks = window.findChild<QComboBox *>("chunks");
    QCOMPARE(chunks->itemText(1), "Chunk 1: @b");
    QTest::keyClick(chunks, Qt::Key_Down);
    window.settle();
    VERIFY_HAS(textOf(irOf(window)), "@b");
  }

  void showsAParseErrorInPlace() {
    Window window;
    window.open(put(folder, "bad.mlir", "func.func @f() {\n  return %x : i32\n}"));
    VERIFY_HAS(window.bannerText(), "bad.mlir:2:10: use of undeclared SSA value");
    QVERIFY(window.panels().get<SourcePanel>()->isVisible());
    window.open(folder.filePath("missing.mlir"));
    VERIFY_HAS(window.bannerText(), "No such file");
  }

  void outlivesACrashAndSavesAReproducer() {
    Window window;
    window.open(casePath("out-params-duplicate-crash"));
    VERIFY_HAS(window.bannerText(), "buffer-results-to-out-params crashed");
    VERIFY_HAS(rowsOf(window.bringUp<StepsPanel>()), "✗ buffer-results-to-out-params (crashed)");
    window.clickRow(window.bringUp<StepsPanel>(), "cse");
    VERIFY_HAS(textOf(irOf(window)), "return %mean, %mean");
    QTest::mouseClick(window.centralWidget()->findChild<QPushButton *>(), Qt::LeftButton);
    saveAs(window, folder.filePath("crash.mlir"));
    VERIFY_HAS(readAll(folder.filePath("crash.mlir")), "hoist-static-allocs");
  }

  void showsTheInputWhileAPassRunsAndCancels() {
    Window window;
    window.document().open(put(folder, "slow.mlir", insertChain(400)));
    auto *ir = window.panels().get<IrPanel>()->findChild<CodeView *>();
    QTRY_VERIFY(textOf(*ir).contains("%s400"));
    QTRY_VERIFY(window.bannerText().contains("%s0 to %s400"));
    QVERIFY(window.session().isRunning());
    QTest::mouseClick(window.findChild<QPushButton *>("cancel"), Qt::LeftButton);
    QCOMPARE(window.session().run().status, Status::Cancelled);
    window.settle();
    VERIFY_HAS(textOf(*ir), "%s400");
  }

  void exportsWhatTheCommandLineDoes() {
    Window window;
    window.open(sample);
    window.press("Ctrl+E");
    saveAs(window, folder.filePath("annotated.mlir"));
    QCOMPARE(readAll(folder.filePath("annotated.mlir")), cli({"export", sample}).out);
  }

  void coloursTokens() {
    const QString line = R"(%0 = arith.addf %a#1, @f {s = "%x"} : tensor<2xf32> // %b)";
    QStringList kinds;
    for (const Token &token : tokenize(line))
      if (token.kind != Token::Kind::Plain)
        kinds << line.mid(token.start, token.length) +
                     QString::number(static_cast<int>(token.kind));
    QCOMPARE(kinds.join(' '), R"(%01 arith.addf3 %a#11 @f2 "%x"5 tensor<2xf32>4 // %b7)");
  }
};

QTEST_MAIN(WindowTest)
#include "WindowTest.moc"
