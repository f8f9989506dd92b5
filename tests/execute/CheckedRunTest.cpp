// What `bufscope run` must not get wrong: out-parameters, rewrites, and buffers that hide.
#include "tests/execute/Running.h"

using namespace bufscope;
using namespace bufscope::test;

class CheckedRunTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void doesNotBlameARewriteThatGivesAnOpOtherWork() {
    const QJsonObject ran = runJsonOf({"-", "--check"}, R"(
// pipeline: builtin.module(transform-interpreter)
module attributes {transform.with_named_sequence} {
func.func @f(%a: tensor<4x4xf32>, %b: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %z = arith.constant 0.0 : f32
  %e = tensor.empty() : tensor<4x4xf32>
  %f = linalg.fill ins(%z : f32) outs(%e : tensor<4x4xf32>) -> tensor<4x4xf32>
  %p = linalg.matmul ins(%a, %b : tensor<4x4xf32>, tensor<4x4xf32>) outs(%f : tensor<4x4xf32>) -> tensor<4x4xf32>
  %q = linalg.matmul ins(%b, %a : tensor<4x4xf32>, tensor<4x4xf32>) outs(%f : tensor<4x4xf32>) -> tensor<4x4xf32>
  %r = linalg.add ins(%p, %q : tensor<4x4xf32>, tensor<4x4xf32>) outs(%e : tensor<4x4xf32>) -> tensor<4x4xf32>
  return %r : tensor<4x4xf32>
}
transform.named_sequence @__transform_main(%m: !transform.any_op {transform.readonly}) {
  %f = transform.structured.match ops{["func.func"]} in %m : (!transform.any_op) -> !transform.any_op
  transform.apply_patterns to %f { transform.apply_patterns.linalg.fold_add_into_dest } : !transform.any_op
  transform.yield
}
})");
    VERIFY_PASSES(ran);
    VERIFY_HAS(findingOf(ran, "changed-value")["text"].toString(), "The outputs agree");
  }

  void sizesADynamicOutParameter() {
    const QByteArray text = R"(
func.func @f(%a: tensor<?xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %a, %c0 : tensor<?xf32>
  %e = tensor.empty(%n) : tensor<?xf32>
  %r = linalg.add ins(%a, %a : tensor<?xf32>, tensor<?xf32>) outs(%e : tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
})";
    QCOMPARE(valuesOf(runJsonOf({"-", "--preset=out-params", "--input=2xf32=1"}, text)), "[2,2]");
    const QJsonObject longer =
        runJsonOf({"-", "--preset=out-params", "--input=7xf32", "--check"}, text);
    VERIFY_PASSES(longer);
  }

  void keepsTheOrderOfResultsAndOutParameters() {
    const QJsonObject ran = runJsonOf({"-", "--preset=out-params", "--input=3", "--check"}, R"(
func.func @f(%a: tensor<2xf32>) -> (tensor<2xf32>, f32, tensor<2xf32>) {
  %c0 = arith.constant 0 : index
  %sum = arith.addf %a, %a : tensor<2xf32>
  %product = arith.mulf %a, %a : tensor<2xf32>
  %first = tensor.extract %a[%c0] : tensor<2xf32>
  return %sum, %first, %product : tensor<2xf32>, f32, tensor<2xf32>
})");
    VERIFY_PASSES(ran);
    QCOMPARE(valuesOf(ran, 0) + valuesOf(ran, 1) + valuesOf(ran, 2), "[6,6][3][9,9]");
  }

  void findsACopyPastItsTarget() {
    const QByteArray text = R"(
func.func @f(%a: memref<?xf32>, %b: memref<?xf32>) {
  memref.copy %a, %b : memref<?xf32> to memref<?xf32>
  return
})";
    QVERIFY(
        !findingOf(runAsIs(text, {"--input=12xf32", "--input=2xf32"}), "out-of-bounds").isEmpty());
    for (const QString size : {"0", "2"})
      QCOMPARE(runAsIs(text, {"--input=" + size + "xf32", "--input=" + size + "xf32"})["exit"], 0);
  }

  void seesAChangeToAnUnrankedArgument() {
    const QJsonObject ran = runAsIs(R"(
func.func @f(%a: memref<*xf32>, %b: memref<*xf32>) {
  memref.copy %a, %b : memref<*xf32> to memref<*xf32>
  return
})",
                                    {"--input=2xf32=1", "--input=2xf32=2"});
    QCOMPARE(shown(ran["changedInputs"][0]["values"]), "[1,1]");
  }

  void printsLargeUnsignedNumbersExactly() {
    const QByteArray text = "func.func @f(%a: ui64) -> ui64 { return %a : ui64 }";
    QCOMPARE(valuesOf(runAsIs(text, {"--input=9007199254740993"})), "[9007199254740993]");
    QCOMPARE(valuesOf(runAsIs(text, {"--input=18446744073709551615"})),
             R"(["18446744073709551615"])");
  }

  void findsTheRightLineWhenOtherFunctionsAreLeftOut() {
    const QJsonObject ran = runAsIs(R"(memref.global "private" @unused : memref<4xf32>
func.func @other() -> memref<4xf32> {
  %g = memref.get_global @unused : memref<4xf32>
  return %g : memref<4xf32>
}
func.func private @leak() {
  %lost = memref.alloc() : memref<4xf32>
  return
}
func.func @main() {
  call @leak() : () -> ()
  return
})");
    QCOMPARE(findingOf(ran, "leak")["line"], 7);
  }
};

QTEST_GUILESS_MAIN(CheckedRunTest)
#include "CheckedRunTest.moc"
