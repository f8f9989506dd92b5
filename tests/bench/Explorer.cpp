// From a file to its first graph, beside Model Explorer.
#include "tests/bench/Bench.h"
#include "tests/support/Window.h"
#include "views/graph/AliasPanel.h"

namespace bufscope::bench {

void benchExplorer() {
  if (!test::hasCorpus())
    return;
  const QString path = test::corpusPath("models/lean4-mlir/resnet34_fwd.mlir");
  std::vector<double> ours(3);
  for (double &seconds : ours) {
    std::optional<test::Window> window;
    seconds = timeOf(
        [&] {
          AliasPanel &panel = *window.emplace().panels().get<AliasPanel>();
          window->panels().bringUp(&panel);
          window->document().open(path);
          if (!test::waitUntil([&] { return !panel.canvas().drawing().graph.nodes.empty(); }))
            qFatal("no graph was drawn");
          panel.canvas().repaint();
        },
        1);
  }
  const test::Output peer =
      test::runProgram(QCoreApplication::applicationDirPath() + "/../explorer/bin/python",
                       {test::casePath({}).section('/', 0, -3) + "/bench/time_explorer.py", path});
  if (peer.status != 0)
    qFatal("%s", peer.err.constData());
  heading("ResNet-34, from the file to its first graph");
  report("Model Explorer, at least", peer.out.trimmed().toDouble() * 1000, "ms");
  report("bufscope", median(ours) * 1000, "ms", peer.out.trimmed().toDouble() * 1000 / 20,
         "20x sooner");
}

} // namespace bufscope::bench
