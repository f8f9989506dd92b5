// All findings of an IREE compile, beside the plain compile.
#include "core/session/Programs.h"
#include "tests/bench/Bench.h"
#include "tests/support/Support.h"

namespace bufscope::bench {

void benchIree() {
  if (!test::hasCorpus())
    return;
  for (const auto &[name, file] : {std::pair("Toy Llama", "iree-test-suites/toy_llama.mlir"),
                                   {"ResNet-34", "lean4-mlir/resnet34_fwd.mlir"}}) {
    const QString path = test::corpusPath(QString("models/") + file);
    QStringList plain = {findIreeProgram("iree-compile"), path, "-o", "/dev/null"};
    const QJsonObject tool = test::cli({"steps", path, "--json"}).json()["tool"].toObject();
    for (const auto argument : tool["arguments"].toArray())
      plain << argument.toString();
    const std::vector<Cost> costs = measure({plain, {test::bufscopePath(), "explain", path}}, 3);
    heading(QString(name) + ", through IREE");
    report("iree-compile", costs[0].seconds * 1000, "ms");
    report("bufscope explain", costs[1].seconds * 1000, "ms", 1250 * costs[0].seconds, "1.25x");
  }
}

} // namespace bufscope::bench
