#include "tests/support/Programs.h"

#include <QStringList>

#include <random>

namespace bufscope::test {
namespace {

class RandomWriter {
public:
  RandomWriter(unsigned seed, bool hasTraps) : random(seed), hasTraps(hasTraps) {}

  QString write(int count) {
    text = "func.func @f(%a: T, %b: T {bufferization.writable = false}, %s: f32, %i: index, %p: "
           "i1) -> (T, T, f32) {\n"
           "%c0 = arith.constant 0 : index\n%c1 = arith.constant 1 : index\n%c3 = arith.constant 3 "
           ": index\n"
           "%k = arith.constant dense<2.0> : T\n";
    if (hasTraps)
      text += "%c2 = arith.constant 2 : index\n%c4 = arith.constant 4 : index\n"
              "%c5 = arith.constant 5 : index\n%m = memref.alloca() : memref<index>\n"
              "memref.store %c1, %m[] : memref<index>\n%blank = tensor.empty() : T\n"
              "%shared = linalg.fill ins(%s : f32) outs(%blank : T) -> T\n";
    while (serial < count)
      (hasTraps && random() % 2 == 0) ? addTrap() : addOp();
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

  /// Each comes in a form that a fix may rewrite, and in one that only looks so.
  void addTrap() {
    const QString x = pick(tensors);
    const QString y = pick(tensors);
    const bool isFixable = random() % 2 == 0;
    auto squared = [&](const QString &half) {
      return emit("linalg.mul ins(" + half + ", " + half + " : H, H) outs(" + half + " : H) -> H");
    };
    auto insert = [&](const QString &half, const QString &offset) {
      tensors << emit("tensor.insert_slice " + half + " into " + x + "[" + offset +
                      "] [4] [1] : H into T");
    };
    switch (random() % 6) {
    case 0:
      tensors << emit("linalg.generic {indexing_maps = [affine_map<(d) -> (" +
                      QString(isFixable ? "d" : "7 - d") +
                      ")>, affine_map<(d) -> (d)>], iterator_types = [\"parallel\"]} ins(" + x +
                      " : T) outs(" + pick({"%k", "%shared", y}) +
                      " : T) {\n^bb0(%in: f32, %out: f32):\n%sum = arith.subf %out, %in : f32\n"
                      "linalg.yield %sum : f32\n} -> T");
      break;
    case 1:
      tensors << emit("scf.for %j = %c0 to %c5 step " + QString(isFixable ? "%c4" : "%c2") +
                      " iter_args(%acc = " + x + ") -> T {\n%tile = tensor.extract_slice " + x +
                      "[%j] [4] [1] : T to H\n%twice = linalg.add ins(%tile, %tile : H, H) "
                      "outs(%tile : H) -> H\n%next = tensor.insert_slice %twice into %acc[%j] [4] "
                      "[1] : H into T\nscf.yield %next : T\n}");
      break;
    case 2: {
      const QString from = emit("arith.minui %i, %c3 : index");
      const QString half =
          squared(emit("tensor.extract_slice " + x + "[" + from + "] [4] [1] : T to H"));
      insert(half, emit(isFixable ? "arith.minui %c3, %i : index" : "arith.maxui %c3, %i : index"));
      break;
    }
    case 3: {
      const QString half =
          emit("linalg.fill ins(%s : f32) outs(" + emit("tensor.empty() : H") + " : H) -> H");
      if (!isFixable)
        text += "memref.store %c" + QString::number(random() % 5) + ", %m[] : memref<index>\n";
      insert(half, emit("memref.load %m[] : memref<index>"));
      break;
    }
    case 4: {
      const QString input = emit("linalg.add ins(" + x + ", " + y + " : T, T) outs(" +
                                 emit("tensor.empty() : T") + " : T) -> T");
      if (!isFixable)
        tensors << input;
      tensors << emit("linalg.sub ins(" + y + ", " + input + " : T, T) outs(" +
                      emit("tensor.empty() : T") + " : T) -> T");
      break;
    }
    default:
      tensors << emit("tensor.pad " +
                      squared(emit("tensor.extract_slice " + x + "[1] [4] [1] : T to H")) +
                      " low[1] high[3] {\n^bb0(%at: index):\ntensor.yield %s : f32\n} : H to T");
    }
  }

  std::mt19937 random;
  bool hasTraps;
  QString text;
  QStringList tensors{"%k", "%b", "%a"};
  QStringList scalars{"%s"};
  int serial = 0;
};

} // namespace

QByteArray randomProgram(unsigned seed, int count) {
  return RandomWriter(seed, /*hasTraps=*/false).write(count).toUtf8();
}

QByteArray fixableProgram(unsigned seed, int count) {
  return RandomWriter(seed, /*hasTraps=*/true).write(count).toUtf8();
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
