// Large inputs: how time and memory grow, what weights cost, and whether the window keeps moving.
#include "core/session/Blocking.h"
#include "core/session/Lookahead.h"
#include "tests/bench/Bench.h"
#include "tests/support/Programs.h"
#include "tests/support/Weights.h"
#include "tests/support/Window.h"

namespace bufscope::bench {
namespace {

QStringList bare(const QString &path) {
  const QString pipeline =
      test::cli({"steps", "-", "--json"}, test::layeredModel(1)).json()["pipeline"].toString();
  return {test::mlirOptPath(), path, "--pass-pipeline=" + pipeline,
          "--mlir-elide-elementsattrs-if-larger=32", "--mlir-elide-resource-strings-if-larger=32"};
}

struct OwnCost : Cost {
  double passSeconds = 0;
};

/// What `explain` takes beyond the passes themselves.
OwnCost ownCost(const QString &path) {
  QElapsedTimer clock;
  std::vector<double> times;
  std::vector<double> passTimes;
  for (int run = 0; run < 5; ++run) {
    clock.start();
    test::Opened opened(test::readAll(path), {}, test::Opened::Wait::No);
    const Lookahead asInTheCommandAndTheWindow(opened.session);
    waitForRun(opened.session);
    std::ignore = opened.report();
    const double seconds = static_cast<double>(clock.elapsed()) / 1000;
    double &inPasses = passTimes.emplace_back();
    for (const Step &step : opened.run().steps)
      inPasses += step.parent || step.stage < 0 ? 0 : step.seconds;
    times.push_back(seconds - inPasses);
  }
  return {{median(times), sharedPeakMebibytes({test::bufscopePath(), "explain", path}) -
                              sharedPeakMebibytes(bare(path))},
          median(passTimes)};
}

void timeGrowth(const QString &what, const QString &small, const QString &large) {
  heading("explain apart from the passes, with ten times the " + what);
  const OwnCost before = ownCost(small);
  const OwnCost after = ownCost(large);
  report("time at the small size", before.seconds * 1000, "ms");
  report("time at the large size", after.seconds * 1000, "ms", 12'000 * before.seconds, "12x");
  report("growth of the passes themselves", after.passSeconds / before.passSeconds, "x");
  report("memory at the small size", before.mebibytes, "MiB");
  report("memory at the large size", after.mebibytes, "MiB", 12 * before.mebibytes, "12x");
}

QString weightedModel(const QTemporaryDir &folder) {
  QFile file(folder.filePath("weights.mlir"));
  if (!file.open(QIODevice::WriteOnly))
    qFatal("cannot write %s", qPrintable(file.fileName()));
  test::writeWeightedModel(file, 1024);
  return file.fileName();
}

void timeWeights(const QString &path) {
  heading("1 GiB of weights");
  const double theirs = sharedPeakMebibytes(bare(path));
  report("peak memory of mlir-opt", theirs, "MiB");
  report("of bufscope explain", sharedPeakMebibytes({test::bufscopePath(), "explain", path}), "MiB",
         1.5 * theirs, "1.5x");
}

void visitEveryPanel(const QString &name, const QString &path, const RunOptions &options = {}) {
  heading(name + ", through every panel");
  test::Window window;
  StallWatch stalls;
  std::pair<qint64, QString> longest;
  auto watch = [&](const QString &what, const std::function<void()> &act) {
    act();
    window.settle(std::chrono::minutes(20));
    longest = std::max(longest, {std::exchange(stalls.longest, 0), what});
  };
  watch("opening", [&] {
    window.document().open(path, options);
    test::waitUntil([&] { return window.session().source() != nullptr; });
  });
  const StepId first = window.selection().position().step;
  const StepId last = window.session().run().findingsStep();
  for (Panel *panel : window.panels().all())
    for (const StepId step : {first, last})
      watch(panel->windowTitle(), [&] {
        window.panels().bringUp(panel);
        window.selection().goToStep(step, step == first);
      });
  window.panels().bringUp(window.panels().all().front());
  window.settle();
  report("move to a visited step",
         timeOf(
             [&] {
               window.selection().goToStep(first, true);
               test::waitUntil([&] { return window.selection().listing() != nullptr; });
               QCoreApplication::processEvents();
             },
             1) *
             1000,
         "ms", 50, "50 ms");
  watch("running again", [&] { window.document().reload(); });
  report("longest stall of the GUI thread: " + longest.second, static_cast<double>(longest.first),
         "ms", 50, "50 ms");
}

} // namespace

void benchScale() {
  const QTemporaryDir folder;
  auto model = [&](int layers, int functions) {
    return test::put(folder, QString("%1x%2.mlir").arg(layers).arg(functions),
                     test::layeredModel(layers, functions));
  };
  timeGrowth("functions (200 to 2,000)", model(2, 200), model(2, 2000));
  timeGrowth("layers (100 to 1,000)", model(100, 1), model(1000, 1));
  timeWeights(weightedModel(folder));
}

void benchPanels() {
  const QTemporaryDir folder;
  visitEveryPanel("100,000 ops in 375 functions",
                  test::put(folder, "wide.mlir", test::layeredModel(8, 375)));
  visitEveryPanel("2,000 functions", test::put(folder, "many.mlir", test::layeredModel(2, 2000)));
  visitEveryPanel("100,000 ops in one function",
                  test::put(folder, "deep.mlir", test::layeredModel(3000)));
  visitEveryPanel("1 GiB of weights", weightedModel(folder));
  if (test::hasCorpus())
    visitEveryPanel("ResNet-34 with every pass of IREE",
                    test::corpusPath("models/lean4-mlir/resnet34_fwd.mlir"),
                    {.wish = {.everyPass = true}});
}

} // namespace bufscope::bench
