#include "tests/support/Programs.h"

#include <QStringList>

#include <random>

namespace bufscope::test {
namespace {

class RandomWriter {
public:
  explicit RandomWriter(unsigned seed) : random(seed) {}

  QString write(int count) {
    text = "func.func @f(%a: T, %b: T {bufferization.writable = false}, %s: f32, %i: index, %p: "
           "i1) -> (T, T, f32) {\n"
           "%c0 = arith.constant 0 : index\n%c1 = arith.constant 1 : index\n%c3 = arith.constant 3 "
           ": index\n"
           "%k = arith.constant dense<2.0> : T\n";
    while (serial < count)
      addOp();
    text += QString("return %1, %2, %3 : T, T, f32\n}\n")
                .arg(tensors.back(), pick(tensors), scalars.back());
    return text.replace("T", "tensor<8xf32>").replace("H", "tensor<4xf32>");
  }

private:
  /// Mostly a recent one, so that chains form.
  QString pick(const QStringList &names) {
    const auto reach = static_cast<unsigned>(
        random() % 3 == 0 ? names.size() : std::min<qsizetype>(names.size(), 3));
    return names[names.size() - 1 - static_cast<qsizetype>(random() % reach)];
  }

  QString emit(const QString &op) {
    const QString name = "%v" + QString::number(serial++);
    text += name + " = " + op + "\n";
    return name;
  }

  void addOp() {
    const QString x = pick(tensors);
    const QString y = pick(tensors);
    const QString z = pick(tensors);
    const QString scalar = pick(scalars);
    const QString from = QString::number(4 * (random() % 2));
    const QString to = QString::number(4 * (random() % 2));
    switch (random() % 8) {
    case 0:
      tensors << emit("linalg.fill ins(" + scalar + " : f32) outs(" + emit("tensor.empty() : T") +
                      " : T) -> T");
      break;
    case 1:
    case 2:
      tensors << emit("linalg.add ins(" + x + ", " + y + " : T, T) outs(" + z + " : T) -> T");
      break;
    case 3:
      tensors << emit("tensor.insert " + scalar + " into " + x + "[%i] : T");
      break;
    case 4:
      scalars << emit("arith.addf " + scalar + ", " + emit("tensor.extract " + x + "[%i] : T") +
                      " : f32");
      break;
    case 5: {
      const QString half = emit("tensor.extract_slice " + x + "[" + from + "] [4] [1] : T to H");
      const QString squared =
          emit("linalg.mul ins(" + half + ", " + half + " : H, H) outs(" + half + " : H) -> H");
      tensors << emit("tensor.insert_slice " + squared + " into " + y + "[" + to +
                      "] [4] [1] : H into T");
      break;
    }
    case 6:
      tensors << emit("scf.for %j = %c0 to %c3 step %c1 iter_args(%acc = " + x +
                      ") -> T {\n%next = linalg.add ins(%acc, " + y +
                      " : T, T) outs(%acc : T) -> T\nscf.yield %next : T\n}");
      break;
    default:
      tensors << emit("scf.if %p -> T {\n%set = tensor.insert %s into " + x +
                      "[%c0] : T\nscf.yield %set : T\n} else {\nscf.yield " + y + " : T\n}");
    }
  }

  std::mt19937 random;
  QString text;
  QStringList tensors{"%k", "%b", "%a"};
  QStringList scalars{"%s"};
  int serial = 0;
};

} // namespace

QByteArray randomProgram(unsigned seed, int count) {
  return RandomWriter(seed).write(count).toUtf8();
}

QByteArray insertChain(int length) {
  QString text = "func.func @chain(%row: tensor<3xi16>) -> T {\n%s0 = tensor.empty() : T\n";
  for (int row = 0; row < length; ++row)
    text += QString("%s%2 = tensor.insert_slice %row into %s%1[%1, 0] [1, 3] [1, 1] : "
                    "tensor<3xi16> into T\n")
                .arg(row)
                .arg(row + 1);
  text += QString("return %s%1 : T\n}\n").arg(length);
  return text.replace("T", QString("tensor<%1x3xi16>").arg(length)).toUtf8();
}

QByteArray layeredModel(int layers, int functions) {
  // In a layer, `$` is its number and `^` that of the next.
  const QString layer = R"(
    %eq$ = tensor.empty() : T
    %zq$ = linalg.fill ins(%zero : f32) outs(%eq$ : T) -> T
    %q$ = linalg.matmul ins(%x$, %w : T, T) outs(%zq$ : T) -> T
    %k$ = linalg.matmul ins(%w, %x$ : T, T) outs(%zq$ : T) -> T
    %et$ = tensor.empty() : T
    %kt$ = linalg.transpose ins(%k$ : T) outs(%et$ : T) permutation = [1, 0]
    %scores$ = linalg.matmul ins(%q$, %kt$ : T, T) outs(%zeros : T) -> T
    %ep$ = tensor.empty() : T
    %probs$ = linalg.exp ins(%scores$ : T) outs(%ep$ : T) -> T
    %eo$ = tensor.empty() : T
    %zo$ = linalg.fill ins(%zero : f32) outs(%eo$ : T) -> T
    %o$ = linalg.matmul ins(%probs$, %x$ : T, T) outs(%zo$ : T) -> T
    %er$ = tensor.empty() : T
    %x^ = linalg.add ins(%o$, %x$ : T, T) outs(%er$ : T) -> T)";
  QString body = "(%x0: T, %w: T) -> T {\n    %zero = arith.constant 0.0 : f32\n    %zeros = "
                 "arith.constant dense<0.0> : T";
  for (int index = 0; index < layers; ++index)
    body += QString(layer)
                .replace('$', QString::number(index))
                .replace('^', QString::number(index + 1));
  body += "\n    return %x" + QString::number(layers) + " : T\n}\n";
  const QByteArray typed = body.replace("T", "tensor<64x64xf32>").toUtf8();
  QByteArray text;
  for (int index = 0; index < functions; ++index)
    text += "func.func @model" + QByteArray::number(index) + typed;
  return text;
}

} // namespace bufscope::test
