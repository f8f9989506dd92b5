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

  /// After a whole placement there is no leak, double free or use after free to report.
  static void checkMemory(Opened &opened, bool isModel = false) {
    if (opened.run().status != Status::Ok)
      return;
    const Shared<MemoryPlan> plan = must(withFacts(opened.session, [](const Facts &facts) {
      return planMemory(facts, facts.step(facts.run().lastStep()).after, {}, Detail::Full);
    }));
    for (const FunctionPlan &function : plan->functions()) {
      for (const Hazard &hazard : Hazards(*plan, opened.run()).in(function))
        QVERIFY2(!hazard.isFault || hazard.account.cause.starts_with("stack"),
                 hazard.account.text.plain().c_str());
      for (const Pool &pool : function.pools())
        QVERIFY(pool.lowerBound <= pool.packed &&
                (!isModel || pool.packed * 100 <= pool.lowerBound * 105));
    }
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
      if (*preset)
        checkMemory(opened);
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
      Opened opened(model.text, withPreset("placement"));
      tally(opened);
      checkMemory(opened, /*isModel=*/true);
    }
    qInfo("%lld allocs and copies have a cause, and %lld have none",
          static_cast<long long>(explained), static_cast<long long>(unexplained));
    QVERIFY(explained > 0 && unexplained * 100 <= explained + unexplained);
  }
};

QTEST_GUILESS_MAIN(CorpusTest)
#include "CorpusTest.moc"
