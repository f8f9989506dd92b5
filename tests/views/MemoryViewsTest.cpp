// The timeline and the other memory panels, through the window.
#include "tests/support/Window.h"
#include "views/memory/BuffersPanel.h"
#include "views/memory/MemoryGraphPanels.h"
#include "views/memory/PlacementPanel.h"
#include "views/memory/StepPlotPanel.h"
#include "views/memory/TimelinePanel.h"
#include "views/steps/StepsPanel.h"

#include <QtWidgets>

using namespace bufscope;
using namespace bufscope::test;

class MemoryViewsTest : public QObject {
  Q_OBJECT

  const QString sample = casePath("peak-memory-late-frees");

  static QString figuresOf(Window &window) {
    return window.bringUp<TimelinePanel>().findChild<QLabel *>("figures")->text();
  }

private Q_SLOTS:
  void showsThePeakAndWhoIsAliveThere() {
    Window window;
    window.open(sample);
    VERIFY_HAS(figuresOf(window), "peak 4 MiB, packed 2 MiB, lower bound 2 MiB");
    auto &timeline = window.bringUp<TimelinePanel>();
    VERIFY_HAS(detailsOf(timeline), "Alive at the peak: 4 MiB\n%e1 1 MiB, already dead");
    TimelineCanvas &canvas = timeline.canvas();
    QCOMPARE(canvas.drawing().boxes.size(), 4U);
    QVERIFY(canvas.drawing().boxes[0].wasteLeft < canvas.drawing().boxes[0].box.right());

    for (const std::size_t bar : {0, 2}) {
      QTest::mouseClick(&canvas, Qt::LeftButton, {},
                        canvas.drawing().boxes[bar].box.center().toPoint());
      window.settle();
    }
    QCOMPARE(window.selectedLabel(), "%e3");
    VERIFY_HAS(detailsOf(timeline), "%e1 and %e3 can share, which saves 1 MiB");
    QTest::mouseClick(&canvas, Qt::LeftButton, {},
                      QPoint(qRound(canvas.drawing().boxes[1].box.left()) + 3, 25));
    window.settle();
    VERIFY_HAS(detailsOf(timeline), "Alive at the cursor: 2 MiB");
    const double span = canvas.drawing().view.last - canvas.drawing().view.first;
    window.press("+");
    QCOMPARE(canvas.drawing().view.last - canvas.drawing().view.first, span / 2);

    QTest::keyClick(timeline.findChild<QComboBox *>("Picture"), Qt::Key_Down);
    window.settle();
    window.press("0");
    std::set<double> offsets;
    for (const TimelineDrawing::Box &bar : canvas.drawing().boxes)
      offsets.insert(bar.box.top());
    QCOMPARE(offsets.size(), 2U);
  }

  void followsTheStep() {
    Window window;
    window.open(sample, withPreset("placement"));
    window.clickRow(window.bringUp<StepsPanel>(), "input");
    QCOMPARE(window.bringUp<TimelinePanel>().poolTitle(), "tensors");
    auto &plot = window.bringUp<StepPlotPanel>();
    QCOMPARE(plot.figures().back().peak, 2 << 20);
    QTest::mouseClick(&plot, Qt::LeftButton, {},
                      stepColumn(plot.size(), plot.figures().size() - 1, plot.figures().size())
                          .center()
                          .toPoint());
    window.settle();
    QCOMPARE(window.selectedPass(), "optimize-allocation-liveness");
    auto &placement = window.bringUp<PlacementPanel>();
    VERIFY_HAS(placement.findChild<QLabel *>()->text(), "peak 4 MiB before, 2 MiB after");
    window.clickRow(placement, "%e2 was freed");
    QCOMPARE(window.selectedLabel(), "%e2");
    QCOMPARE(window.selectedPass(), "optimize-allocation-liveness");
  }

  void bindsDynamicSizes() {
    const QTemporaryDir folder;
    Window window;
    window.open(put(folder, "dynamic.mlir",
                    "func.func @f(%n: index) -> tensor<?xf32> { %e = tensor.empty(%n) : "
                    "tensor<?xf32>\nreturn %e : tensor<?xf32> }"));
    VERIFY_HAS(figuresOf(window), "unknown");
    VERIFY_HAS(rowsOf(window.bringUp<BuffersPanel>()), "%e heap 4·%n B");
    auto *input = window.bringUp<TimelinePanel>().findChild<QLineEdit *>();
    QTest::keyClicks(input, "%n=256");
    QTest::keyClick(input, Qt::Key_Return);
    window.settle();
    VERIFY_HAS(figuresOf(window), "peak 1 KiB");
  }

  void drawsReuseAndLiveness() {
    Window window;
    window.open(sample);
    auto &reuse = window.bringUp<ReusePanel>();
    for (const char *name : {"%e1", "%e2"}) {
      const auto &nodes = reuse.canvas().drawing().graph.nodes;
      const NodeId node(std::ranges::find(nodes, name, &Node::title) - nodes.begin());
      reuse.canvas().centreOn(node);
      QTest::mouseClick(&reuse.canvas(), Qt::LeftButton, {}, reuse.canvas().pixelOf(node));
      window.settle();
    }
    VERIFY_HAS(detailsOf(reuse), "%e1 and %e2 can share");
    window.open(casePath("tile-slices-outer-tensor"));
    QCOMPARE(window.bringUp<LivenessPanel>().canvas().drawing().graph.nodes[NodeId(1)].badge,
             "in: %grid %gain %all");
  }
};

QTEST_MAIN(MemoryViewsTest)
#include "MemoryViewsTest.moc"
