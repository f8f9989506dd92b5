// `bufscope fix` on the cases, as a user runs it.
#include "tests/fixes/Fixing.h"

using namespace bufscope;
using namespace bufscope::test;

class FixCommandTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void fixesEachCaseAsWellAsItsHeader_data() {
    QTest::addColumn<bool>("changesContract");
    for (const char *name :
         {"cse-shared-accumulator", "dealloc-before-bufferize-leak", "elementwise-not-bufferized",
          "empty-elim-late-offset", "free-moved-past-return", "heuristic-order-loop",
          "loop-alloca-stack-overflow", "loop-yield-stale-read", "materialize-old-value-read",
          "out-params-duplicate-crash", "peak-memory-late-frees", "readonly-buffer-as-outs",
          "tile-slices-outer-tensor", "copy-before-write-call"})
      QTest::newRow(name) << false;
    QTest::newRow("collapse-hidden-copy") << true;
    QTest::newRow("dealloc-clones-returned-arg") << true;
  }
  void fixesEachCaseAsWellAsItsHeader() {
    QFETCH(const bool, changesContract);
    const QString path = casePath(QTest::currentDataTag());
    const QTemporaryDir folder;
    const QString out = folder.filePath("fixed.mlir");
    // One case hangs in some runs.
    const QString limit = path.contains("copy-before-write") ? "2" : "60";
    const Output ran = cli({"fix", path, "--json", "--change-contracts", "--no-execute",
                            "--timeout", limit, "-o", out});
    const QJsonObject document = ran.json();
    const QJsonObject best = document["fixes"][0].toObject();
    QVERIFY2(!best.isEmpty(), ran.out + ran.err);
    checkAgainstHeader(readAll(path), best);
    QCOMPARE(best["changesContract"], changesContract);
    QCOMPARE(best["after"]["faults"], QJsonArray());
    QCOMPARE(best["before"].isNull(), document["status"] != "ok");
    QCOMPARE(ran.status, document["status"] == "ok" ? 0 : 1);
    QVERIFY(!shown(document["fixes"]).contains("allow-return-allocs-from-loops"));

    const auto [allocs, copies] = countedByMlirOpt(readAll(out), best["pipeline"].toString());
    QCOMPARE(allocs, best["after"]["allocs"].toInt());
    QCOMPARE(copies, best["after"]["copies"].toInt());
    QCOMPARE(cli({"steps", out, "--json"}).json().value("pipeline"), best["pipeline"]);
  }

  void showsFiguresProofAndDiff() {
    const Output ran = cli({"fix", casePath("loop-yield-stale-read")});
    VERIFY_HAS(ran.out, "Now: the pipeline fails.");
    VERIFY_HAS(ran.out,
               "Fix 1: allocs 0, copies 0, copied 0 B, peak 0 B\n  Move %before above %raised");
    VERIFY_HAS(ran.out, "Executed: in 2 calls of @relax");
    VERIFY_HAS(ran.out, "    +    %");
  }

  void withholdsWhatCallersWouldNotice() {
    const QTemporaryDir folder;
    const QString path = casePath("dealloc-clones-returned-arg");
    const QString out = folder.filePath("out.mlir");
    const QJsonObject plain = cli({"fix", path, "--all", "--json", "-o", out}).json();
    QCOMPARE(plain["fixes"], QJsonArray());
    QCOMPARE(plain["withheld"][0]["text"], "Make @set_flag private.");
    QCOMPARE(readAll(out), readAll(path));

    const QJsonObject asked = cli({"fix", path, "--change-contracts", "--json", "-o", out}).json();
    QCOMPARE(asked["fixes"][0]["executed"], true);
    QCOMPARE(readAll(out), readAll(path).replace("func.func @", "func.func private @"));
  }

  void saysWhyAFixWasNotExecuted() {
    const QJsonObject document = cli({"fix", casePath("free-moved-past-return"), "--json"}).json();
    QCOMPARE(document["fixes"][0]["executed"], false);
    VERIFY_HAS(shown(document["fixes"][0]["notes"]),
               "Not executed: @level_sum could not be run: @sum has no body");
  }

  void curesAWrongResultAndDiscardsWhatKeepsIt() {
    const QByteArray source = readAll(casePath("canonicalize-stale-load")) + R"(
func.func @late(%a: tensor<64xf32>, %s: f32) -> (tensor<64xf32>, f32) {
  %k = arith.constant dense<2.0> : tensor<64xf32>
  %c0 = arith.constant 0 : index
  %r = tensor.insert %s into %a[%c0] : tensor<64xf32>
  %old = tensor.extract %a[%c0] : tensor<64xf32>
  return %r, %old : tensor<64xf32>, f32
})";
    const QJsonObject document = cli({"fix", "-", "--json"}, source).json();
    VERIFY_HAS(document["miscompilation"].toString(), "is 1, and should be 7");
    VERIFY_HAS(shown(document["discarded"]), "Move %old above %r");
    QCOMPARE(document["fixes"].toArray().size(), 1);
    QCOMPARE(document["fixes"][0]["text"], "Do not run canonicalize before bufferization.");
  }

  void keepsAFilesPipelineUnderItsLimits() {
    const QTemporaryDir folder;
    const QString target = folder.filePath("written");
    const QByteArray source =
        "// pipeline: "
        "one-shot-bufferize{bufferize-function-boundaries},snapshot-op-locations{filename=" +
        target.toUtf8() + "}\n" + readAll(casePath("tile-slices-outer-tensor"));
    const QJsonObject document = cli({"fix", "-", "--json"}, source).json();
    QVERIFY(document["search"]["candidates"].toInt() > 0);
    QCOMPARE(document["fixes"], QJsonArray());
    QVERIFY(!QFileInfo::exists(target));
  }

  void stopsAtItsBudget() {
    const QJsonObject document = cli({"fix", casePath("tile-slices-outer-tensor"), "--json",
                                      "--budget=1e-9", "--no-execute"})
                                     .json();
    QCOMPARE(document["search"]["ranOutOfTime"], true);
    QCOMPARE(document["search"]["candidates"], 0);
  }

  void refusesBadOptions() {
    const QTemporaryDir folder;
    const QByteArray source = readAll(casePath("tile-slices-outer-tensor"));
    const QString path = put(folder, "in.mlir", source);
    for (const QStringList &bad : {QStringList{"-o", path},
                                   {"-o", folder.filePath("none/out.mlir")},
                                   {"--budget", "soon"},
                                   {"--step", "1"}})
      QCOMPARE(cli(QStringList{"fix", path} + bad).status, 2);
    QCOMPARE(readAll(path), source);
  }
};

QTEST_GUILESS_MAIN(FixCommandTest)
#include "FixCommandTest.moc"
