// The commands beside mlir-opt.
#include "tests/bench/Bench.h"
#include "tests/bench/Inputs.h"

namespace bufscope::bench {

void benchCommands() {
  const QTemporaryDir folder;
  for (const Input &input : inputsIn(folder)) {
    const QString pipeline =
        "--pass-pipeline=" +
        test::cli({"steps", input.path, "--json"}).json()["pipeline"].toString();
    const QStringList bare = {test::mlirOptPath(), input.path, pipeline};
    auto command = [&](const char *name) {
      return QStringList{test::bufscopePath(), name, input.path};
    };
    const std::vector<Cost> costs =
        measure({bare, command("steps"), command("explain"), command("memory"),
                 command("memory") << "--json", command("decisions")},
                input.name.contains("300") ? 3 : 7);
    const double base = costs[0].seconds * 1000;
    heading(input.name);
    report("mlir-opt", base, "ms");
    report("mlir-opt --mlir-print-ir-after-all",
           measure({bare + QStringList("--mlir-print-ir-after-all")}, 1)[0].seconds * 1000, "ms");
    report("bufscope steps", costs[1].seconds * 1000, "ms", (1.15 * base) + 50, "1.15x + 50 ms");
    report("bufscope explain", costs[2].seconds * 1000, "ms", (2 * base) + 100, "2x + 100 ms");
    report("bufscope memory", costs[3].seconds * 1000, "ms", (1.3 * base) + 100, "1.3x + 100 ms");
    report("bufscope memory --json", costs[4].seconds * 1000, "ms");
    report("bufscope decisions", costs[5].seconds * 1000, "ms");
    report("mlir-opt, peak memory", costs[0].mebibytes, "MiB");
    report("bufscope steps and its worker, peak memory", costs[1].mebibytes, "MiB",
           2 * costs[0].mebibytes, "2x");
  }
}

} // namespace bufscope::bench
