#include "tests/support/Weights.h"

#include <random>

namespace bufscope::test {
namespace {

constexpr qsizetype width = 1024;
constexpr int mebibytesPerLayer = 4;

QByteArray hexWeights(int layer) {
  std::minstd_rand random(layer + 1);
  std::uniform_real_distribution<float> weight(-0.03F, 0.03F);
  std::vector<float> weights(width * width);
  std::ranges::generate(weights, [&] { return weight(random); });
  return QByteArray::fromRawData(reinterpret_cast<const char *>(weights.data()),
                                 width * width * qsizetype{sizeof(float)})
      .toHex();
}

} // namespace

void writeWeightedModel(QIODevice &out, int mebibytes, WeightForm form) {
  const int layers = std::max(mebibytes / mebibytesPerLayer, 1);
  auto write = [&](QByteArray text, int layer) {
    out.write(text.replace('$', QByteArray::number(layer))
                  .replace('^', QByteArray::number(layer + 1))
                  .replace("T", "tensor<8x1024xf32>")
                  .replace("W", "tensor<1024x1024xf32>"));
  };
  write("func.func @model(%x0: T) -> T {\n  %zero = arith.constant 0.0 : f32\n", 0);
  for (int layer = 0; layer < layers; ++layer) {
    write("  %w$ = arith.constant ", layer);
    out.write(form == WeightForm::Inline ? "dense<\"0x" + hexWeights(layer) + "\">"
                                         : "dense_resource<w" + QByteArray::number(layer) + ">");
    write(" : W\n  %e$ = tensor.empty() : T\n  %z$ = linalg.fill ins(%zero : f32) outs(%e$ : T) -> "
          "T\n"
          "  %x^ = linalg.matmul ins(%x$, %w$ : T, W) outs(%z$ : T) -> T\n",
          layer);
  }
  write("  return %x$ : T\n}\n", layers);
  if (form == WeightForm::Inline)
    return;
  out.write("{-#\n  dialect_resources: {\n    builtin: {\n");
  for (int layer = 0; layer < layers; ++layer)
    out.write("      w" + QByteArray::number(layer) + ": \"0x04000000" + hexWeights(layer) +
              (layer + 1 < layers ? "\",\n" : "\"\n"));
  out.write("    }\n  }\n#-}\n");
}

} // namespace bufscope::test
