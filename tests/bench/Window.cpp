// The window: how soon things are on screen, and how long it ever stands still.
#include "tests/support/Window.h"

#include "tests/bench/Bench.h"
#include "tests/bench/Inputs.h"
#include "tests/support/Buffers.h"
#include "views/findings/FindingsPanel.h"
#include "views/graph/AliasPanel.h"
#include "views/memory/TimelineCanvas.h"

#include <QCheckBox>
#include <QElapsedTimer>

namespace bufscope::bench {
namespace {

using test::waitUntil;

double millisecondsOf(const std::function<void()> &work) { return timeOf(work, 1) * 1000; }

struct GraphTimes {
  double conflict = 0;
  double whole = 0;
};

GraphTimes timeInput(const Input &input) {
  heading(input.name + ", in the window");
  test::Window window;
  const StallWatch stalls;
  const double shown = millisecondsOf([&] {
    window.document().open(input.path);
    waitUntil([&] { return window.selection().listing() != nullptr; });
  });
  report(window.session().isRunning() ? "input shown, with the passes still running"
                                      : "input shown",
         shown, "ms");
  report("first finding shown",
         shown + millisecondsOf([&] {
           waitUntil([&] { return window.selection().isChosen() && window.selection().listing(); });
         }),
         "ms");
  window.settle();
  report("step to the last pass", millisecondsOf([&] {
           window.selection().goToStep(window.session().run().lastStep());
           waitUntil([&] { return window.selection().listing() != nullptr; });
         }),
         "ms");
  window.settle();

  // The models have conflicts only with `cse` before One-Shot.
  Pipeline pipeline = window.session().run().pipeline;
  pipeline.stages.insert(std::ranges::find(pipeline.stages, "one-shot-bufferize", &Stage::name),
                         {.name = "cse"});
  window.session().changePipeline(pipeline);
  window.settle();
  window.clickRow(window.bringUp<FindingsPanel>(),
                  input.name.contains("small") ? "loop-init" : "read-after-write");
  AliasPanel &panel = *window.panels().get<AliasPanel>();
  auto untilDrawn = [&](const std::function<void()> &ask) {
    return millisecondsOf([&] {
      const std::string title = panel.canvas().drawing().graph.title;
      ask();
      waitUntil([&] { return panel.canvas().drawing().graph.title != title; });
      panel.canvas().repaint();
    });
  };
  const GraphTimes times{untilDrawn([&] { window.panels().bringUp(&panel); }),
                         untilDrawn([&] { panel.findChild<QCheckBox *>()->click(); })};
  report("first graph of a conflict", times.conflict, "ms");
  report("whole function, folded", times.whole, "ms");
  report("longest stall of the GUI thread", static_cast<double>(stalls.longest), "ms");
  return times;
}

void timeTimeline() {
  heading("Timeline");
  double smallest = 0;
  for (const std::size_t count : {1'000, 100'000}) {
    const MemoryPlan plan = test::randomPlan(1, count);
    const FunctionPlan &function = plan.functions().front();
    const auto model = std::make_shared<const TimelineModel>(function, *function.mainPool(),
                                                             TimelineMode::Lifetimes);
    TimelineCanvas canvas;
    canvas.resize(1200, 260);
    report(QString("draw list for %1 buffers, once for each zoom").arg(count),
           timeOf([&] { canvas.setModel(model); }, 21) * 1000, "ms");
    QImage image(canvas.size(), QImage::Format_RGB32);
    const double paint = timeOf([&] { canvas.render(&image); }, 21) * 1000;
    report(QString("paint %1 buffers").arg(count), paint, "ms", 3 * std::exchange(smallest, paint),
           "3x that of 1,000");
  }
}

} // namespace

void benchWindow() {
  const QTemporaryDir folder;
  std::map<QString, GraphTimes> times;
  for (const Input &input : inputsIn(folder))
    times[input.name] = timeInput(input);
  timeTimeline();
  if (!test::hasCorpus())
    return;
  heading("Graphs beside mlir-opt");
  const QString resNet = test::corpusPath("models/imex/resnet-50-linalg.mlir");
  const double peer =
      measure({{test::mlirOptPath(), "--view-op-graph", resNet}}, 1)[0].seconds * 1000;
  const GraphTimes small = times["ResNet-50"];
  const GraphTimes large = times["DeepSeek decode"];
  report("mlir-opt --view-op-graph, ResNet-50", peer, "ms");
  report("conflict, ResNet-50", small.conflict, "ms", peer / 50, "50x sooner");
  report("whole function, ResNet-50", small.whole, "ms", peer / 50, "50x sooner");
  report("conflict, DeepSeek", large.conflict, "ms", 4 * small.conflict, "4x ResNet-50");
  report("whole function, DeepSeek", large.whole, "ms", 4 * small.whole, "4x ResNet-50");
}

} // namespace bufscope::bench
