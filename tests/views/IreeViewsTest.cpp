// The panels on a compile by IREE.
#include "tests/support/Window.h"
#include "views/code/ConversionPanel.h"
#include "views/code/IrPanel.h"
#include "views/decisions/DecisionsPanel.h"
#include "views/findings/FindingsPanel.h"
#include "views/graph/AliasPanel.h"
#include "views/memory/TimelinePanel.h"
#include "views/steps/StepsPanel.h"
#include "views/window/CompilerDialog.h"

#include <QAction>
#include <QLineEdit>

using namespace bufscope;
using namespace bufscope::test;

class IreeViewsTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void leadsFromAFindingToItsDecision() {
    Window window;
    window.open(casePath("iree/old-value-read-later"));
    VERIFY_HAS(rowsOf(window.bringUp<StepsPanel>()), "iree-stream-materialize-copy-on-write");
    auto &findings = window.bringUp<FindingsPanel>();
    window.clickRow(findings, "read-after-write");
    window.clickLink(findings, "%mixed");
    QCOMPARE(window.selectedLabel(), "%mixed");
    window.clickRow(window.bringUp<StepsPanel>(), "iree-stream-elide-async-copies");
    window.press("F6");
    VERIFY_HAS(detailsOf(window.bringUp<DecisionsPanel>()), "not the last user of %scores");
    QVERIFY(window.bringUp<AliasPanel>().canvas().drawing().graph.nodes.size() > 2);
  }

  void showsThePeakBesideIreesStatistic() {
    Window window;
    window.open(casePath("iree/statistic-is-a-sum"));
    window.press("Alt+End");
    const QString details = detailsOf(window.bringUp<TimelinePanel>());
    VERIFY_HAS(details, "%alloca.products 16 KiB");
    VERIFY_HAS(details, "transient-memory-size is 32 KiB");
  }

  void selectingAFlowOpShowsItsStreamOps() {
    Window window;
    window.open(casePath("iree/flow-op-tour"));
    auto &panel = window.bringUp<ConversionPanel>();
    auto views = panel.findChildren<CodeView *>();
    std::ranges::sort(views, {}, &QWidget::accessibleName);
    window.clickText(*views.at(0), "flow.tensor.load");
    VERIFY_HAS(detailsOf(panel), "stream.async.transfer and stream.tensor.load. Bytes move: 4 B");
    VERIFY_HAS(views.at(1)->textAt(views.at(1)->caret().row), "stream.tensor.sizeof");
    window.clickText(*views.at(1), "stream.tensor.fill");
    VERIFY_HAS(views.at(0)->textAt(views.at(0)->caret().row), "%marked = flow.tensor.store");
    window.clickText(*views.at(0), "flow.dispatch @");
    window.clickLink(panel, "@tour_dispatch_0_elementwise_64_f32");
    VERIFY_HAS(detailsOf(panel), "is dispatched for %doubled");
  }

  void listsEveryPassOnDemand() {
    Window window;
    window.open(casePath("iree/concat-emplaced"));
    auto &steps = window.bringUp<StepsPanel>();
    VERIFY_HAS(rowsOf(steps), "(not recorded)");
    window.findChild<QAction *>("List every pass of IREE")->trigger();
    window.settle();
    window.clickRow(steps, "iree-flow-outline-dispatch-regions");
    VERIFY_HAS(window.selection().listing()->lines.text(), "squares = flow.dispatch @");
  }

  void theDialogChoosesAnotherCompiler() {
    Window window;
    window.open(casePath("disjoint-halves-copy"));
    window.press("Ctrl+,");
    auto *dialog = window.findChild<CompilerDialog *>();
    QLineEdit *tool = dialog->findChildren<QLineEdit *>().at(1);
    tool->setText("no-such-opt");
    QTest::keyClick(tool, Qt::Key_Return);
    QVERIFY(dialog->isVisible());
    tool->setText(mlirOptPath());
    QTest::keyClick(tool, Qt::Key_Return);
    window.settle();
    VERIFY_HAS(window.session().run().tool.version, "mlir-opt 22.");
  }

  void stepsThroughASavedLog() {
    const QTemporaryDir folder;
    const Output dumped = mlirOpt({casePath("disjoint-halves-copy"),
                                   "--one-shot-bufferize=bufferize-function-boundaries", "--cse",
                                   "--mlir-print-ir-after-all"});
    Window window;
    window.open(put(folder, "run.log", dumped.err));
    VERIFY_HAS(rowsOf(window.bringUp<FindingsPanel>()), "only-dumps");
    window.press("Alt+Home");
    window.press("F8");
    QCOMPARE(window.selectedPass(), "cse");
    VERIFY_HAS(detailsOf(window.bringUp<TimelinePanel>()), "88 B");
  }
};

QTEST_MAIN(IreeViewsTest)
#include "IreeViewsTest.moc"
