// Times ResNet-50 from file to result, beside mlir-opt and mlir-runner, and with the trace off.
#include "tests/bench/Bench.h"
#include "tests/support/Support.h"

#include <QDir>

namespace bufscope::bench {
namespace {

using namespace test;

void runPeer(const QString &model, const QString &preset) {
  const QString pipeline = preset.chopped(1) +
                           ",convert-linalg-to-loops,expand-strided-metadata,lower-affine,"
                           "convert-scf-to-cf,convert-to-llvm,reconcile-unrealized-casts)";
  const QDir tools = QFileInfo(mlirOptPath()).dir();
  const QString libraries = tools.filePath("../lib/libmlir_runner_utils.so") + "," +
                            tools.filePath("../lib/libmlir_c_runner_utils.so");
  const Output ran = runProgram(tools.filePath("mlir-runner"),
                                {"-O3", "-entry-point-result=void", "-shared-libs=" + libraries},
                                mlirOpt({model, "--pass-pipeline=" + pipeline}).out);
  if (ran.status != 0)
    qFatal("mlir-runner failed: %s", ran.err.constData());
}

} // namespace

void benchExecute() {
  if (!hasCorpus()) {
    heading("Running ResNet-50 is skipped: the public corpus is not there");
    return;
  }
  heading("Running ResNet-50's @main, from file to result");
  const QString model = corpusPath("models/imex/resnet-50-linalg.mlir");
  const QJsonObject ran = cli({"run", model, "--json"}).json();
  if (ran["status"] != "ok")
    qFatal("ResNet-50 does not run");
  const double peer = timeOf([&] { runPeer(model, ran["pipeline"].toString()); }, 1);
  const std::vector<Cost> costs =
      measure({{bufscopePath(), "run", model}, {bufscopePath(), "run", model, "--no-trace"}});
  report("mlir-opt with loops, then mlir-runner -O3 (once)", peer, "s");
  report("bufscope run", costs[0].seconds, "s", peer / 4, "a quarter of that");
  report("bufscope run --no-trace", costs[1].seconds, "s");
  report("what the trace adds", (costs[0].seconds / costs[1].seconds - 1) * 100, "%", 10,
         "a tenth");
}

} // namespace bufscope::bench
