// Properties of the packing, the curve and the timeline's geometry.
#include "core/graph/Timeline.h"

#include "tests/support/Buffers.h"

#include <QTest>

using namespace bufscope;
using namespace bufscope::test;

class TimelineTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void buffersNeededTogetherNeverOverlap() {
    for (unsigned seed = 0; seed < 200; ++seed) {
      const MemoryPlan whole = randomPlan(seed, 1 + (seed % 60));
      const FunctionPlan &plan = whole.functions().front();
      const Pool &pool = *plan.mainPool();
      QVERIFY(pool.lowerBound <= pool.packed);
      QVERIFY(pool.lowerBound <= pool.curve.peak);
      for (const BufferId left : pool.buffers) {
        const std::int64_t end = *plan.offset(left) + *plan.size(left);
        QVERIFY(end <= pool.packed);
        for (const BufferId right : pool.buffers)
          if (left != right && plan[left].needed.overlaps(plan[right].needed) &&
              !areExclusive(plan.facts().arms, plan[left].arm, plan[right].arm))
            QVERIFY(end <= *plan.offset(right) ||
                    *plan.offset(right) + *plan.size(right) <= *plan.offset(left));
      }
    }
  }

  void theCurveIsTheFullestPath() {
    for (unsigned seed = 0; seed < 40; ++seed) {
      const MemoryPlan whole = randomPlan(seed, 30);
      const FunctionPlan &plan = whole.functions().front();
      for (const OpId time : IdRange<OpId>{OpId(0), plan.facts().span.last}) {
        std::int64_t fullest = 0;
        for (const std::set<int> &path : {std::set{-1, 1}, {-1, 0, 2}, {-1, 0, 3}}) {
          std::int64_t bytes = 0;
          for (const BufferId id : plan.mainPool()->buffers)
            bytes += path.contains(plan[id].arm.toInt()) && plan[id].held.front().contains(time)
                         ? *plan.size(id)
                         : 0;
          fullest = std::max(fullest, bytes);
        }
        QCOMPARE(plan.mainPool()->curve.at(time), fullest);
      }
    }
  }

  void drawingIsBoundedByPixelsAndKeepsThePeak() {
    const MemoryPlan whole = randomPlan(1, 20'000);
    const FunctionPlan &plan = whole.functions().front();
    for (const TimelineMode mode : {TimelineMode::Lifetimes, TimelineMode::Arena}) {
      const TimelineModel model(plan, *plan.mainPool(), mode);
      TimelineView view = TimelineView::whole(model, {900, 240});
      const TimelineDrawing far = drawTimeline(model, view);
      QVERIFY(far.boxes.empty() && !far.folded.empty() && far.folded.size() < 4000);
      QVERIFY(far.curve.size() <= 2 * qsizetype{900});
      QCOMPARE(far.curve.boundingRect().top(), view.curveArea().top());
      view.last = 60;
      const TimelineDrawing near = drawTimeline(model, view);
      QVERIFY(near.boxes.size() > 5);
      for (const TimelineDrawing::Box &bar : near.boxes)
        QVERIFY(bar.box.width() >= smallestBar &&
                view.barArea().adjusted(-1, -1, 1, 1).contains(bar.box));
    }
  }
};

QTEST_GUILESS_MAIN(TimelineTest)
#include "TimelineTest.moc"
