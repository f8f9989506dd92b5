// Each kind of copy, allocation and failure gets its true cause, in the user's names.
#include "tests/support/Programs.h"
#include "tests/support/Support.h"

#include <QRegularExpression>

using namespace bufscope;
using namespace bufscope::test;

namespace {

/// In a body, `T` is a tensor of 8 floats and `H` one of 4.
QByteArray function(QString body, const QString &others = {}) {
  static const QRegularExpression whole(R"(\bT\b)");
  static const QRegularExpression half(R"(\bH\b)");
  body = "// preset: bufferize\n" + others +
         "\nfunc.func @f(%a: T, %b: T, %s: f32, %i: index, %j: index, %m: memref<8xf32>) -> T {\n" +
         "%c0 = arith.constant 0 : index\n%c1 = arith.constant 1 : index\n%c4 = arith.constant 4 : "
         "index\n" +
         body + "\nreturn %r : T\n}";
  return body.replace(whole, "tensor<8xf32>").replace(half, "tensor<4xf32>").toUtf8();
}

QByteArray under(const QByteArray &pipeline, QByteArray text) {
  return text.replace("// preset: bufferize", "// pipeline: " + pipeline);
}

const Finding *findCause(const Report &report, const QString &cause) {
  const auto found =
      std::ranges::find(report.findings, cause.toStdString(),
                        [](const Finding &finding) { return finding.account.cause; });
  return found == report.findings.end() ? nullptr : &*found;
}

QString everything(const Report &report) {
  QString text;
  for (const Finding &finding : report.findings)
    text +=
        QString::fromStdString(finding.account.cause + ": " + finding.account.text.plain() + "\n");
  return text;
}

} // namespace

class CausesTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void answersTheCase_data() {
    QTest::addColumn<QString>("cause");
    QTest::addColumn<QString>("pass");
    auto row = [](const char *name, const char *cause, const char *pass) {
      QTest::newRow(name) << cause << pass;
    };
    row("argument-overwritten", "argument-overwritten", "one-shot-bufferize");
    row("canonicalize-stale-load", "read-after-write", "canonicalize");
    row("collapse-hidden-copy", "layout-change", "one-shot-bufferize");
    row("cse-shared-accumulator", "read-after-write", "cse");
    row("dealloc-clones-returned-arg", "ownership-clone", "ownership-based-buffer-deallocation");
    row("disjoint-halves-copy", "read-after-write", "one-shot-bufferize");
    row("elementwise-not-bufferized", "not-bufferized", "one-shot-bufferize");
    row("empty-elim-late-offset", "insert-slice", "one-shot-bufferize");
    row("free-moved-past-return", "free-after-terminator", "optimize-allocation-liveness");
    row("heuristic-order-loop", "yield-decision-order", "one-shot-bufferize");
    row("loop-yield-stale-read", "yield-stale-read", "one-shot-bufferize");
    row("materialize-old-value-read", "unavoidable-conflict", "eliminate-empty-tensors");
    row("out-params-duplicate-crash", "returned-twice", "cse");
    row("readonly-buffer-as-outs", "materialize", "one-shot-bufferize");
    row("slow-insert-chain", "slow-analysis", "one-shot-bufferize");
    row("tile-slices-outer-tensor", "loop-init", "one-shot-bufferize");
  }

  void answersTheCase() {
    QFETCH(QString, cause);
    QFETCH(QString, pass);
    const QByteArray input = readAll(casePath(QTest::currentDataTag()));
    Opened opened(input);
    const Shared<Report> report = opened.report();
    const Finding *finding = findCause(*report, cause);
    QVERIFY2(finding, qPrintable(everything(*report)));
    QCOMPARE(opened.run().steps[finding->culprit()].pass, pass.toStdString());
    std::vector<std::string> named;
    for (const Finding &any : report->findings)
      std::ranges::copy(any.account.text.sourceNames(), std::back_inserter(named));
    const QString answer = QRegularExpression("// answer:.*").match(input).captured();
    for (const QRegularExpressionMatch &name : QRegularExpression(R"(%\w+)").globalMatch(answer))
      QVERIFY2(std::ranges::count(named, name.captured().toStdString()) > 0,
               qPrintable(name.captured() + " in " + everything(*report)));
  }

  /// The pass crashes, hangs or succeeds at random, and each outcome must name the call.
  void namesTheCallThatSkipsTheAnalysis() {
    Opened opened(readAll(casePath("copy-before-write-call")), {.timeoutSeconds = 3});
    const Shared<Report> report = opened.report();
    const Finding *finding = findCause(
        *report, opened.run().status == Status::Ok ? "copy-before-write" : "call-without-analysis");
    QVERIFY(finding);
    VERIFY_HAS(finding->account.text.plain(), "%v");
  }

  void tellsTheCause_data() {
    QTest::addColumn<QByteArray>("input");
    QTest::addColumn<QString>("cause");
    QTest::addColumn<QString>("says");
    auto row = [](const char *name, const QByteArray &input, const char *cause, const char *says) {
      QTest::newRow(name) << input << cause << says;
    };
    const QString loop = "scf.for %t = %c0 to %c4 step %c1 iter_args";
    const QByteArray oneShot = "one-shot-bufferize{bufferize-function-boundaries}";
    row("constant",
        function("%k = arith.constant dense<1.0> : T\n%r = tensor.insert %s into %k[%i] : T"),
        "not-writable", "%k is a constant");
    row("marked",
        function("%r = tensor.insert %s into %a[%i] : T")
            .replace("%a: tensor<8xf32>", "%a: tensor<8xf32> {bufferization.writable = false}"),
        "not-writable", "%a is marked");
    row("external",
        function("call @log(%a) : (T) -> ()\n%r = tensor.insert %s into %a[%i] : T",
                 "func.func private @log(T)"),
        "external-call", "@log, which has no body and is assumed to write %a");
    row("repetitive",
        function("scf.for %t = %c0 to %c4 step %c1 {\n%x = tensor.insert %s into %a[%t] : T\n%y = "
                 "tensor.extract %x[%i] : T\n"
                 "vector.print %y : f32\n}\n%r = tensor.empty() : T"),
        "repetitive-region", "%a is defined outside that loop");
    row("parallel",
        function(
            "%e = tensor.empty() : H\n%r = scf.forall (%t) in (2) shared_outs(%o = %a) -> T {\n"
            "%x = linalg.fill ins(%s : f32) outs(%e : H) -> H\n%y = tensor.extract %x[%i] : "
            "H\nvector.print %y : f32\n}"),
        "parallel-region", "%x writes %e inside the parallel %r");
    row("yield",
        under("one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops}",
              function("%r = " + loop + "(%x = %a) -> T { scf.yield %b : T }")),
        "loop-yield", "%r yields %b");
    row("pad",
        function("%h = tensor.extract_slice %a[0] [4] [1] : T to H\n%r = tensor.pad %h low[2] "
                 "high[2] { ^bb0(%p: index): tensor.yield %s : f32 } : H to T"),
        "op-allocates", "%r (tensor.pad)");
    row("concat",
        function("%h = tensor.extract_slice %a[0] [4] [1] : T to H\n%r = tensor.concat dim(0) %h, "
                 "%h : (H, H) -> T"),
        "op-allocates", "%r (tensor.concat)");
    row("generate", function("%r = tensor.generate { ^bb0(%p: index): tensor.yield %s : f32 } : T"),
        "op-allocates", "%r (tensor.generate)");
    row("call layout",
        function("%h = tensor.extract_slice %a[%i] [4] [2] : T to H\n%x = call @g(%h) : (H) -> "
                 "f32\n%r = tensor.insert %x into %b[%i] : T",
                 "func.func private @g(H {bufferization.access = \"read\"}) -> f32"),
        "layout-change", "%x (func.call) needs %h as memref<4xf32>");
    row("out-parameter", function("%r = tensor.empty() : T").replace("bufferize", "out-params"),
        "out-parameter", "%r is computed in a buffer of its own");
    row("explicit", function("%r = linalg.copy ins(%a : T) outs(%b : T) -> T"), "explicit",
        "%r (linalg.copy)");
    row("mismatch",
        function("%h = tensor.extract_slice %a[%i] [4] [1] : T to H\n%x = linalg.fill ins(%s : "
                 "f32) outs(%h : H) -> H\n"
                 "%r = tensor.insert_slice %x into %a[%j] [4] [1] : H into T"),
        "read-after-write", "%h has offset %i where %r has %j");
    row("disjoint elements",
        function("%r = tensor.insert %s into %a[%c0] : T\n%x = tensor.extract %a[%c1] : "
                 "T\nvector.print %x : f32"),
        "read-after-write", "only conservative");
    row("swapped",
        function("%r, %q = " + loop + "(%x = %a, %y = %b) -> (T, T) { scf.yield %y, %x : T, T }"),
        "yield-swapped", "yields %y in the slot of %x");
    row("existing free",
        under("buffer-deallocation-pipeline",
              function("memref.dealloc %m : memref<8xf32>\n%r = tensor.empty() : T")),
        "deallocation-rejects", "memref.dealloc");
    row("hoisted",
        under("loop-invariant-code-motion," + oneShot,
              function("scf.for %t = %c0 to %c4 step %c1 {\n%z = tensor.splat %s : T\n%x = "
                       "tensor.insert %s into %z[%t] : T\n"
                       "%y = tensor.extract %x[%i] : T\nvector.print %y : f32\n}\n%r = "
                       "tensor.empty() : T")),
        "repetitive-region", "loop-invariant-code-motion is to blame: it moved %z");
    row("elementwise",
        function(
            "%x = arith.addf %a, %b : T\n%r = linalg.mul ins(%x, %a : T, T) outs(%x : T) -> T"),
        "read-after-write", "convert-elementwise-to-linalg is to blame");
  }

  void tellsTheCause() {
    QFETCH(QByteArray, input);
    QFETCH(QString, cause);
    QFETCH(QString, says);
    Opened opened(input);
    QVERIFY2(opened.run().refusal.empty(),
             opened.run().refusal.empty() ? "" : opened.run().refusal.front().message.c_str());
    const Shared<Report> report = opened.report();
    QVERIFY2(findCause(*report, cause) && !findCause(*report, "unknown"),
             qPrintable(everything(*report)));
    VERIFY_HAS(findCause(*report, cause)->account.text.plain(), says);
  }

  void theManualsExamplesHaveTheirCauses_data() {
    QTest::addColumn<QString>("input");
    const QString manual = readAll(casePath("").section("/tests/cases", 0, 0) + "/docs/causes.md");
    const auto flags = QRegularExpression::DotMatchesEverythingOption;
    const QString frame = QRegularExpression("```mlir\n(.*?)```", flags).match(manual).captured(1);
    for (const QRegularExpressionMatch &section :
         QRegularExpression("### ([a-z-]+)\n.*?```mlir\n(//.*?\n)?(func.func .*?\n)?(.*?)```",
                            flags)
             .globalMatch(manual)) {
      QString input = frame;
      if (section.hasCaptured(2))
        input.replace("// preset: bufferize\n", section.captured(2));
      QTest::newRow(qPrintable(section.captured(1)))
          << input.replace("// the example", section.captured(4)) + section.captured(3);
    }
  }

  void theManualsExamplesHaveTheirCauses() {
    QFETCH(QString, input);
    const Shared<Report> report = Opened(input.toUtf8()).report();
    QVERIFY2(findCause(*report, QTest::currentDataTag()), qPrintable(everything(*report)));
  }

  void doesNotCallARealOverlapConservative() {
    const Shared<Report> report =
        Opened(
            readAll(casePath("disjoint-halves-copy")).replace("%wave[22] [22]", "%wave[21] [22]"))
            .report();
    QVERIFY(!findCause(*report, "read-after-write")->account.conservative);
  }

  void judgesEmptyTensors_data() {
    QTest::addColumn<QByteArray>("input");
    QTest::addColumn<QString>("blocker");
    const QString fill =
        "%e = tensor.empty() : H\n%x = linalg.fill ins(%s : f32) outs(%e : H) -> H\n";
    const QString insert = "\n%r = tensor.insert_slice %x into %a[%i] [4] [1] : H into T";
    const QString whole =
        "%e = tensor.empty() : T\n%r = linalg.fill ins(%s : f32) outs(%e : T) -> T\n";
    QTest::newRow("replaced") << function(fill + insert) << "";
    QTest::newRow("replaced-out-of-place")
        << function(fill + "%y = tensor.extract %a[%j] : T\nvector.print %y : f32" + insert) << "";
    QTest::newRow("no-anchor") << function(whole) << "";
    QTest::newRow("not-run") << under("one-shot-bufferize", function(fill + insert)) << "";
    QTest::newRow("other-use") << function(fill +
                                           "%y = linalg.fill ins(%s : f32) outs(%e : H) -> H\n%z = "
                                           "tensor.extract %y[%i] : H\nvector.print %z : f32" +
                                           insert)
                               << "%y";
    QTest::newRow("not-equivalent")
        << function(QString(whole).replace("%r", "%y") +
                    "%x = tensor.extract_slice %y[0] [4] [1] : T to H" + insert)
        << "%x";
    QTest::newRow("type-change")
        << function("%e = tensor.empty() : tensor<2x2xf32>\n%x = tensor.collapse_shape %e [[0, 1]] "
                    ": tensor<2x2xf32> into H" +
                    insert)
        << "%x";
    QTest::newRow("late-value") << function(
                                       fill +
                                       "%y = tensor.extract %x[%c0] : H\n%n = arith.fptoui %y : "
                                       "f32 to i32\n%k = arith.index_cast %n : i32 to index" +
                                       QString(insert).replace("%i", "%k"))
                                << "%k";
    QTest::newRow("no-restrict") << function(whole + "bufferization.materialize_in_destination %r "
                                                     "in writable %m : (T, memref<8xf32>) -> ()")
                                 << "bufferization.materialize_in_destination";
  }

  void judgesEmptyTensors() {
    QFETCH(QByteArray, input);
    QFETCH(QString, blocker);
    const Shared<Report> report = Opened(input).report();
    QCOMPARE(report->empties.size(), 1U);
    QCOMPARE(outcomeId(report->empties.front()->outcome), QTest::currentDataTag());
    QCOMPARE(report->empties.front()->blocker.label, blocker.toStdString());
  }

  /// The compiler is the judge: once the blamed access is taken out of the program, it must not
  /// find that conflict again, and once all blamed reads are out, it finds none.
  void theBlamedAccessIsNeeded() {
    const RunOptions options = withPipeline(
        "one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops}");
    auto without = [&](const Decisions &decisions, Use use, int round) {
      return Opened(redirect(decisions, use, round), options).decisions();
    };
    int tried = 0;
    int cured = 0;
    for (unsigned seed = 0; seed < 40; ++seed) {
      Shared<Decisions> now = Opened(randomProgram(seed, 8), options).decisions();
      const auto first = std::ranges::find_if(now->analysis().decisions, &Decision::outOfPlace);
      if (first == now->analysis().decisions.end() || !first->conflict)
        continue;
      const Use use = first->use;
      auto conflictIn = [&](const Decisions &decisions) {
        return decisions[decisions.find(use)].conflict;
      };
      if (const Use write = first->conflict->write;
          write == use && now->listing().ops[use.op].parent == OpId(1)) {
        const auto left = conflictIn(*without(*now, write, 0));
        QVERIFY(!left || left->write != write || left->definition != first->conflict->definition);
      }
      // A redirected operand still aliases the op's result, so it can meet the write that way.
      std::map<Use, std::string> removed;
      std::optional<Conflict> conflict = conflictIn(*now);
      for (; conflict && !removed.contains(conflict->read); conflict = conflictIn(*now)) {
        removed[conflict->read] = now->listing().values[conflict->definition].name;
        now = without(*now, conflict->read, static_cast<int>(removed.size()));
      }
      QVERIFY(!conflict ||
              now->listing().values[conflict->definition].name != removed[conflict->read]);
      ++tried;
      cured += conflict ? 0 : 1;
    }
    QVERIFY2(tried >= 10 && cured * 10 >= tried * 8,
             qPrintable(QString("%1 of %2").arg(cured).arg(tried)));
  }

  void everyCopyInGeneratedProgramsHasACause() {
    for (unsigned seed = 0; seed < 30; ++seed) {
      const Shared<Report> report = Opened(randomProgram(seed, 18)).report();
      QVERIFY2(!findCause(*report, "unknown"),
               qPrintable(QString::number(seed) + ": " + everything(*report)));
    }
  }

  void ranksByTripsAndGroupsRepeats() {
    const Shared<Report> tiled =
        Opened(readAll(casePath("tile-slices-outer-tensor"))
                   .replace("%c12 = arith.constant 12", "%c12 = arith.constant 13"))
            .report();
    QCOMPARE(tiled->findings.front().allocation->bytes, 80);
    QCOMPARE(tiled->findings.front().cost(), 1040);
    Opened layered(layeredModel(28));
    const Shared<Report> report = layered.report();
    const auto copies = std::ranges::count_if(report->groups, [&](const FindingGroup &group) {
      return report->headline(group, layered.run())
          .starts_with("28 copies of 16 KiB, each with its own buffer");
    });
    QCOMPARE(copies, 2);
  }

  void followsAValueThroughTheSteps() {
    Opened opened(
        readAll(casePath("cse-shared-accumulator")).replace("return %q, %k", "return %q, %q"),
        withPipeline("cse,one-shot-bufferize{bufferize-function-boundaries}"));
    auto story = [](Opened &run, const char *name) {
      const Shared<Listing> input = run.listing(StateId(0));
      const ValueId value(std::ranges::find(input->values, name, &ValueInfo::name) -
                          input->values.begin());
      QStringList lines;
      for (const Biography::Entry &entry : run.get(BiographyQuery{StateId(0), value, {}})->entries)
        lines << QString::fromStdString(run.run().steps[entry.step].pass + ": " +
                                        describe(entry).plain());
      return lines.join('\n');
    };
    VERIFY_HAS(story(opened, "%k"), "cse: %k is removed");
    Opened merged(readAll(casePath("cse-shared-accumulator")));
    VERIFY_HAS(story(merged, "%acck"),
               "cse: %acck is merged into %accq (linalg.fill)\none-shot-bufferize: %accq is given "
               "the buffer %eq");
    Opened placed(readAll(casePath("peak-memory-late-frees")), withPreset("placement"));
    VERIFY_HAS(story(placed, "%s1"), "optimize-allocation-liveness: %e1 is freed after %s2");
  }

  void readsContracts() {
    Opened opened(function("call @log(%b) : (T) -> ()\n%r = tensor.insert %s into %a[%i] : T",
                           "func.func private @log(T)"));
    const Shared<Contracts> contracts = opened.get(ContractsQuery{opened.run().findingsStep()});
    QCOMPARE(describe(contracts->functions.at(0).arguments.at(0)).plain(),
             "assumed read and written");
    const Contracts::Function &own = contracts->functions.at(1);
    QCOMPARE(describe(own.arguments.at(0)).plain(),
             "read, and overwritten by %r; is the buffer of result #0");
    QCOMPARE(own.arguments.at(0).bufferType, "memref<8xf32>");
    QCOMPARE(own.results.at(0).kind, Contracts::Returned::Kind::Argument);
  }

private:
  /// The same program, with one operand taken from a new argument that nothing else uses. The ops
  /// keep their ids.
  static QByteArray redirect(const Decisions &decisions, Use use, int round) {
    const QString name = "%unrelated" + QString::number(round);
    const Listing &text = decisions.listing();
    const ValueId value = decisions.valueOf(use);
    const OpInfo &op = text.ops[use.op];
    auto earlier = std::count(op.operands.begin(), op.operands.begin() + use.operand, value);
    QStringList lines = QString::fromStdString(text.lines.text()).split('\n');
    for (const Mention &mention : text.mentionsOn(op.firstLine))
      if (mention.value == value && !mention.isDefinition && earlier-- == 0)
        lines[op.firstLine].replace(mention.column, mention.length, name);
    return lines.join('\n')
        .replace("%p: i1",
                 "%p: i1, " + name + ": " + QString::fromStdString(text.values[value].type))
        .toUtf8();
  }
};

QTEST_GUILESS_MAIN(CausesTest)
#include "CausesTest.moc"
