// bufscope diff, and the matching of allocs and copies across edits.
#include "core/compare/Baseline.h"
#include "core/compare/Overlay.h"
#include "tests/compare/Editing.h"
#include "tests/support/Programs.h"

using namespace bufscope;
using namespace bufscope::test;

class DiffTest : public QObject {
  Q_OBJECT

  QTemporaryDir folder;

  Output diff(const QByteArray &a, const QByteArray &b, const QStringList &more = {}) {
    return cli(QStringList{"diff", put(folder, "à a.mlir", a), put(folder, "b.mlir", b), "--json"} +
               more);
  }
  static Shared<Survey> surveyOf(const QByteArray &text, const RunOptions &options = {}) {
    Opened opened(text, options);
    return must(withFacts(opened.session, [](const Facts &facts) { return survey(facts, {}); }));
  }

private Q_SLOTS:
  void namesAndLinesDoNotCount() {
    std::size_t matched = 0;
    for (unsigned seed = 1; seed <= 8; ++seed) {
      const QByteArray program = randomProgram(seed, 30);
      const Shared<Snapshot> saved = must(readBaseline(*must(Source::fromBytes(
          QByteArray::fromStdString(baselineText(*surveyOf(program))), "saved"))));
      const Shared<Comparison> found =
          compare(saved, surveyOf(disguised(QByteArray(program).replace("@f(", "@renamed("))));
      QVERIFY2(found->changes.empty(), qPrintable(QString::number(seed)));
      QVERIFY(!found->counts);
      for (const Delta &pair : found->same)
        QCOMPARE(pair.after->pos.line, (3 * pair.before->pos.line) - 2);
      QCOMPARE(found->heaps.size(), 1U);
      const Overlay overlay(*found, 0, "A", "B");
      QCOMPARE(overlay.before.curve.bytes, overlay.after.curve.bytes);
      matched += found->same.size();
    }
    QVERIFY(matched > 30);
  }

  void theChangesAddUpToTheTotals() {
    for (unsigned seed = 20; seed < 26; ++seed) {
      const Shared<Comparison> found =
          compare(surveyOf(randomProgram(seed, 25)), surveyOf(randomProgram(seed, 32)));
      Totals totals = found->before->totals;
      for (const Delta &change : found->changes) {
        if (change.before)
          totals = totals - totalsOf(change.before->kind, change.before->bytes);
        if (change.after)
          totals += totalsOf(change.after->kind, change.after->bytes);
      }
      QVERIFY(totals == found->after->totals);
      const Overlay overlay(*found, 0, "A", "B");
      QCOMPARE(Bytes(std::ranges::max(overlay.before.curve.bytes)), found->before->peak);
      QCOMPARE(Bytes(std::ranges::max(overlay.after.curve.bytes)), found->after->peak);
    }
  }

  void findsTheOneAmongEqualsThoughNumbersShift() {
    const Output output = diff(accumulations({"%10", "%11", "%12", "%13", "%14"}),
                               accumulations({"%11", "%12", "%13", "%14", "%15"}, {"%13"}));
    QCOMPARE(output.status, 0);
    QCOMPARE(fieldsOf(listOf(output, "went"), {"kind", "value", "line"}),
             "copy %12 14, alloc %12 14");
    QCOMPARE(listOf(output, "appeared").size() + listOf(output, "changed").size(), 0);
    QCOMPARE(output.json().value("divergence")["totals"]["b"]["pass"], "one-shot-bufferize");
    QCOMPARE(output.json().value("divergence")["ir"]["b"]["index"], 0);
  }

  void aCopyThatMovesToAnEqualOpIsNotTheSame() {
    const QStringList names = {"%a", "%b", "%c", "%d"};
    const Output output = diff(accumulations(names, {"%b"}), accumulations(names, {"%c"}));
    QCOMPARE(fieldsOf(listOf(output, "appeared"), {"kind", "value"}), "copy %b, alloc %b");
    QCOMPARE(fieldsOf(listOf(output, "went"), {"kind", "value"}), "copy %c, alloc %c");
  }

  void tellsOfANewSize() {
    const Output output = diff(accumulations({"%a"}), accumulations({"%a"}, {}, 16));
    QCOMPARE(fieldsOf(listOf(output, "changed"), {"kind", "bytes"}), "copy 64, alloc 64");
    QCOMPARE(listOf(output, "changed").at(0)["was"]["bytes"], 32);
    QVERIFY(diff(dynamicCopy, dynamicCopy).json().value("b")["peakBytes"].isNull());
    QCOMPARE(diff(dynamicCopy, dynamicCopy, {"--bind", "%t=10"}).json().value("b")["copiedBytes"],
             40);
  }

  void matchesBytecodeWithItsText() {
    const QByteArray text = accumulations({"%a", "%b", "%c"});
    const Output output =
        diff(mlirOpt({"--emit-bytecode"}, accumulations({"%a", "%b", "%c"}, {"%b"})).out, text);
    QCOMPARE(fieldsOf(listOf(output, "appeared"), {"kind", "value"}), "copy %b, alloc %b");
    QCOMPARE(output.json()["same"], 4);
  }

  void findsWhereTwoPipelinesPart() {
    const QString oneShot = "one-shot-bufferize{bufferize-function-boundaries}";
    const QString picture = folder.filePath("both.svg");
    const Output output = cli({"diff", "-", "--base-pipeline", oneShot, "--pipeline",
                               "symbol-dce,cse," + oneShot, "--picture", picture},
                              readAll(casePath("cse-shared-accumulator")));
    QCOMPARE(output.status, 0);
    VERIFY_HAS(output.out.simplified(),
               "The IR first differs after step 2, cse, which A does not run there. "
               "Allocs and copies first diverge at step 3, one-shot-bufferize.");
    VERIFY_HAS(output.out, "+ <stdin>:13: %q: copy of 336 B [read-after-write]");
    VERIFY_HAS(readAll(picture), "A: peak 672 B");
  }

  void comparesIreeRuns() {
    const Output output = diff(readAll(casePath("iree/old-value-read-later")),
                               readAll(casePath("iree/fixed/old-value-read-later")));
    QCOMPARE(fieldsOf(listOf(output, "went"), {"kind", "bytes", "cause"}),
             "copy 4096 read-after-write, alloc 4096 slab");
    QCOMPARE(output.json()["same"], 2);
    QCOMPARE(output.json().value("divergence")["totals"]["a"]["pass"],
             "iree-stream-elide-async-copies");
  }

  void saysWhatFailedOrIsWrong() {
    const QByteArray good = readAll(casePath("fixed/loop-yield-stale-read"));
    const Output failed = diff(readAll(casePath("loop-yield-stale-read")), good);
    QCOMPARE(failed.status, 1);
    QCOMPARE(failed.json()["status"], "failed");
    VERIFY_HAS(failed.json().value("divergence")["text"].toString(), "In A, it failed.");
    const Output refused = diff("func.func @f( {", good);
    QCOMPARE(refused.status, 2);
    VERIFY_HAS(refused.err, "à a.mlir:1:");
    const Output alone = cli({"diff", casePath("cse-shared-accumulator")});
    QCOMPARE(alone.status, 2);
    VERIFY_HAS(alone.err, "nothing to compare");
  }
};

QTEST_GUILESS_MAIN(DiffTest)
#include "DiffTest.moc"
