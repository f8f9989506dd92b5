// The panels on a compile by IREE.
#include "tests/support/Window.h"
#include "views/decisions/DecisionsPanel.h"
#include "views/findings/FindingsPanel.h"
#include "views/graph/AliasPanel.h"
#include "views/memory/TimelinePanel.h"
#include "views/steps/StepsPanel.h"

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
};

QTEST_MAIN(IreeViewsTest)
#include "IreeViewsTest.moc"
