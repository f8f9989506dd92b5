// bufscope against mlir-opt on MLIR's own bufferization suite.
#include "tests/support/Corpus.h"

#include "tests/support/Agreement.h"

using namespace bufscope;
using namespace bufscope::test;

class CorpusTest : public QObject {
  Q_OBJECT

  std::int64_t explained = 0;
  std::int64_t unexplained = 0;

  void tally(Opened &opened) {
    const Shared<Report> report = opened.report();
    for (const Finding &finding : report->findings)
      if (finding.allocation)
        ++(finding.account.cause == "unknown" ? unexplained : explained);
  }

private Q_SLOTS:
  void initTestCase() { NEEDS_CORPUS(); }

  void agrees_data() {
    QTest::addColumn<QByteArray>("input");
    for (const CorpusChunk &chunk : corpusChunks("mlir"))
      QTest::newRow(qPrintable(chunk.name)) << chunk.text;
  }

  void agrees() {
    QFETCH(QByteArray, input);
    for (const char *preset : {"", "placement"}) {
      Opened opened(input, {.wish = {.preset = preset}, .allowUnregisteredDialects = true});
      const QString difference =
          compareLastIr(opened, input) + (*preset ? compareExports(opened, input) : QString());
      QVERIFY2(difference.isEmpty(), qPrintable(difference));
      tally(opened);
    }
    for (const char *order : {"bottom-up", "top-down", "bottom-up-from-terminators"}) {
      const QString difference = compareDecisions(
          input,
          std::string(
              "bufferize-function-boundaries allow-return-allocs-from-loops analysis-heuristic=") +
              order);
      QVERIFY2(difference.isEmpty(), qPrintable(difference));
    }
  }

  void nearlyAllHaveACause() {
    for (const CorpusChunk &model : corpusChunks("models")) {
      Opened opened(model.text);
      tally(opened);
    }
    qInfo("%lld allocs and copies have a cause, and %lld have none",
          static_cast<long long>(explained), static_cast<long long>(unexplained));
    QVERIFY(explained > 0 && unexplained * 100 <= explained + unexplained);
  }
};

QTEST_GUILESS_MAIN(CorpusTest)
#include "CorpusTest.moc"
