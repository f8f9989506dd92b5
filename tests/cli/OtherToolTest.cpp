// What must hold when the passes run in a tool, with mlir-opt standing in for one.
#include "tests/support/Support.h"

using namespace bufscope;
using namespace bufscope::test;

class OtherToolTest : public QObject {
  Q_OBJECT

  static Output inTool(const QStringList &arguments, const QByteArray &input) {
    return cli(arguments + QStringList{"-", "--tool", mlirOptPath()}, input);
  }
  static QByteArray script(const QByteArray &pass) {
    return "// pipeline: builtin.module(transform-interpreter)"
           R"(
module attributes {transform.with_named_sequence} {
  func.func @f() { return }
  transform.named_sequence @__transform_main(%m: !transform.any_op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %m : (!transform.any_op) -> !transform.any_op
    %g = transform.apply_registered_pass )" +
           pass + R"( to %f : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
})";
  }

private Q_SLOTS:
  void aTransformScriptCannotWriteFiles() {
    const QTemporaryDir folder;
    const QByteArray mine = put(folder, "mine.txt", "mine").toUtf8();
    for (const QByteArray &pass :
         QByteArrayList{"\"snapshot-op-locations\" with options = {filename = \"" + mine + "\"}",
                        "\"composite-fixed-point-pass\" with options = {pipeline = "
                        "\"snapshot-op-\\6cocations{filename=" +
                            mine + "}\"}"}) {
      VERIFY_HAS(inTool({"steps"}, script(pass)).err, "a file may not ask for that");
      QCOMPARE(readAll(mine), "mine");
    }
    QCOMPARE(
        inTool({"steps"}, script(R"("canonicalize" with options = {"top-down" = false})")).status,
        0);
  }

  void runsThePipelineOfAReproducer() {
    const QByteArray text =
        cli({"export", "-", "--format=reproducer", "--pipeline=cse", "--step=1"}, "module {}").out;
    QCOMPARE(inTool({"steps", "--json"}, text).json()["pipeline"], "builtin.module(cse)");
  }

  void keepsTheResourcesOfBytecode() {
    const QByteArray bytecode = mlirOpt({"--emit-bytecode"}, R"(
func.func @f() -> tensor<2xf32> { %c = arith.constant dense_resource<w> : tensor<2xf32>
 return %c : tensor<2xf32> }
{-# dialect_resources: { builtin: { w: "0x040000000000803F00000040" } } #-})")
                                    .out;
    VERIFY_HAS(inTool({"ir"}, bytecode).out, "0x040000000000803F00000040");
  }

  void aStringIsNoLocation() {
    VERIFY_HAS(inTool({"ir", "--pipeline=cse"},
                      "func.func @f(%c: i1) {\n cf.assert %c, \"a \\\" loc(x) b\"\n return\n}")
                   .out,
               R"("a \22 loc(x) b")");
  }
};

QTEST_GUILESS_MAIN(OtherToolTest)
#include "OtherToolTest.moc"
