// Times ResNet-50 from file to result, beside mlir-opt and mlir-runner, and with the trace off.
#include "tests/support/Support.h"

#include <QDir>
#include <QElapsedTimer>

#include <cstdio>

namespace {

using namespace bufscope::test;

constexpr int rounds = 5;

double secondsFor(const std::function<Output()> &work) {
  QElapsedTimer clock;
  clock.start();
  const Output output = work();
  if (output.status != 0 || !output.out.contains("0.001"))
    qFatal("the run failed: %s", output.err.constData());
  return static_cast<double>(clock.nsecsElapsed()) / 1e9;
}

Output runPeer(const QString &model, const QString &preset) {
  const QString pipeline = preset.chopped(1) +
                           ",convert-linalg-to-loops,expand-strided-metadata,lower-affine,convert-"
                           "scf-to-cf,convert-to-llvm,reconcile-unrealized-casts)";
  const QDir tools = QFileInfo(mlirOptPath()).dir();
  return runProgram(tools.filePath("mlir-runner"),
                    {"-O3", "-entry-point-result=void",
                     "-shared-libs=" + tools.filePath("../lib/libmlir_runner_utils.so") + "," +
                         tools.filePath("../lib/libmlir_c_runner_utils.so")},
                    mlirOpt({model, "--pass-pipeline=" + pipeline}).out);
}

} // namespace

int main(int argc, char **argv) {
  const QCoreApplication application(argc, argv);
  if (!hasCorpus()) {
    std::puts("Running ResNet-50 is skipped: the public corpus is not there.");
    return 0;
  }
  const QString model = corpusPath("models/imex/resnet-50-linalg.mlir");
  double traced = std::numeric_limits<double>::infinity();
  double untraced = traced;
  for (int round = 0; round < rounds; ++round) {
    traced = std::min(traced, secondsFor([&] { return cli({"run", model}); }));
    untraced = std::min(untraced, secondsFor([&] { return cli({"run", model, "--no-trace"}); }));
  }
  std::printf("ResNet-50's @main, from file to result (best of %d)\n", rounds);
  std::printf("  bufscope run             %6.2f s\n", traced);
  std::printf("  bufscope run --no-trace  %6.2f s  (the trace adds %.1f%%)\n", untraced,
              (traced / untraced - 1) * 100);
  static_cast<void>(std::fflush(stdout));
  if (QCoreApplication::arguments().contains("--no-peer"))
    return 0;
  const QString preset = cli({"steps", model, "--json"}).json().value("pipeline").toString();
  const double peer = secondsFor([&] { return runPeer(model, preset); });
  std::printf("  mlir-opt | mlir-runner   %6.2f s  (one run; %.1f times as long)\n", peer,
              peer / traced);
  return 0;
}
