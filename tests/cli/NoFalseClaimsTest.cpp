// Inputs that look like a known cause or figure, and are another.
#include "tests/execute/Running.h"

using namespace bufscope;
using namespace bufscope::test;

class NoFalseClaimsTest : public QObject {
  Q_OBJECT

  static Output memory(const QByteArray &text, const QStringList &options = {}) {
    return cli(QStringList{"memory", "-", "--pipeline=builtin.module()"} + options, text);
  }
  static QJsonValue mainOf(const QByteArray &text, const QStringList &options = {}) {
    return memory(text, options + QStringList{"--json", "--function=main"})
        .json()
        .value("functions")[0];
  }

private Q_SLOTS:
  void explains_data() {
    QTest::addColumn<QByteArray>("text");
    QTest::addColumn<QString>("pipeline");
    QTest::addColumn<QString>("right");
    QTest::addColumn<QString>("wrong");
    const QString oneShot = "one-shot-bufferize{bufferize-function-boundaries}";
    const QString unanalysed =
        "one-shot-bufferize{bufferize-function-boundaries copy-before-write}";
    QTest::newRow("two reads") << QByteArray(R"(
!T = tensor<8xf32>
func.func @f(%a: !T, %s: f32) -> (!T, f32, f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = tensor.insert %s into %a[%c0] : !T
  %x = tensor.extract %a[%c1] : !T
  %y = tensor.extract %a[%c0] : !T
  return %r, %x, %y : !T, f32, f32
})") << oneShot << "[read-after-write]"
                               << "conservative";
    QTest::newRow("two reshapes") << QByteArray(R"(
!T = tensor<8xf32>
func.func @f(%a: !T, %s: f32) -> (tensor<2x4xf32>, f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %p = tensor.expand_shape %a [[0,1]] output_shape [2,4] : !T into tensor<2x4xf32>
  %q = tensor.expand_shape %a [[0,1]] output_shape [4,2] : !T into tensor<4x2xf32>
  %r = tensor.insert %s into %p[%c1,%c0] : tensor<2x4xf32>
  %x = tensor.extract %q[%c2,%c0] : tensor<4x2xf32>
  return %r, %x : tensor<2x4xf32>, f32
})") << oneShot << "[read-after-write]"
                                  << "conservative";
    QTest::newRow("a call") << QByteArray(R"(
!T = tensor<8xf32>
func.func private @g(%t: !T, %s: f32, %i: index) -> !T {
  %w = tensor.insert %s into %t[%i] : !T
  return %w : !T
}
func.func @f(%a: !T, %s: f32, %i: index, %n: index) -> (!T, f32) {
  %r = func.call @g(%a, %s, %i) : (!T, f32, index) -> !T
  %old = tensor.extract %a[%n] : !T
  return %r, %old : !T, f32
})") << "inline," + oneShot << "[read-after-write]"
                            << "to blame";
    QTest::newRow("one trip") << QByteArray(R"(
!T = tensor<8xf32>
func.func @f(%a: !T, %s: f32, %i: index, %n: index) -> (!T, f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %t = %c0 to %c1 step %c1 iter_args(%x = %a) -> !T {
    %w = tensor.insert %s into %x[%i] : !T
    scf.yield %w : !T
  }
  %old = tensor.extract %a[%n] : !T
  return %r, %old : !T, f32
})") << "canonicalize," + oneShot
                              << "[read-after-write]" << "to blame";
    QTest::newRow("no analysis") << QByteArray(R"(
!T = tensor<8xf32>
!H = tensor<4xf32>
func.func @f(%a: !T, %s: f32) -> !T {
  %e = tensor.empty() : !H
  %x = linalg.fill ins(%s : f32) outs(%e : !H) -> !H
  %r = tensor.insert_slice %x into %a[0] [4] [1] : !H into !T
  return %r : !T
})") << unanalysed << "%e [unknown]"
                                 << "No insert_slice";
    QTest::newRow("an anchor in a loop") << QByteArray(R"(
!T = tensor<8xf32>
!H = tensor<4xf32>
func.func @f(%a: !T, %s: f32, %n: index) -> !T {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %e = tensor.empty() : !H
  %r:2 = scf.for %t = %c0 to %n step %c1 iter_args(%o = %a, %tmp = %e) -> (!T, !H) {
    %x = linalg.fill ins(%s : f32) outs(%tmp : !H) -> !H
    %y = tensor.insert_slice %x into %o[%t] [4] [1] : !H into !T
    scf.yield %y, %x : !T, !H
  }
  return %r#0 : !T
})") << "eliminate-empty-tensors," + oneShot
                                         << "%e [unknown]" << "No insert_slice";
    QTest::newRow("a reshape writes nothing") << QByteArray(R"(
!T = tensor<8xf32>
func.func @f(%a: tensor<4x4xf32>) -> tensor<4xf32> {
  %h = tensor.extract_slice %a[0,0][2,2][1,1] : tensor<4x4xf32> to tensor<2x2xf32>
  %r = tensor.collapse_shape %h [[0,1]] : tensor<2x2xf32> into tensor<4xf32>
  return %r : tensor<4xf32>
})") << unanalysed << "[layout-change]" << "[copy-before-write]";
    QTest::newRow("an outer tensor") << QByteArray(R"(
!T = tensor<8xf32>
func.func @f(%a: !T, %b: !T, %s: f32, %n: index) -> !T {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %t = %c0 to %n step %c1 iter_args(%x = %a) -> !T {
    %y = tensor.insert %s into %b[%t] : !T
    scf.yield %y : !T
  }
  return %r : !T
})") << oneShot << "[yield-other-buffer]"
                                     << "[yield-stale-read]";
    QTest::newRow("a read in a branch") << QByteArray(R"(
!T = tensor<8xf32>
func.func @f(%a: !T, %c: i1, %s: f32, %n: index) -> !T {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %t = %c0 to %n step %c1 iter_args(%x = %a) -> !T {
    %z = scf.if %c -> !T {
      %y = tensor.insert %s into %x[%t] : !T
      %old = tensor.extract %x[%n] : !T
      vector.print %old : f32
      scf.yield %y : !T
    } else { scf.yield %x : !T }
    scf.yield %z : !T
  }
  return %r : !T
})") << oneShot << "[yield-stale-read]" << "[yield-other-buffer]";
    QTest::newRow("no layout") << QByteArray(R"(
func.func @f(%a: tensor<4x!llvm.struct<(i32, !llvm.target<"foo">)>>) { return })")
                               << oneShot << "0 copies" << "crashed";
  }
  void explains() {
    QFETCH(QByteArray, text);
    QFETCH(QString, pipeline);
    QFETCH(QString, right);
    QFETCH(QString, wrong);
    const QByteArray said = (cli({"explain", "-", "--pipeline", pipeline}, text).out +
                             cli({"explain", "-", "--empties", "--pipeline", pipeline}, text).out)
                                .simplified();
    VERIFY_HAS(said, right);
    QVERIFY2(!said.contains(wrong.toUtf8()), said);
  }

  void followsAValueThroughSwappedOperands() {
    const QByteArray said = cli({"history", "-", "--value=k", "--pipeline=canonicalize"}, R"(
func.func @f(%i: index) -> index {
  %c3 = arith.constant 3 : index
  %k = arith.addi %c3, %c3 : index
  %y = arith.muli %k, %i : index
  return %y : index
})")
                                .out;
    VERIFY_HAS(said, "%c6");
  }

  void predictsThePeakThatARunMeasures_data() {
    QTest::addColumn<QByteArray>("text");
    QTest::newRow("a callee that leaks") << QByteArray(R"(
func.func private @f(%v: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %a = memref.alloc() : memref<256xf32>
  memref.store %v, %a[%c0] : memref<256xf32>
  %r = memref.load %a[%c0] : memref<256xf32>
  return %r : f32
}
func.func @main(%v: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c100 = arith.constant 100 : index
  %s = scf.for %i = %c0 to %c100 step %c1 iter_args(%x = %v) -> f32 {
    %y = func.call @f(%x) : (f32) -> f32
    scf.yield %y : f32
  }
  return %s : f32
})");
    QTest::newRow("one buffer returned twice") << QByteArray(R"(
func.func private @f(%v: f32) -> (memref<256xf32>, memref<256xf32>) {
  %a = memref.alloc() : memref<256xf32>
  linalg.fill ins(%v : f32) outs(%a : memref<256xf32>)
  return %a, %a : memref<256xf32>, memref<256xf32>
}
func.func @main(%v: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %p, %q = func.call @f(%v) : (f32) -> (memref<256xf32>, memref<256xf32>)
  %r = memref.load %q[%c0] : memref<256xf32>
  memref.dealloc %p : memref<256xf32>
  return %r : f32
})");
    QTest::newRow("a returned view") << QByteArray(R"(
func.func private @f(%v: f32) -> memref<?xf32> {
  %a = memref.alloc() : memref<256xf32>
  linalg.fill ins(%v : f32) outs(%a : memref<256xf32>)
  %c = memref.cast %a : memref<256xf32> to memref<?xf32>
  return %c : memref<?xf32>
}
func.func private @g(%v: f32) -> memref<4xf32, strided<[1]>> {
  %a = memref.alloc() : memref<4096xf32>
  linalg.fill ins(%v : f32) outs(%a : memref<4096xf32>)
  %s = memref.subview %a[0][4][1] : memref<4096xf32> to memref<4xf32, strided<[1]>>
  return %s : memref<4xf32, strided<[1]>>
}
func.func @main(%v: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %p = func.call @g(%v) : (f32) -> memref<4xf32, strided<[1]>>
  %q = func.call @g(%v) : (f32) -> memref<4xf32, strided<[1]>>
  %r = memref.load %p[%c0] : memref<4xf32, strided<[1]>>
  %s = memref.load %q[%c0] : memref<4xf32, strided<[1]>>
  memref.dealloc %p : memref<4xf32, strided<[1]>>
  memref.dealloc %q : memref<4xf32, strided<[1]>>
  %t = arith.addf %r, %s : f32
  return %t : f32
})");
  }
  void predictsThePeakThatARunMeasures() {
    QFETCH(QByteArray, text);
    const qint64 measured = runAsIs(text)["peakBytes"].toInteger();
    QVERIFY(measured > 0);
    QCOMPARE(mainOf(text)["peakBytes"].toInteger(), measured);
  }

  void saysWhatItDoesNotKnow() {
    QVERIFY(mainOf(R"(
func.func @main(%c: i1, %v: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %big = memref.alloca() : memref<4096xf32>
  %small = memref.alloca() : memref<4xf32>
  %x = memref.cast %big : memref<4096xf32> to memref<?xf32>
  %y = memref.cast %small : memref<4xf32> to memref<?xf32>
  %s = arith.select %c, %x, %y : memref<?xf32>
  %n = memref.dim %s, %c0 : memref<?xf32>
  %t = memref.alloc(%n) : memref<?xf32>
  memref.store %v, %t[%c0] : memref<?xf32>
  %r = memref.load %t[%c0] : memref<?xf32>
  memref.dealloc %t : memref<?xf32>
  return %r : f32
})")["peakBytes"]
                .isNull());
    QCOMPARE(mainOf(R"(
func.func private @f(%n: index, %v: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %a = memref.alloc(%n) : memref<?xf32>
  memref.store %v, %a[%c0] : memref<?xf32>
  %r = memref.load %a[%c0] : memref<?xf32>
  memref.dealloc %a : memref<?xf32>
  return %r : f32
}
func.func @main(%n: index, %v: f32) -> f32 {
  %sq = arith.muli %n, %n : index
  %y = func.call @f(%sq, %v) : (index, f32) -> f32
  return %y : f32
})",
                    {"--bind=%n=100"})["exact"],
             false);
    VERIFY_HAS(memory(R"(
memref.global "private" @state : memref<256xf32> = uninitialized
func.func @main(%v: f32, %slot: memref<memref<256xf32>>) -> f32 {
  %c0 = arith.constant 0 : index
  %a = memref.alloc() : memref<256xf32>
  linalg.fill ins(%v : f32) outs(%a : memref<256xf32>)
  memref.store %a, %slot[] : memref<memref<256xf32>>
  %b = memref.alloc() : memref<256xf32>
  linalg.fill ins(%v : f32) outs(%b : memref<256xf32>)
  %again = memref.load %slot[] : memref<memref<256xf32>>
  %r = memref.load %again[%c0] : memref<256xf32>
  %g = memref.get_global @state : memref<256xf32>
  memref.copy %b, %g : memref<256xf32> to memref<256xf32>
  memref.dealloc %a : memref<256xf32>
  memref.dealloc %b : memref<256xf32>
  return %r : f32
})",
                      {"--share=%a,%b"})
                   .out.simplified(),
               "its uses cannot be followed");
    VERIFY_HAS(memory(R"(
func.func @f(%a: memref<?xf32>, %b: memref<?xf32>) {
  memref.copy %a, %b : memref<?xf32> to memref<?xf32>
  return
})",
                      {"--steps"})
                   .out,
               "unknown");
  }

  void namesTheFreeThatComesBeforeTheUse() {
    VERIFY_HAS(memory(R"(
func.func @main(%v: f32, %c: i1) -> f32 {
  %c0 = arith.constant 0 : index
  %a = memref.alloc() : memref<256xf32>
  memref.store %v, %a[%c0] : memref<256xf32>
  cf.cond_br %c, ^early, ^late
^early:
  memref.dealloc %a : memref<256xf32>
  return %v : f32
^late:
  memref.dealloc %a : memref<256xf32>
  %r = memref.load %a[%c0] : memref<256xf32>
  return %r : f32
})")
                   .out,
               "freed by memref.dealloc (line 11)");
  }
};

QTEST_GUILESS_MAIN(NoFalseClaimsTest)
#include "NoFalseClaimsTest.moc"
