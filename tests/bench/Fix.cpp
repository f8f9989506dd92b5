// Times the search of `fix --all` on the real models, beside one run of the pipeline in mlir-opt.
#include "tests/bench/Bench.h"
#include "tests/support/Support.h"

namespace bufscope::bench {

void benchFix() {
  using namespace test;
  if (!hasCorpus()) {
    heading("The search for fixes is skipped: the public corpus is not there");
    return;
  }
  for (const auto &[name, file] :
       {std::pair("LeNet", "heir/lenet.mlir"),
        {"ResNet-50", "imex/resnet-50-linalg.mlir"},
        {"DeepSeek decode", "buddy-mlir/subgraph0_decode_linalg.mlir"}}) {
    heading(QString("Searching for the best fix of %1").arg(name));
    const QString model = corpusPath(QString("models/") + file);
    const QString pipeline = cli({"steps", model, "--json"}).json().value("pipeline").toString();
    const double bare =
        timeOf([&] { mlirOpt({model, "--pass-pipeline=" + pipeline, "-o", "/dev/null"}); });
    QJsonObject found;
    const double search = timeOf(
        [&] {
          found =
              cli({"fix", model, "--all", "--change-contracts", "--no-execute", "--json"}).json();
        },
        3);
    if (found.value("fixes").toArray().isEmpty())
      qFatal("no fix was found for %s", name);
    report("mlir-opt", bare, "s");
    report("bufscope fix --all --no-execute", search, "s", 100 * bare, "100 times that");
    report("runs of the pipeline", found.value("search")["candidates"].toDouble(), "");
  }
}

} // namespace bufscope::bench
