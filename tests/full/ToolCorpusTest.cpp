// Other compilers on the corpus: IREE on its own tests and on models, and mlir-opt as a tool.
#include "core/session/Inputs.h"
#include "core/session/Programs.h"
#include "tests/support/Corpus.h"
#include "tests/support/Support.h"

using namespace bufscope;
using namespace bufscope::test;

class ToolCorpusTest : public QObject {
  Q_OBJECT

  int copies = 0;
  int unknown = 0;

  /// Returns whether the tool takes the input.
  static bool compareWithTool(Opened &opened, const QString &tool, const QByteArray &input) {
    QStringList flags;
    for (const std::string &argument : opened.run().tool.arguments)
      flags << asString(argument);
    const Output theirs = runProgram(
        tool, flags + QStringList{"--pass-pipeline=" + asString(opened.run().pipeline.text())},
        input);
    [&] {
      QCOMPARE(opened.run().status == Status::Ok, theirs.status == 0);
      if (theirs.status == 0)
        QCOMPARE(runProgram(tool, flags, opened.lastText()).out,
                 runProgram(tool, flags, theirs.out).out);
    }();
    return theirs.status == 0;
  }

private Q_SLOTS:
  void initTestCase() { NEEDS_CORPUS(); }

  void agreesWithIreeOpt_data() {
    QTest::addColumn<QByteArray>("input");
    for (const CorpusChunk &chunk : allChunks("iree"))
      QTest::newRow(qPrintable(chunk.name)) << chunk.text;
  }

  void agreesWithIreeOpt() {
    QFETCH(QByteArray, input);
    Opened opened(input, withPreset("iree-opt"));
    if (!compareWithTool(opened, findIreeProgram("iree-opt"), input))
      return;
    QVERIFY(opened.report()->step);
    for (const StepId step : opened.run().stepsWith(StepRole::StreamCopies))
      for (const Shared<Analysis> analysis = opened.get(AnalysisQuery{step});
           const Decision &decision : analysis->decisions) {
        copies += decision.verdict == Verdict::Required ? 0 : 1;
        if (decision.verdict == Verdict::Undecided ||
            (decision.kept && decision.kept->kind == StreamReason::Kind::Unknown)) {
          ++unknown;
          qInfo() << "no reason for line"
                  << opened.listing(analysis->state)->ops[decision.use.op].pos.line;
        }
      }
  }

  void fewKeptCopiesLackAReason() {
    qInfo() << unknown << "of" << copies;
    QVERIFY(copies > 0 && unknown * 50 <= copies);
  }

  void theTestDialectWorksThroughTheTool_data() {
    QTest::addColumn<QByteArray>("input");
    for (const CorpusChunk &chunk : allChunks("mlir"))
      if (chunk.text.contains(" test.") || chunk.text.contains("\"test."))
        QTest::newRow(qPrintable(chunk.name)) << chunk.text;
  }

  void theTestDialectWorksThroughTheTool() {
    QFETCH(QByteArray, input);
    Opened opened(input, {.tool = mlirOptPath().toStdString()});
    if (compareWithTool(opened, mlirOptPath(), input))
      QVERIFY(opened.report()->step);
  }

  void modelsOpenWithNoOptions_data() {
    QTest::addColumn<QString>("file");
    QTest::newRow("toy Llama") << corpusPath("models/iree-test-suites/toy_llama.mlir");
    QTest::newRow("ResNet-34") << corpusPath("models/lean4-mlir/resnet34_fwd.mlir");
    QTest::newRow("MiniLM") << QCoreApplication::applicationDirPath() + "/../models/MiniLM.onnx";
  }

  void modelsOpenWithNoOptions() {
    QFETCH(QString, file);
    if (!QFileInfo::exists(file))
      QSKIP("the model has not been downloaded");
    Opened opened("module {}");
    must(opened.session.open(must(readInput(file)), {}));
    waitForRun(opened.session);
    QCOMPARE(opened.run().status, Status::Ok);
    QVERIFY(opened.step("iree-codegen-iree-comprehensive-bufferize").changed);
    VERIFY_HAS(opened.lastText(), " stream.cmd.dispatch @");
    for (const Shared<Report> report = opened.report(); const Finding &finding : report->findings)
      if (finding.allocation)
        QVERIFY2(finding.account.cause != "unknown" &&
                     (!finding.isCopy() || finding.account.cause != "made-by-pass"),
                 finding.account.text.plain().c_str());
  }
};

QTEST_GUILESS_MAIN(ToolCorpusTest)
#include "ToolCorpusTest.moc"
