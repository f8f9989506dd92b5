// Real models from the public corpus.
#include "tests/support/Agreement.h"

using namespace bufscope;
using namespace bufscope::test;

class ModelsTest : public QObject {
  Q_OBJECT

  static const Finding &firstWith(const Report &report, const std::string &cause) {
    static const Finding none;
    const auto found = std::ranges::find(
        report.findings, cause, [](const Finding &finding) { return finding.account.cause; });
    return found == report.findings.end() ? none : *found;
  }

private Q_SLOTS:
  void initTestCase() { NEEDS_CORPUS(); }

  void stepsToTheEnd_data() {
    QTest::addColumn<QString>("file");
    QTest::addColumn<QList<qint64>>("totals");
    QTest::addColumn<qint64>("copiesAfterCse");
    QTest::newRow("ResNet-50") << "imex/resnet-50-linalg.mlir" << QList<qint64>{414, 18, 9'332'736}
                               << qint64{62};
    QTest::newRow("DeepSeek") << "buddy-mlir/subgraph0_decode_linalg.mlir"
                              << QList<qint64>{1247, 309, 62'008'832} << qint64{365};
    QTest::newRow("LeNet") << "heir/lenet.mlir" << QList<qint64>{11, 0, 0} << qint64{0};
  }

  void stepsToTheEnd() {
    QFETCH(QString, file);
    QFETCH(QList<qint64>, totals);
    QFETCH(qint64, copiesAfterCse);
    const QByteArray input = readAll(corpusPath("models/" + file));
    Opened opened(input);
    auto blamedOnCse = [&](const Report &report) {
      return std::ranges::count_if(report.findings, [&](const Finding &finding) {
        return finding.isCopy() && opened.run().steps[finding.culprit()].pass == "cse";
      });
    };
    QCOMPARE(opened.run().status, Status::Ok);
    const Totals found = opened.report()->totals;
    QCOMPARE((QList<qint64>{found.allocs, found.copies, found.copiedBytes}), totals);
    QCOMPARE(compareLastIr(opened, input), "");
    QCOMPARE(compareExports(opened, input), "");

    Pipeline pipeline = opened.run().pipeline;
    pipeline.stages.insert(std::ranges::find(pipeline.stages, "one-shot-bufferize", &Stage::name),
                           {.name = "cse"});
    opened.session.changePipeline(pipeline);
    waitForRun(opened.session);
    QCOMPARE(opened.report()->totals.copies, copiesAfterCse);
    QCOMPARE(blamedOnCse(*opened.report()), copiesAfterCse - found.copies);
  }

  void lowersTheTosaTransformer() {
    const QByteArray input = readAll(corpusPath("models/buddy-mlir/subgraph0_timed.mlir"));
    Opened opened(input);
    QCOMPARE(opened.run().status, Status::Ok);
    QVERIFY(opened.report()->totals.allocs > 0);
    QCOMPARE(compareLastIr(opened, input), "");
  }

  void namesOldSyntax() {
    const Output output = cli({"steps", corpusPath("models/imex/mobilenetv3-linalg.mlir")});
    QCOMPARE(output.status, 2);
    VERIFY_HAS(output.err, "syntax of an older MLIR");
  }

  void explainsBufferForwarding() {
    const QByteArray input = readAll(corpusPath(
        "mlir/Dialect/Bufferization/Transforms/one-shot-bufferize-empty-tensor-elimination.mlir"));
    auto open = [&](int chunk, const char *preset) {
      return Opened(input, {.wish = {.preset = preset}, .chunk = chunk});
    };
    Opened clean = open(1, "bufferize");
    QCOMPARE(clean.report()->totals, Totals());
    QCOMPARE(clean.report()->empties.at(0)->outcome, EmptyVerdict::Outcome::Replaced);
    VERIFY_HAS(describe(*clean.report()->empties.at(0), clean.run()).plain(),
               "replaced by the part of %t");

    Opened conflicting = open(0, "bufferize");
    const Shared<Report> report = conflicting.report();
    QCOMPARE(report->empties.at(0)->outcome, EmptyVerdict::Outcome::ReplacedOutOfPlace);
    VERIFY_HAS(describe(*report->empties.at(0), conflicting.run()).plain(), "%r1");
    VERIFY_HAS(firstWith(*open(1, "placement").report(), "ownership-clone").account.text.plain(),
               "returns %r1, which lives in %t");
  }
};

QTEST_GUILESS_MAIN(ModelsTest)
#include "ModelsTest.moc"
