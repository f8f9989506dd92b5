// Dialects and passes from a plugin get the embedded engine, and only the user can name one.
#include "tests/support/Support.h"

using namespace bufscope;
using namespace bufscope::test;

namespace {

QString plugin() { return QCoreApplication::applicationDirPath() + "/../tests/libtoy-plugin.so"; }

QByteArray input() {
  return R"(
func.func @f(%counts: tensor<8xf32>, %i: index) -> (tensor<8xf32>, f32) {
  %more = "toy.bump"(%counts) : (tensor<8xf32>) -> tensor<8xf32>
  %old = tensor.extract %counts[%i] : tensor<8xf32>
  return %more, %old : tensor<8xf32>, f32
})";
}

} // namespace

class PluginTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void anOpOfAPluginHasItsDecisionAndItsCause() {
    const QStringList options = {
        "-", "--json", "--preset", "bufferize", "--load-dialect-plugin", plugin()};
    const QJsonObject finding =
        cli(QStringList("explain") + options, input()).json()["findings"][0].toObject();
    QCOMPARE(finding["cause"], "read-after-write");
    VERIFY_HAS(finding["text"].toString(), "%more would overwrite %counts, but %old reads");
    QCOMPARE(cli(QStringList("decisions") + options, input()).json()["orderKnown"], true);
  }

  void aPassOfAPluginIsAStep() {
    const QJsonObject report =
        cli({"explain", "-", "--json", "--load-dialect-plugin", plugin(), "--load-pass-plugin",
             plugin(), "--pipeline",
             "toy-drop-bumps,one-shot-bufferize{bufferize-function-boundaries}"},
            input())
            .json();
    QCOMPARE(report["status"], "ok");
    QCOMPARE(report["copies"], 0);
  }

  void aFileCannotLoadOne() {
    const Output output =
        cli({"explain", "-"},
            "// RUN: mlir-opt --load-dialect-plugin=" + plugin().toUtf8() + " %s -cse" + input());
    QCOMPARE(output.status, 2);
    VERIFY_HAS(output.err, "the dialect 'toy' is not part of MLIR 22");
  }
};

QTEST_GUILESS_MAIN(PluginTest)
#include "PluginTest.moc"
