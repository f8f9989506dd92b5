// Cancel ends all questions to the compiler. Each is asked again on the user's next move, not
// before.
#include "core/session/Blocking.h"
#include "tests/support/Window.h"
#include "views/code/CodeView.h"
#include "views/code/ConversionPanel.h"
#include "views/code/DiffPanel.h"
#include "views/compare/ComparePanel.h"
#include "views/findings/ContractsPanel.h"
#include "views/memory/PlacementPanel.h"
#include "views/memory/StepPlotPanel.h"
#include "views/memory/TimelinePanel.h"
#include "views/pipeline/PipelinePanel.h"

#include <QtWidgets>

#include <csignal>

using namespace bufscope;
using namespace bufscope::test;

class CancelTest : public QObject {
  Q_OBJECT

  const QString sample = casePath("cse-shared-accumulator");

  static void holdWorker(const Session &session) {
    const qint64 worker = session.workerId();
    QVERIFY(worker > 0);
    kill(static_cast<pid_t>(worker), SIGSTOP);
    QVERIFY(waitUntil(
        [&] { return readAll(QString("/proc/%1/status").arg(worker)).contains("State:\tT"); }));
  }

  /// The worker stands still while `ask` puts a question, which the user then cancels.
  static void cancelled(Window &window, const std::function<void()> &ask) {
    holdWorker(window.session());
    const QSignalSpy busy(&window.session(), &Session::busyChanged);
    ask();
    QVERIFY(waitUntil([&] { return !busy.isEmpty() && !window.hasRefreshDue(); }));
    window.press("Ctrl+.");
    QCOMPARE(window.session().workerId(), 0);
    // Panels hear this whenever an answer reaches the selection, a cancelled one too.
    Q_EMIT window.selection().changed();
    window.settle();
    QCOMPARE(window.session().workerId(), 0);
  }

  template <class Kind> static Kind &cancelledWhileOpening(Window &window) {
    Kind *panel = window.panels().get<Kind>();
    cancelled(window, [&] { window.panels().bringUp(panel); });
    return *panel;
  }

  /// The least move: it leaves the step, and so each question, the same.
  static void pickAnOp(Window &window) {
    window.selection().pick(OpId(1), {});
    window.settle();
  }

private Q_SLOTS:
  void workBegunBeforeItStartsNoNewWorker() {
    Window window;
    window.open(sample);
    const Facts earlier = window.session().facts();
    cancelledWhileOpening<ContractsPanel>(window);
    const auto late = withFacts(window.session(),
                                [&](const Facts &) { return earlier.get(ChainQuery{StateId(0)}); });
    QVERIFY(!late && late.error().wasCancelled());
    QCOMPARE(window.session().workerId(), 0);
    QVERIFY(!earlier.unlessCancelled(Result(Done{})));
    QVERIFY(window.session().facts().unlessCancelled(Result(Done{})));
  }

  void theDiffComesBack() {
    Window window;
    window.open(sample);
    const auto *before = window.bringUp<DiffPanel>().findChild<CodeView *>("Text before");
    cancelled(window, [&] { window.selection().goToStep(window.session().run().lastStep()); });
    QCOMPARE(before->rowCount(), 0);
    window.press("Shift+F8");
    QVERIFY(before->rowCount() > 0);
  }

  void theContractsComeBack() {
    Window window;
    window.open(sample);
    const auto &contracts = cancelledWhileOpening<ContractsPanel>(window);
    QCOMPARE(rowsOf(contracts), "");
    pickAnOp(window);
    VERIFY_HAS(rowsOf(contracts), "@two_heads");
  }

  void thePlacementComesBack() {
    Window window;
    window.open(sample);
    const auto &placement = cancelledWhileOpening<PlacementPanel>(window);
    VERIFY_HAS(detailsOf(placement), "cancelled");
    pickAnOp(window);
    QVERIFY(!detailsOf(placement).contains("cancelled"));
  }

  void theTimelineComesBack() {
    Window window;
    window.open(sample);
    window.bringUp<TimelinePanel>();
    const StepId oneShot = window.session().run().stepsWith(StepRole::OneShot).front();
    cancelled(window, [&] { window.selection().goToStep(oneShot); });
    VERIFY_HAS(window.panels().memory().error(), "cancelled");
    pickAnOp(window);
    QVERIFY(window.panels().memory().plan());
  }

  void thePlotOfStepsComesBack() {
    Window window;
    window.open(sample);
    auto &plot = cancelledWhileOpening<StepPlotPanel>(window);
    const QImage withNote = plot.grab().toImage();
    pickAnOp(window);
    QVERIFY(plot.grab().toImage() != withNote);
  }

  void theConversionComesBack() {
    Window window;
    window.open(casePath("iree/flow-op-tour"));
    const auto *code = cancelledWhileOpening<ConversionPanel>(window).findChild<CodeView *>();
    QCOMPARE(code->rowCount(), 0);
    pickAnOp(window);
    QVERIFY(code->rowCount() > 0);
  }

  void theComparisonComesBack() {
    Window window;
    window.open(sample);
    window.press("Ctrl+D");
    window.bringUp<DiffPanel>();
    window.press("F5");
    const auto &comparison = cancelledWhileOpening<ComparePanel>(window);
    auto isCancelled = [&] {
      return std::ranges::any_of(comparison.findChildren<QTextBrowser *>(), [](const auto *page) {
        return page->toPlainText().contains("cancelled");
      });
    };
    QVERIFY(isCancelled());
    pickAnOp(window);
    QVERIFY(!isCancelled());
  }

  void passNamesAreCompletedAgain() {
    Window window;
    auto *panel = window.panels().get<PipelinePanel>();
    panel->hide();
    window.open(sample);
    cancelled(window, [&] { panel->show(); });
    auto *input = panel->findChild<QLineEdit *>("addPass");
    pickAnOp(window);
    QTest::keyClicks(input, "canonicali");
    QCOMPARE(input->findChild<QCompleter *>()->model()->index(0, 0).data().toString(),
             "canonicalize");
  }
};

QTEST_MAIN(CancelTest)
#include "CancelTest.moc"
