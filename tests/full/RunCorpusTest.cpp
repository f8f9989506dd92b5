// Runs the public corpus: MLIR's integration programs, and whole models.
#include "tests/execute/Running.h"

#include "core/execute/Devices.h"

#include <QDirIterator>

using namespace bufscope::test;

namespace {

QString resNet() { return corpusPath("models/imex/resnet-50-linalg.mlir"); }
QString deepSeek() { return corpusPath("models/buddy-mlir/subgraph0_decode_linalg.mlir"); }

} // namespace

class RunCorpusTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void initTestCase() { NEEDS_CORPUS(); }

  void printsWhatTheCheckLinesExpect_data() {
    QTest::addColumn<QString>("path");
    for (QDirIterator files(corpusPath("mlir/Integration"), {"*.mlir"}, QDir::Files,
                            QDirIterator::Subdirectories);
         files.hasNext();) {
      const QFileInfo file = files.nextFileInfo();
      QTest::newRow(qPrintable(file.fileName())) << file.filePath();
    }
  }
  void printsWhatTheCheckLinesExpect() {
    QFETCH(QString, path);
    // The RUN lines of these need test passes, so only their script is run before our lowering.
    const QStringList script = readAll(path).contains("@__transform_main")
                                   ? QStringList{"--pipeline", "transform-interpreter"}
                                   : QStringList();
    const QJsonObject ran = runJsonOf(QStringList(path) + script);
    QVERIFY2(ran["exit"] == 0, shown(ran["findings"]));
    const Output checked = runProgram(QFileInfo(mlirOptPath()).dir().filePath("FileCheck"), {path},
                                      ran["printed"].toString().toUtf8());
    QVERIFY2(checked.status == 0, checked.err);
  }

  void modelsPassTheCheckAtThePredictedPeak_data() {
    QTest::addColumn<QString>("path");
    QTest::addColumn<int>("leastValues");
    QTest::newRow("lenet") << corpusPath("models/heir/lenet.mlir") << 20;
    QTest::newRow("predict") << resNet() << 400;
    QTest::newRow("subgraph0_decode") << deepSeek() << 800;
  }
  void modelsPassTheCheckAtThePredictedPeak() {
    QFETCH(QString, path);
    QFETCH(int, leastValues);
    const QString entry = QTest::currentDataTag();
    const QJsonObject ran = runJsonOf({path, "--entry", entry, "--check"});
    VERIFY_PASSES(ran);
    QVERIFY(ran["check"]["comparedValues"].toInt() >= leastValues);
    QCOMPARE(findingOf(ran, "weak-check").isEmpty(), path != resNet());
    QVERIFY(ran["peakBytes"].toInteger() > 0);
    QCOMPARE(ran["peakBytes"], predictedPeak(path, entry));
  }

  void leNetPassesTheCheckOnIree() {
    if (!bufscope::findIreeTool("iree-compile"))
      QSKIP("IREE is not installed");
    const QJsonObject ran =
        runJsonOf({corpusPath("models/heir/lenet.mlir"), "--device", "iree-cpu", "--check"});
    VERIFY_PASSES(ran);
  }

  void aWrongWriteInResNetFailsTheCheck() {
    // %35 is cleared for the convolution that is the next to read %21.
    QByteArray ir = readAll(resNet());
    const QByteArray empty = "%35 = tensor.empty() : tensor<1x56x56x64xf32>";
    QVERIFY(ir.contains(empty));
    ir.replace(empty, "%taken = bufferization.to_buffer %21 read_only : tensor<1x56x56x64xf32> to "
                      "memref<1x56x56x64xf32>\n"
                      "%35 = bufferization.to_tensor %taken restrict writable : "
                      "memref<1x56x56x64xf32> to tensor<1x56x56x64xf32>");
    const QJsonObject ran = runJsonOf({"-", "--entry", "predict", "--check"}, ir);
    const QJsonObject wrong = findingOf(ran, "wrong-result");
    VERIFY_HAS(wrong["text"].toString(), "The first wrong value is %37");
    QCOMPARE(wrong["pass"], "one-shot-bufferize");
    QCOMPARE(ran["exit"], 1);
  }

  void canonicalizeBreaksDeepSeek() {
    const QJsonObject ran =
        runJsonOf({deepSeek(), "--check", "--pipeline",
                   "canonicalize,eliminate-empty-tensors,one-shot-bufferize{bufferize-function-"
                   "boundaries function-boundary-type-conversion=identity-layout-map}"});
    QCOMPARE(findingOf(ran, "wrong-result")["pass"], "canonicalize");
    QCOMPARE(ran["exit"], 1);
  }
};

QTEST_GUILESS_MAIN(RunCorpusTest)
#include "RunCorpusTest.moc"
