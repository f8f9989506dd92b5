// bufscope against mlir-opt, on the bundled cases and on generated programs.
#include "tests/support/Agreement.h"
#include "tests/support/Programs.h"

#include <QDir>

using namespace bufscope;
using namespace bufscope::test;

class AgreementTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void agrees_data() {
    QTest::addColumn<QByteArray>("input");
    for (const QFileInfo &file : QFileInfo(casePath("any")).dir().entryInfoList({"*.mlir"}))
      // The one is slow, and the other's outcome is random.
      if (file.baseName() != "slow-insert-chain" && file.baseName() != "copy-before-write-call")
        QTest::newRow(qPrintable(file.baseName())) << readAll(file.filePath());
    for (unsigned seed = 0; seed < 20; ++seed)
      QTest::addRow("seed %u", seed) << randomProgram(seed, 14);
  }

  void agrees() {
    QFETCH(QByteArray, input);
    Opened opened(input);
    QCOMPARE(compareLastIr(opened, input), "");
    QCOMPARE(compareExports(opened, input), "");
    for (const char *order :
         {"bottom-up", "top-down", "bottom-up-from-terminators", "fuzzer analysis-fuzzer-seed=7"})
      QCOMPARE(compareDecisions(
                   input, std::string("bufferize-function-boundaries analysis-heuristic=") + order),
               "");
    QCOMPARE(compareDecisions(input, "allow-unknown-ops"), "");
  }

  void aDifferenceIsNoticed() {
    Opened opened(randomProgram(1, 14));
    QVERIFY(!compareLastIr(opened, randomProgram(2, 14)).isEmpty());
    QVERIFY(!compareExports(opened, randomProgram(2, 14)).isEmpty());
  }

  void aliasSetsGrowIntoThoseOfTheAnalysis() {
    for (unsigned seed = 100; seed < 130; ++seed) {
      const Shared<Decisions> decisions =
          Opened(randomProgram(seed, 20), withPreset("bufferize")).decisions();
      const AliasState end = decisions->stateAfter({});
      for (const std::vector<ValueId> &set : decisions->analysis().aliasSets)
        QVERIFY(end.aliasesOf(set.front()) == set);
      const ValueId probe = decisions->analysis().decisions[DecisionId(0)].value;
      std::size_t size = 0;
      for (const DecisionId id : decisions->analysis().decisions.ids()) {
        const AliasState now = decisions->stateAfter(id);
        QVERIFY(std::exchange(size, now.aliasesOf(probe).size()) <= now.aliasesOf(probe).size());
        QVERIFY(std::ranges::includes(now.aliasesOf(probe), now.equivalentsOf(probe)));
        for (const DecisionId cause : decisions->forcedBy(id))
          QVERIFY((*decisions)[cause].inPlace() &&
                  (cause < id || (*decisions)[cause].verdict == Verdict::Required));
      }
    }
  }
};

QTEST_GUILESS_MAIN(AgreementTest)
#include "AgreementTest.moc"
