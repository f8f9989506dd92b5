// The inputs that the benchmark times.
#pragma once

#include "tests/support/Programs.h"
#include "tests/support/Support.h"

namespace bufscope::bench {

struct Input {
  QString name;
  QString path;
};

/// The real models are left out if the corpus is not there.
inline std::vector<Input> inputsIn(const QTemporaryDir &folder) {
  std::vector<Input> inputs = {{"A small case", test::casePath("tile-slices-outer-tensor")}};
  if (test::hasCorpus()) {
    inputs.push_back({"ResNet-50", test::corpusPath("models/imex/resnet-50-linalg.mlir")});
    inputs.push_back(
        {"DeepSeek decode", test::corpusPath("models/buddy-mlir/subgraph0_decode_linalg.mlir")});
  }
  for (const int functions : {30, 300})
    inputs.push_back({QString("Generated, %1 functions of 8 layers").arg(functions),
                      test::put(folder, QString::number(functions) + ".mlir",
                                test::layeredModel(8, functions))});
  return inputs;
}

} // namespace bufscope::bench
