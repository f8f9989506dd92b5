// The findings of an IREE compile beside the plain compile, and a large saved log.
#include "core/session/Programs.h"
#include "tests/bench/Bench.h"
#include "tests/support/Programs.h"
#include "tests/support/Window.h"
#include "views/findings/FindingsPanel.h"

#include <QElapsedTimer>

namespace bufscope::bench {
namespace {

/// From opening the file until the Findings panel has rows.
double secondsToHostFindings(const QString &path) {
  test::Window window;
  const double seconds = timeOf(
      [&] {
        window.document().open(path);
        test::waitUntil(
            [&] { return !test::rowsOf(*window.panels().get<FindingsPanel>()).isEmpty(); });
      },
      1);
  window.settle();
  return seconds;
}

void timeModel(const QString &name, const QString &path) {
  QStringList plain = {findIreeProgram("iree-compile"), path, "-o", "/dev/null"};
  const QJsonObject tool = test::cli({"steps", path, "--json"}).json()["tool"].toObject();
  for (const auto argument : tool["arguments"].toArray())
    plain << argument.toString();
  const std::vector<Cost> costs = measure({plain, {test::bufscopePath(), "explain", path}}, 3);
  const double host = median(
      {secondsToHostFindings(path), secondsToHostFindings(path), secondsToHostFindings(path)});
  heading(name + ", through IREE");
  report("iree-compile", costs[0].seconds * 1000, "ms");
  report("host findings, in the window", host * 1000, "ms", 600 * costs[0].seconds, "0.6x");
  report("bufscope explain", costs[1].seconds * 1000, "ms", 1250 * costs[0].seconds, "1.25x");
}

void timeLog() {
  constexpr qsizetype size = 200'000'000;
  const QByteArray once =
      test::mlirOpt({"--mlir-print-ir-after-all",
                     "--pass-pipeline=builtin.module(one-shot-bufferize{bufferize-function-"
                     "boundaries},func.func(canonicalize,cse))"},
                    test::layeredModel(8, 30))
          .err;
  const QTemporaryDir folder;
  const QString path = test::put(folder, "large.log", once.repeated((size / once.size()) + 1));
  heading("A log of 200 MB, in the window");
  test::Window window;
  QElapsedTimer clock;
  clock.start();
  window.document().open(path);
  test::waitUntil([&] { return window.selection().listing() != nullptr; });
  report(window.session().isRunning() ? "first step shown, while the rest is indexed"
                                      : "first step shown",
         static_cast<double>(clock.elapsed()), "ms");
  test::waitUntil([&] { return !window.session().isRunning(); });
  report(QString("all %1 steps indexed").arg(window.session().run().steps.size()),
         static_cast<double>(clock.elapsed()), "ms");
}

} // namespace

void benchIree() {
  timeLog();
  if (!test::hasCorpus())
    return;
  timeModel("Toy Llama", test::corpusPath("models/iree-test-suites/toy_llama.mlir"));
  timeModel("ResNet-34", test::corpusPath("models/lean4-mlir/resnet34_fwd.mlir"));
}

} // namespace bufscope::bench
