// Lifetimes, peaks, hazards, placement and reuse.
#include "core/explain/Placement.h"
#include "core/graph/MemoryGraphs.h"
#include "tests/support/Programs.h"
#include "tests/support/Support.h"

#include <QRegularExpression>

using namespace bufscope;
using namespace bufscope::test;

namespace {

/// `M` is a buffer of 100 bytes, and `use` stands for a store to one.
QByteArray onBuffers(QString body, const QString &others = {}, const QString &results = {}) {
  body = others + "\nfunc.func @f(%in: M, %p: i1, %n: index, %m: index)" + results +
         " {\n%c0 = arith.constant 0 : index\n%c1 = arith.constant 1 : index\n%c9 = arith.constant "
         "9 : index\n%z = arith.constant 0 : i8\n" +
         body + (body.contains("return") ? "" : "\nreturn") + "\n}";
  body.replace(QRegularExpression(R"(use (%\w+))"), R"(memref.store %z, \1[%c0] : M)");
  body.replace(QRegularExpression(R"(free (%\w+))"), R"(memref.dealloc \1 : M)");
  return body.replace("= new", "= memref.alloc() : M")
      .replace(QRegularExpression(R"(\bM\b)"), "memref<100xi8>")
      .toUtf8();
}

struct Planned {
  explicit Planned(const QByteArray &input, const RunOptions &options = withPipeline(""),
                   const MemoryOptions &memory = {})
      : opened(input, options) {
    if (!opened.run().refusal.empty())
      qFatal("%s", opened.run().refusal.front().message.c_str());
    plan = must(withFacts(opened.session, [&](const Facts &facts) {
      return planMemory(facts, facts.step(facts.run().findingsStep()).after, memory, Detail::Full);
    }));
  }
  const FunctionPlan &last() const { return plan->functions().back(); }
  BufferId idOf(std::string_view name) const {
    const auto &buffers = last().facts().buffers;
    return BufferId(
        std::ranges::find_if(buffers, [&](const Buffer &b) { return b.at.label == name; }) -
        buffers.begin());
  }
  QString pools() const {
    QStringList found;
    for (const Pool &pool : last().pools())
      found << QString::fromStdString(pool.title()) + " " + QString::number(pool.curve.peak);
    return found.join(", ");
  }
  QString hazards() const {
    QStringList found;
    for (const FunctionPlan &function : plan->functions())
      for (const Hazard &hazard : Hazards(*plan, opened.run()).in(function))
        found << QString::fromStdString(hazard.account.cause + " " + hazard.account.subject.label);
    return found.join(", ");
  }
  Opened opened;
  Shared<MemoryPlan> plan;
};

QString placementText(Opened &opened, std::string_view pass) {
  const Placement placement = must(withFacts(opened.session, [&](const Facts &facts) {
    return placementAt(facts, opened.step(pass).id, {});
  }));
  QString text = QString("peak %1 to %2\n")
                     .arg(placement.peakBefore.value_or(-1))
                     .arg(placement.peakAfter.value_or(-1));
  for (const PlacementChange &change : placement.changes)
    text += QString::fromStdString(change.kind + ": " + change.text.plain() + "\n");
  return text;
}

} // namespace

class MemoryTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void findsPeaksAndHazards_data() {
    QTest::addColumn<QByteArray>("input");
    QTest::addColumn<int>("peak");
    QTest::addColumn<QString>("hazards");
    auto row = [](const char *name, const QByteArray &input, int peak, const char *hazards = "") {
      QTest::newRow(name) << input << peak << hazards;
    };
    const QString loop = "scf.for %t = %c0 to %c9 step %c1";
    row("in turn", onBuffers("%a = new\nuse %a\nfree %a\n%b = new\nuse %b\nfree %b"), 100);
    row("late", onBuffers("%a = new\nuse %a\n%b = new\nuse %b\nfree %a\nfree %b"), 200,
        "freed-late %a");
    row("through a view",
        onBuffers("%a = new\n%v = memref.cast %a : M to memref<?xi8>\n%b = new\nuse %b\nfree %b\n"
                  "memref.store %z, %v[%c0] : memref<?xi8>\nmemref.dealloc %v : memref<?xi8>"),
        200);
    row("either branch",
        onBuffers("%r = scf.if %p -> M {\n%a = new\nscf.yield %a : M\n} else {\n%b = "
                  "new\nscf.yield %b : M\n}\n"
                  "%c = new\nuse %c\nuse %r\nfree %r\nfree %c"),
        200);
    row("freed in each branch",
        onBuffers("%a = new\nscf.if %p {\nuse %a\nfree %a\n%b = new\nuse %b\nfree %b\n} else "
                  "{\nuse %a\nfree %a\n}"),
        100);
    row("blocks",
        onBuffers("cf.cond_br %p, ^l, ^r\n^l:\n%a = new\ncf.br ^e(%a : M)\n^r:\n%b = new\ncf.br "
                  "^e(%b : M)\n^e(%x: M):\nuse %x\nfree %x\nreturn"),
        100);
    row("loop", onBuffers(loop + " {\n%a = new\nuse %a\nfree %a\n}"), 100, "allocated-in-loop %a");
    row("leak in a loop", onBuffers(loop + " {\n%a = new\nuse %a\n}"), 900,
        "never-freed %a, allocated-in-loop %a");
    const QString yielding = "%r = " + loop +
                             " iter_args(%old = %in) -> M {\n%a = new\nmemref.copy %old, %a : M to "
                             "M\nscf.yield %a : M\n}";
    row("only the last trip's is freed", onBuffers(yielding + "\nfree %r"), 900,
        "allocated-in-loop %a");
    row("only the last trip's is returned", onBuffers(yielding + "\nreturn %r : M", {}, " -> M"),
        900, "allocated-in-loop %a");
    row("a callee loses earlier trips",
        onBuffers("call @g(%in) : (M) -> ()\n%b = memref.alloc() : memref<500xi8>\nmemref.dealloc "
                  "%b : memref<500xi8>",
                  "func.func private @g(%in: M) {\n%c0 = arith.constant 0 : index\n%c1 = "
                  "arith.constant 1 : index\n%c9 = arith.constant 9 : index\n" +
                      yielding + "\nfree %r\nreturn\n}"),
        1300, "allocated-in-loop %a");
    const QString address =
        "%a = new\n%x = memref.extract_aligned_pointer_as_index %a : M -> index\n";
    row("used through its address",
        onBuffers(address + "%b = new\nuse %b\nfree %b\ncall @g(%x) : (index) -> ()\nfree %a",
                  "func.func private @g(index)"),
        200);
    row("its address only compared", onBuffers(address + "%e = arith.cmpi eq, %x, %n : index"), 100,
        "never-freed %a");
    row("returned", onBuffers("%a = new\nreturn %a : M", {}, " -> M"), 100);
    row("callee",
        onBuffers("%a = new\n%r = call @g() : () -> M\nuse %a\nfree %a\nfree %r",
                  "func.func private @g() -> M {\n%t = new\n%o = new\nmemref.copy %t, %o : M to "
                  "M\nfree %t\nreturn %o : M\n}"),
        300);
    row("leaked result",
        onBuffers("%r = call @g() : () -> M",
                  "func.func private @g() -> M {\n%o = new\nreturn %o : M\n}"),
        100, "never-freed %r");
    row("freed by callee",
        onBuffers("%a = new\ncall @g(%a) : (M) -> ()",
                  "func.func private @g(%x: M) {\nfree %x\nreturn\n}"),
        100);
    row("twice", onBuffers("%a = new\nfree %a\nscf.if %p {\nfree %a\n}"), 100, "freed-twice %a");
    row("on every trip", onBuffers("%a = new\n" + loop + " {\nfree %a\n}"), 100, "freed-twice %a");
    row("after free", onBuffers("%a = new\nfree %a\nuse %a"), 100, "used-after-free %a");
    row("scoped alloca",
        onBuffers(loop + " {\nmemref.alloca_scope {\n%a = memref.alloca() : M\nuse %a\n}\n}"), 0);
    row("large alloca", onBuffers("%a = memref.alloca() : memref<9000000xi8>"), 0,
        "stack-limit %a");
  }

  void findsPeaksAndHazards() {
    QFETCH(QByteArray, input);
    QFETCH(int, peak);
    QFETCH(QString, hazards);
    const Planned planned(input);
    QCOMPARE(planned.last().peak(Storage::Heap).value_or(-1), peak);
    QCOMPARE(planned.hazards(), hazards);
  }

  void answersTheCases() {
    const Planned late(readAll(casePath("peak-memory-late-frees")), {});
    QCOMPARE(late.plan->heapPeak(), 4 << 20);
    QCOMPARE(late.last().mainPool()->packed, 2 << 20);
    QCOMPARE(late.hazards(), "freed-late %e1, freed-late %e2");
    QCOMPARE(Planned(readAll(casePath("peak-memory-late-frees")), withPreset("placement"))
                 .plan->heapPeak(),
             2 << 20);

    Opened leaking(readAll(casePath("dealloc-before-bufferize-leak")));
    const Shared<Report> report = leaking.report();
    QCOMPARE(report->findings.front().account.cause, "never-freed");
    QCOMPARE(report->findings.front().bytes, 1000);
    VERIFY_HAS(report->findings.front().account.text.plain(),
               "%blank, the buffer of %bins and %squares, is never freed");
    VERIFY_HAS(report->findings.front().account.text.plain(), "ran before one-shot-bufferize");

    const Planned growing(readAll(casePath("loop-alloca-stack-overflow")), {});
    QCOMPARE(growing.last().peak(Storage::Stack), 800 * 50'000);
    QCOMPARE(growing.hazards(), "stack-growth %blank, stack-limit %blank");
  }

  void sizesFollowTheDataLayout_data() {
    QTest::addColumn<QString>("type");
    QTest::addColumn<int>("bytes");
    for (const auto &[type, bytes] : {std::pair("memref<10xi4>", 10),
                                      {"memref<10xi1>", 10},
                                      {"memref<10xindex>", 80},
                                      {"memref<10xcomplex<f32>>", 80},
                                      {"memref<10xvector<3xf32>>", 160},
                                      {"memref<10xbf16>", 20},
                                      {"memref<2x3xf32, strided<[10, 2], offset: 5>>", 80}})
      QTest::newRow(type) << type << bytes;
  }

  void sizesFollowTheDataLayout() {
    QFETCH(QString, type);
    QFETCH(int, bytes);
    QCOMPARE(
        Planned(onBuffers("%a = memref.alloc() : " + type)).last().peak(Storage::Heap).value_or(-1),
        bytes);
  }

  void theIndexWidthIsTheModulesAndSpacesCountApart() {
    QCOMPARE(Planned("module attributes {dlti.dl_spec = #dlti.dl_spec<index = 32 : i32>} {" +
                     onBuffers("%a = memref.alloc() : memref<10xindex>") + "}")
                 .last()
                 .peak(Storage::Heap),
             40);
    const Planned spaces(onBuffers("%a = new\n%b = memref.alloc() : memref<7xi8, 1>"));
    QCOMPARE(spaces.pools(), "heap 100, heap in space 1 7, arguments 100");
  }

  void aCalleesSpacesCountApartToo() {
    const Planned planned(onBuffers(
        "%a = new\ncall @g() : () -> ()\nfree %a",
        "func.func private @g() {\n%t = new\nfree %t\n%s = memref.alloc() : memref<30xi8, 1>\n"
        "%lost = memref.alloc() : memref<7xi8, 1>\nmemref.dealloc %s : memref<30xi8, "
        "1>\nreturn\n}"));
    QCOMPARE(planned.pools(), "heap 200, heap in space 1 37, arguments 100");
    QCOMPARE(planned.last().peak(Storage::Heap), 200);
  }

  void anEstimateReachesTheCallerThroughACalleeWithNoAllocs() {
    const Planned planned(onBuffers("%a = new\ncall @g() : () -> ()\nfree %a",
                                    "func.func private @g() {\ncall @g() : () -> ()\nreturn\n}"));
    QVERIFY(!planned.last().isExact());
  }

  void bindingsSizeTheCopiesOfEachStep() {
    Opened opened(
        onBuffers("%a = memref.alloc(%n) : memref<?xf32>\n%b = memref.alloc(%n) : memref<?xf32>\n"
                  "memref.copy %a, %b : memref<?xf32> to memref<?xf32>"),
        withPipeline(""));
    auto copied = [&](const MemoryOptions &options) {
      return must(withFacts(opened.session,
                            [&](const Facts &facts) { return figuresAcrossSteps(facts, options); }))
          .back()
          .copiedBytes;
    };
    QCOMPARE(copied({}), Bytes());
    QCOMPARE(copied({.bindings = {{"%n", 5}}}), 20);
  }

  void dynamicSizesAreExpressionsThatCanBeBound() {
    const QByteArray input = onBuffers(
        "%a = memref.alloc(%n, %m) : memref<?x?xf32>\n%d = memref.dim %a, %c1 : memref<?x?xf32>\n"
        "%e = arith.addi %d, %c1 : index\nscf.for %t = %c0 to %n step %c1 {\n%b = "
        "memref.alloca(%e) : memref<?x2xi8>\n}");
    const Planned open(input);
    QCOMPARE(bufferSizeText(open.last(), open.idOf("%a")), "4·%n·%m B");
    QCOMPARE(bufferSizeText(open.last(), open.idOf("%b")), "2·(%m + 1) B × %n");
    QCOMPARE(open.plan->heapPeak(), Bytes());
    const Planned bound(input, withPipeline(""), {.bindings = must(parseBindings("%n=3, m=5"))});
    QCOMPARE(bound.plan->heapPeak(), 60);
    QCOMPARE(bound.last().peak(Storage::Stack), 36);
    QCOMPARE(must(parseBindings("%x=2x3 dim(%y, 1)=4")),
             (Bindings{{"dim(%x, 0)", 2}, {"dim(%x, 1)", 3}, {"dim(%y, 1)", 4}}));
    VERIFY_HAS(parseBindings("%n=3,%m=-1").error().message, "%m=-1");
  }

  void beforeBufferizationTensorsAreLive() {
    const Planned planned(readAll(casePath("peak-memory-late-frees")), withPipeline(""));
    QCOMPARE(planned.last().mainPool()->storage, Storage::Tensor);
    VERIFY_HAS(describeLife(planned.last(), planned.idOf("%s1")).plain(), "last used by %s2");
  }

  void tellsWhatEachStepMoved() {
    Opened placed(readAll(casePath("peak-memory-late-frees")), withPreset("placement"));
    VERIFY_HAS(
        placementText(placed, "optimize-allocation-liveness"),
        "peak 4194304 to 2097152\nfree-moved: %e1 was freed after %v, and is now freed after %s2.");
    VERIFY_HAS(placementText(placed, "ownership-based-buffer-deallocation"),
               "free-placed: %e1 is owned by @stages");
    Opened hoisted(onBuffers("scf.for %t = %c0 to %c9 step %c1 {\n%a = new\n%b = memref.alloc(%t) "
                             ": memref<?xi8>\nscf.if %p {\n%c = new\n}\n}"),
                   withPipeline("func.func(buffer-loop-hoisting,promote-buffers-to-stack)"));
    const QString text = placementText(hoisted, "buffer-loop-hoisting");
    VERIFY_HAS(text, "alloc-moved: %a moved from the body of scf.for (line 7) to the body of @f");
    VERIFY_HAS(text, "%b did not move. It stays in the loop scf.for (line 7) because it needs %t");
    VERIFY_HAS(text, "because it is inside scf.if");
    VERIFY_HAS(placementText(hoisted, "promote-buffers-to-stack"),
               "to-stack: %a moved from the heap to the stack");
    Opened calling(onBuffers("%r = call @g() : () -> M",
                             "func.func private @g() -> M {\n%o = new\nreturn %o : M\n}"),
                   withPipeline("buffer-results-to-out-params"));
    for (const char *part :
         {"signature: @g was () -> memref<100xi8>, and is (memref<100xi8>) -> ()",
          "call: ", "return: "})
      VERIFY_HAS(placementText(calling, "buffer-results-to-out-params"), part);
  }

  void marksCandidatesAndSaysWhyTwoCanShare() {
    const Planned planned("func.func @f(%big: memref<9xf32>, %small: memref<2xf32>, %odd: "
                          "memref<4xf32, strided<[2]>>, %any: memref<?xf32>,"
                          " %late: memref<4xf32>) -> memref<4xf32> {\n%a = memref.alloc() : "
                          "memref<4xf32>\n%b = memref.alloc() : memref<4xf32>\n"
                          "%c = memref.alloc() : memref<4xf32>\nmemref.copy %late, %a : "
                          "memref<4xf32> to memref<4xf32>\n"
                          "linalg.exp ins(%a : memref<4xf32>) outs(%b : "
                          "memref<4xf32>)\nmemref.copy %b, %c : memref<4xf32> to memref<4xf32>\n"
                          "return %c : memref<4xf32>\n}");
    QCOMPARE(describeReuse(planned.last(), planned.idOf("%a")).plain(),
             "Arguments that it could take over: %big (fits); %small (does not fit); %odd (layouts "
             "differ); %any (depends on run-time sizes).");
    auto sharing = [&](const char *left, const char *right) {
      return judgeSharing(planned.last(), planned.idOf(left), planned.idOf(right)).sharing;
    };
    QCOMPARE(sharing("%b", "%a"), Sharing::InPlace);
    QCOMPARE(sharing("%b", "%c"), Sharing::NeededTogether);
    QCOMPARE(sharing("%a", "%c"), Sharing::OneAfterTheOther);
    const Graph graph = buildReuseGraph(planned.last());
    QCOMPARE(std::ranges::count(graph.edges, "saves 16 B, in place", &Edge::label), 1);
  }

  void anArgumentUsedAfterTheBranchIsNoCandidate() {
    auto candidates = [](const QString &body) {
      const Planned planned(onBuffers(body));
      return planned.last()[planned.idOf("%a")].reuseInputs.size();
    };
    QCOMPARE(candidates("use %in\nscf.if %p {\n%a = new\nuse %a\n} else {\nuse %in\n}"), 1U);
    QCOMPARE(candidates("scf.if %p {\n%a = new\nuse %a\n}\nuse %in"), 0U);
    QCOMPARE(candidates("scf.for %t = %c0 to %c9 step %c1 {\nuse %in\n%a = new\nuse %a\n}"), 0U);
  }

  void blocksKnowTheirLiveBuffers() {
    const Planned planned(onBuffers("%a = new\ncf.cond_br %p, ^l, ^r\n^l:\nuse %a\n%b = new\nuse "
                                    "%b\nscf.if %p {\nuse %b\n}\ncf.br ^r\n^r:\nuse %in\nreturn"));
    QStringList nodes;
    for (const Node &node : buildLivenessGraph(planned.last()).nodes)
      nodes << QString::fromStdString(node.badge + " " + node.detail);
    QCOMPARE(nodes, QStringList({"in: %in out: %in %a", "in: %in %a out: %in",
                                 "in: %in %b out: %in", "in: %in out: none"}));
  }

  void placementLeavesNoFaultAndReuseIsSound() {
    for (unsigned seed = 0; seed < 30; ++seed) {
      const Planned planned(randomProgram(seed, 20), withPreset("placement"));
      QVERIFY2(!planned.hazards().contains(QRegularExpression("never|twice|after")),
               qPrintable(QString::number(seed) + planned.hazards()));
      const FunctionPlan &plan = planned.last();
      std::set<BufferId> donors;
      for (const Reuse &reuse : reuseTemporaries(plan)) {
        QVERIFY(donors.insert(reuse.donor).second);
        QVERIFY(reuse.isInPlace || plan[reuse.donor].needed.last < plan[reuse.taker].needed.first);
      }
      for (const Pool &pool : plan.pools())
        QVERIFY(pool.lowerBound <= pool.packed);
    }
  }

  void setsTheKernelGeneratorsAttributes() {
    NEEDS_CORPUS();
    const QString input = QString::fromUtf8(readAll(corpusPath("tf-kernel-gen/buffer_reuse.mlir")));
    const QString output = QString::fromUtf8(
        Opened(input.toUtf8(), withPipeline("func.func(buffer-reuse)")).lastText());
    const QStringList written = input.split("\nfunc.func @").mid(1);
    const QStringList printed = output.split("func.func @").mid(1);
    QCOMPARE(written.size(), 26);
    QCOMPARE(printed.size(), 26);
    for (qsizetype index = 0; index < written.size(); ++index) {
      const QStringList allocs = printed[index].split('\n').filter("memref.alloc");
      qsizetype next = 0;
      for (const QRegularExpressionMatch &check :
           QRegularExpression("// CHECK(?:-SAME)?: (reuse_.*)").globalMatch(written[index])) {
        VERIFY_HAS(allocs.value(next), check.captured(1).trimmed());
        ++next;
      }
      QVERIFY(next > 0);
    }
  }

  void realModelsPeakAsMeasuredAndPackTightly_data() {
    QTest::addColumn<QString>("file");
    QTest::addColumn<qint64>("peak");
    QTest::newRow("predict") << "imex/resnet-50-linalg.mlir" << qint64{9'633'792};
    QTest::newRow("subgraph0_decode")
        << "buddy-mlir/subgraph0_decode_linalg.mlir" << qint64{59'328'000};
    QTest::newRow("lenet") << "heir/lenet.mlir" << qint64{194'080};
  }

  void realModelsPeakAsMeasuredAndPackTightly() {
    NEEDS_CORPUS();
    QFETCH(QString, file);
    QFETCH(qint64, peak);
    const Planned planned(readAll(corpusPath("models/" + file)), {});
    const FunctionPlan &plan = *planned.plan->find(QTest::currentDataTag());
    QCOMPARE(plan.peak(Storage::Heap).value_or(-1), peak);
    QVERIFY(plan.isExact());
    QVERIFY(plan.mainPool()->packed * 100 <= plan.mainPool()->lowerBound * 105);
  }
};

QTEST_GUILESS_MAIN(MemoryTest)
#include "MemoryTest.moc"
