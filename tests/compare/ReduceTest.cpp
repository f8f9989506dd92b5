// bufscope reduce. What it writes is checked with plain mlir-opt.
#include "core/reduce/Target.h"
#include "tests/compare/Editing.h"
#include "tests/support/Programs.h"

using namespace bufscope;
using namespace bufscope::test;

class ReduceTest : public QObject {
  Q_OBJECT

  struct Reduced {
    QByteArray text;
    int ops = 0;
    QString pipeline;
    QJsonValue finding;

    Output inMlirOpt() const { return mlirOpt({"--pass-pipeline=" + pipeline}, text); }
    /// With no options, so under the pipeline that the text names.
    QString findings() const {
      return fieldsOf(listOf(cli({"explain", "-", "--json"}, text), "findings"),
                      {"kind", "cause", "bytes"});
    }
    QString wanted() const { return fieldsOf({finding}, {"kind", "cause", "bytes"}); }
  };

  static Reduced reduce(const QByteArray &text, const QStringList &options = {}) {
    const QJsonObject all = cli(QStringList{"reduce", "-", "--json"} + options, text).json();
    const QJsonValue reduced = all["reduced"];
    return {reduced["text"].toString().toUtf8(), reduced["ops"].toInt(),
            reduced["pipeline"].toString(), all["finding"]};
  }

private Q_SLOTS:
  void keepsACopyOfAnyProgram() {
    int reducedCount = 0;
    for (unsigned seed = 1; seed <= 3; ++seed) {
      const Reduced reduced = reduce(randomProgram(seed, 40));
      if (reduced.finding.isNull())
        continue;
      ++reducedCount;
      QVERIFY2(reduced.ops > 0 && reduced.ops < 20, reduced.text);
      VERIFY_HAS(reduced.findings(), reduced.wanted());
      VERIFY_HAS(reduced.inMlirOpt().out, "memref.copy");
    }
    QVERIFY(reducedCount >= 2);
  }

  void keepsTheChosenOneWithItsName() {
    const QByteArray text = disguised(accumulations({"%a", "%b", "%c"}));
    for (const QStringList &choice : {QStringList{"--value", "new.b"}, {"--line", "25"}}) {
      const Reduced reduced = reduce(text, choice);
      QCOMPARE(reduced.text.count("linalg.generic"), 1);
      VERIFY_HAS(reduced.text, "return %new.b");
    }
    const Output none = cli({"reduce", "-", "--line", "2"}, text);
    QCOMPARE(none.status, 2);
    VERIFY_HAS(none.err, "no finding fits");
  }

  void leavesLoopsCallersAndWeightsBehind() {
    const QByteArray weights = "[1" + QByteArray(", 271828").repeated(31) + "]";
    const Reduced reduced = reduce(R"(
      func.func private @inner(%n: index, %v: i32) -> i32 {
        %c0 = arith.constant 0 : index
        %c1 = arith.constant 1 : index
        %table = arith.constant dense<)" +
                                   weights + R"(> : tensor<32xi32>
        %sum = scf.for %i = %c0 to %n step %c1 iter_args(%s = %v) -> i32 {
          %patched = tensor.insert %s into %table[%i] : tensor<32xi32>
          %one = tensor.extract %patched[%n] : tensor<32xi32>
          scf.yield %one : i32
        }
        return %sum : i32
      }
      func.func @outer(%n: index, %v: i32) -> i32 {
        %r = call @inner(%n, %v) : (index, i32) -> i32
        return %r : i32
      })");
    VERIFY_HAS(reduced.findings(), "copy not-writable 128");
    for (const char *gone : {"scf.for", "@outer", "271828"})
      QVERIFY2(!reduced.text.contains(gone), reduced.text);
  }

  void keepsAnError() {
    const Reduced reduced = reduce(layeredModel(2) + readAll(casePath("loop-yield-stale-read")));
    QVERIFY2(reduced.ops > 0 && reduced.ops < 15, reduced.text);
    QVERIFY2(!reduced.pipeline.contains(','), qPrintable(reduced.pipeline));
    VERIFY_HAS(reduced.inMlirOpt().err, "is not equivalent to the corresponding iter bbArg");
  }

  void keepsTheFailureOfAnOptionalPass() {
    const Reduced reduced =
        reduce(readAll(casePath("free-moved-past-return")), {"--preset=placement"});
    VERIFY_HAS(reduced.inMlirOpt().err, "must be the last operation");
  }

  void keepsACrash() {
    const Reduced reduced =
        reduce(readAll(casePath("out-params-duplicate-crash")) + layeredModel(1));
    QCOMPARE(reduced.ops, 5);
    VERIFY_HAS(reduced.findings(), "error returned-twice");
    QCOMPARE(reduced.inMlirOpt().status, -1);
  }

  void aCrashMayComeOneCallSooner() {
    const QStringList crash = {"hasRank", "walk", "promote"};
    QVERIFY(isSameCrash(crash, crash));
    QVERIFY(isSameCrash(crash, {"walk", "promote"}));
    QVERIFY(isSameCrash({"walk", "promote"}, crash));
    QVERIFY(!isSameCrash(crash, {"erase", "walk", "promote"}));
    QVERIFY(!isSameCrash(crash, {"promote"}));
    QVERIFY(!isSameCrash(crash, {}));
    QVERIFY(isSameCrash({}, {}));
  }

  void worksInOtherCompilers() {
    const Reduced inIree = reduce(readAll(casePath("iree/concat-part-used-twice")));
    QVERIFY2(inIree.ops > 0 && inIree.ops < 6, inIree.text);
    VERIFY_HAS(inIree.findings(), inIree.wanted());
    const Reduced inTool =
        reduce(readAll(casePath("collapse-hidden-copy")), {"--tool", mlirOptPath()});
    QCOMPARE(inTool.ops, 4);
    VERIFY_HAS(inTool.inMlirOpt().out, "memref.copy");
  }

  void saysWhenItCannot() {
    const QTemporaryDir folder;
    const QByteArray text = accumulations({"%a"});
    const QString path = put(folder, "in put.mlir", text);
    const Output over = cli({"reduce", path, "-o", path});
    QCOMPARE(over.status, 2);
    QCOMPARE(readAll(path), text);
    const Output late = cli({"reduce", path, "--time-limit=0"});
    QCOMPARE(late.status, 1);
    VERIFY_HAS(late.err, "stopped before any trial");
    VERIFY_HAS(cli({"reduce", casePath("peak-memory-late-frees")}).err, "no copy and no error");
  }
};

QTEST_GUILESS_MAIN(ReduceTest)
#include "ReduceTest.moc"
