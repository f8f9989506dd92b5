// The edits that are proposed, those that must not be, and the search and the proof around them.
#include "tests/fixes/Fixing.h"

#include "core/fixes/Proofs.h"

using namespace bufscope;
using namespace bufscope::test;

Q_DECLARE_METATYPE(RewriteKind)

namespace {

constexpr const char *bare =
    "one-shot-bufferize{bufferize-function-boundaries},canonicalize,cse,canonicalize";

QByteArray function(const QByteArray &body, const QByteArray &others = {}) {
  return "!T = tensor<16xf32>\n!H = tensor<4xf32>\n!D = tensor<?xf32>\n" + others +
         "func.func @f(%a: !T, %b: !T, %d: !D, %m: memref<index>, %s: f32, %i: index, %n: index) "
         "-> !T {\n"
         "  %c0 = arith.constant 0 : index\n  %c2 = arith.constant 2 : index\n"
         "  %c4 = arith.constant 4 : index\n" +
         body + "\n  return %r : !T\n}\n";
}

QByteArray tiledLoop(const QByteArray &step, const QByteArray &from, const QByteArray &to) {
  return function("  %r = scf.for %j = %c0 to %n step " + step + R"( iter_args(%x = %a) -> !T {
    %twice = affine.apply affine_map<(j) -> (j * 2)>(%j)
    %t = tensor.extract_slice %a[)" +
                  from + R"(] [4] [1] : !T to !H
    %u = linalg.add ins(%t, %t : !H, !H) outs(%t : !H) -> !H
    %y = tensor.insert_slice %u into %x[)" +
                  to + R"(] [4] [1] : !H into !T
    scf.yield %y : !T
  })");
}

QByteArray twoOffsets(const QByteArray &first, const QByteArray &second) {
  return function("  %p = " + first + R"(
  %t = tensor.extract_slice %a[%p] [4] [1] : !T to !H
  %u = linalg.add ins(%t, %t : !H, !H) outs(%t : !H) -> !H
  %q = )" + second +
                  "\n  %r = tensor.insert_slice %u into %a[%q] [4] [1] : !H into !T");
}

/// With all rewrites of that kind made; empty if there is none.
QByteArray rewritten(const QByteArray &text, RewriteKind kind) {
  Opened opened(text, withPipeline(std::string("eliminate-empty-tensors,") + bare));
  if (!opened.run().refusal.empty())
    qFatal("%s", opened.run().refusal.front().message.c_str());
  return rewrittenTexts(opened)[kind];
}

Proof proofOf(const QByteArray &original, const QByteArray &candidate) {
  Opened before(original);
  const Opened after(candidate);
  return withFacts(before.session, [other = after.session.facts()](const Facts &facts) {
    return prove(facts, {other}, {}, {}, 60, [](const std::string &) {}).front();
  });
}

} // namespace

class RewritesTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void rewrites_data() {
    using enum RewriteKind;
    QTest::addColumn<RewriteKind>("kind");
    QTest::addColumn<QByteArray>("source");
    QTest::addColumn<QByteArray>("expected");
    auto row = [](const char *name, RewriteKind kind, const QByteArray &source,
                  const QByteArray &expected) {
      QTest::newRow(name) << kind << source << expected;
    };
    const QByteArray write = "  %r = tensor.insert %s into %a[%i] : !T\n";
    row("every later read", MoveRead, function(write + R"(  %v = tensor.extract %a[%n] : !T
  %w = "tensor.extract"(%a, %c2) : (!T, index) -> f32
  vector.print %v : f32
  vector.print %w : f32)"),
        "-> f32\n" + write + "  vector.print %v");
    row("a read that needs the write", MoveRead, function(write + R"(  %k = tensor.dim %r, %c0 : !T
  %v = tensor.extract %a[%k] : !T
  vector.print %v : f32)"),
        "");
    row("a read that an assertion guards", MoveRead, function(write + R"(
  %ok = arith.cmpi ult, %n, %c4 : index
  cf.assert %ok, "too far"
  %v = tensor.extract %a[%n] : !T
  vector.print %v : f32)"),
        "%ok, \"too far\"\n  %v = tensor.extract %a[%n] : !T\n" + write);
    const QByteArray calls = "func.func private @put(i1, !T {my.mark}) -> !T\n"
                             "func.func private @show(!T {bufferization.access = \"read\"})\n";
    const QByteArray called = R"(  %no = arith.constant false
  %r = call @put(%no, %a) : (i1, !T) -> !T
  call @show(%a) : (!T) -> ())";
    row("two calls with unknown effects", MoveRead, function(called, calls), "");
    row("an argument with attributes", ReadOnlyArgument, function(called, calls),
        "@put(i1, !T {bufferization.access = \"read\", my.mark})");

    row("tiles apart", SliceLoopArgument, tiledLoop("%c4", "%j", "%j"), "extract_slice %x[%j]");
    row("tiles apart by a map", SliceLoopArgument, tiledLoop("%c2", "%twice", "%twice"),
        "extract_slice %x[%twice]");
    row("tiles that overlap", SliceLoopArgument, tiledLoop("%c2", "%j", "%j"), "");
    row("tiles of unknown distance", SliceLoopArgument, tiledLoop("%i", "%j", "%j"), "");
    row("tiles put elsewhere", SliceLoopArgument, tiledLoop("%c4", "%j", "%twice"), "");
    row("one tile again and again", SliceLoopArgument, tiledLoop("%c4", "%i", "%i"), "");

    auto withSecondWrite = [](const QByteArray &at) {
      return tiledLoop("%c4", "%j", "%j")
          .replace("scf.yield %y",
                   "%z = tensor.insert %s into %y[" + at + "] : !T\n    scf.yield %z");
    };
    row("a second write in the tile", SliceLoopArgument, withSecondWrite("%j"),
        "extract_slice %x[%j]");
    row("a second write elsewhere", SliceLoopArgument, withSecondWrite("%c4"), "");

    row("equal offsets", UnifyOffsets,
        twoOffsets("arith.muli %i, %n : index", "arith.muli %n, %i : index"),
        "-> !H\n  %r = tensor.insert_slice %u into %a[%p]");
    row("unequal offsets", UnifyOffsets,
        twoOffsets("arith.subi %i, %n : index", "arith.subi %n, %i : index"), "");
    row("offsets that are loaded", UnifyOffsets,
        twoOffsets("memref.load %m[] : memref<index>", "memref.load %m[] : memref<index>"), "");
    row("an offset behind a store", MoveOffset, function(R"(  %e = tensor.empty() : !H
  %t = linalg.fill ins(%s : f32) outs(%e : !H) -> !H
  memref.store %i, %m[] : memref<index>
  %p = memref.load %m[] : memref<index>
  %r = tensor.insert_slice %t into %a[%p] [4] [1] : !H into !T)"),
        "memref.store %i, %m[] : memref<index>\n  %p = memref.load %m[] : memref<index>\n  %t =");

    row("a splat constant", FillConstant,
        function("  %k = arith.constant dense<-0.0> : !T\n  %value_r = arith.constant 1 : i1\n"
                 "  %r = tensor.insert %s into %k[%i] : !T"),
        "%value_r_1 = arith.constant -0.000000e+00 : f32");
    row("a constant that is no splat", FillConstant,
        function("  %k = arith.constant dense<[1.0, 2.0, 3.0, 4.0]> : !H\n"
                 "  %t = tensor.insert %s into %k[%i] : !H\n"
                 "  %r = tensor.insert_slice %t into %a[0] [4] [1] : !H into !T"),
        "");
    const QByteArray keepsD =
        "\n  %v = tensor.extract %d[%i] : !D\n  %w = tensor.extract %t[%i] : !D\n"
        "  %z = arith.addf %v, %w : f32\n  %r = tensor.insert %z into %a[%i] : !T";
    row("a dynamic destination", FreshDestination,
        function("  %t = linalg.exp ins(%d : !D) outs(%d : !D) -> !D" + keepsD),
        "%size_t = tensor.dim %d, %axis_t : tensor<?xf32>\n  %empty_t = tensor.empty(%size_t)");
    row("a destination that is read", FreshDestination, function(R"(
  %t = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%d : !D) {
  ^bb0(%old: f32):
    %new = arith.negf %old : f32
    linalg.yield %new : f32
  } -> !D)" + keepsD),
        "ins(%d : tensor<?xf32>) outs(%empty_t : !D) {\n  ^bb0(%old: f32, %unused_t: f32)");
    const QByteArray filled = "  %e = tensor.empty() : !T\n"
                              "  %z = linalg.fill ins(%s : f32) outs(%e : !T) -> !T\n";
    row("a shared accumulator", OwnAccumulator,
        function(filled + R"(  %t = tensor.insert %s into %z[%i] : !T
  %u = tensor.insert %s into %z[%n] : !T
  %r = linalg.add ins(%t, %u : !T, !T) outs(%a : !T) -> !T)"),
        "%init_t = linalg.fill ins(%s : f32) outs(%empty_t : !T) -> !T\n  %t = tensor.insert %s "
        "into %init_t");
    const QByteArray sum = "  %g = tensor.empty() : !T // kept\n"
                           "  %t = linalg.add ins(%a, %z : !T, !T) outs(%g : !T) -> !T\n";
    row("a dead input", ReuseInput,
        function(filled + sum + "  %r = tensor.insert %s into %t[%i] : !T"),
        "\n  // kept\n  %t = linalg.add ins(%a, %z : !T, !T) outs(%z : !T)");
    row("an input that lives on", ReuseInput,
        function(filled + sum + "  %r = linalg.sub ins(%t, %z : !T, !T) outs(%g : !T) -> !T"), "");
  }
  void rewrites() {
    QFETCH(const RewriteKind, kind);
    QFETCH(const QByteArray, source);
    QFETCH(const QByteArray, expected);
    const QByteArray text = rewritten(source, kind);
    if (expected.isEmpty()) {
      QCOMPARE(text, "");
      return;
    }
    VERIFY_HAS(text, expected);
    QVERIFY2(!normalized(text).isEmpty(), text);
  }

  void keepsCommentsLineEndsAndMark() {
    const QByteArray head = "\xEF\xBB\xBF// é\r\n"
                            "func.func @f(%a: tensor<8xf32>, %s: f32, %i: index, %p: i1) -> "
                            "(tensor<8xf32>, f32) {\r\n";
    const QByteArray write = "\t// Writes %two.\r\n\t%r = tensor.insert %s into %a[%i]\r\n"
                             "\t\t: tensor<8xf32> // here }\r\n";
    const QByteArray read =
        "\t// Reads.\r\n\t%two:2 = scf.if %p -> (f32, f32) { // {\r\n"
        "\t\t%old = tensor.extract %a[%i] {note = \"}\\\"\"} : tensor<8xf32>\r\n"
        "\t\tscf.yield %old, %s : f32, f32\r\n"
        "\t} else { scf.yield %s, %s : f32, f32 } // end\r\n";
    const QByteArray tail = "\r\n\treturn %r, %two#0 : tensor<8xf32>, f32\r\n}";
    QCOMPARE(rewritten(head + write + read + tail, RewriteKind::MoveRead),
             head + read + write + tail);
    const auto source = must(Source::fromBytes(head + write + read + tail, "a"));
    QCOMPARE(asString(*withPipelineLine(*source, 0, "cse")),
             asString("\xEF\xBB\xBF// pipeline: cse\r\n" + head.mid(3) + write + read + tail));
  }

  void editsOnlyItsOwnChunk() {
    const QByteArray first = readAll(casePath("tile-slices-outer-tensor")) + "// -----\n";
    const QByteArray second = readAll(casePath("cse-shared-accumulator"));
    const FixReport report = fixesFor(first + second + "// -----\n" + first,
                                      {.options = {.chunk = 1}, .executes = false});
    QCOMPARE(textOf(report.fixes.at(0)),
             first + QByteArray(second).replace("(cse,one-shot", "(one-shot") + "// -----\n" +
                 first);
  }

  void repairsOneErrorBehindAnother() {
    const QByteArray source =
        readAll(casePath("loop-yield-stale-read"))
            .replace("%level, %bias", "%level, %bent")
            .replace("  %end:2", "  %bent = math.tanh %bias : tensor<24xf32>\n  %end:2");
    const std::string text = fixText(fixesFor(source, {.executes = false}).fixes.at(0));
    VERIFY_HAS(text, "Move %before above %raised");
    VERIFY_HAS(text, "convert-elementwise-to-linalg");
  }

  /// Fusion finds nothing until the ops are generalized, and neither changes the copies.
  void combinesChangesThatGainNothingAlone() {
    const QByteArray source =
        readAll(casePath("peak-memory-late-frees")) + readAll(casePath("tile-slices-outer-tensor"));
    const FixReport report =
        fixesFor(source, {.options = withPipeline(bare), .combines = true, .executes = false});
    QCOMPARE(report.before->peakBytes, Bytes(4 << 20));
    const Fix &best = report.fixes.at(0);
    QCOMPARE(best.after.totals.copies, 0);
    QCOMPARE(best.after.peakBytes, Bytes(1 << 20));
    VERIFY_HAS(best.pipelineText, "linalg-generalize-named-ops,linalg-fuse-elementwise-ops");
  }

  void showsATradeOffAsOne() {
    const QByteArray source =
        readAll(casePath("cse-shared-accumulator")) + readAll(casePath("peak-memory-late-frees"));
    const FixReport report = fixesFor(source, {.executes = false});
    const auto dropsCse = std::ranges::find_if(
        report.fixes, [](const Fix &fix) { return fixText(fix).starts_with("Do not run cse"); });
    QVERIFY(dropsCse != report.fixes.end() && dropsCse != report.fixes.begin());
    QVERIFY(dropsCse->after.peakBytes > report.before->peakBytes);
    QCOMPARE(asString(remarksOn(*dropsCse, report).front()),
             "A trade-off: it copies less, and needs more memory.");
  }

  void countsWhatMovesToTheStackOrToOutParameters() {
    auto costWith = [](const std::string &passes) {
      Opened opened(
          "func.func private @f(%s: f32, %i: index) -> (tensor<8xf32>, f32) {\n"
          "%t = tensor.splat %s : tensor<8xf32>\n%u = tensor.generate {\n^bb0(%j: index):\n"
          "tensor.yield %s : f32\n} : tensor<64xf32>\n"
          "%v = tensor.extract %u[%i] : tensor<64xf32>\n"
          "return %t, %v : tensor<8xf32>, f32\n}",
          withPipeline("one-shot-bufferize{bufferize-function-boundaries}" + passes));
      return must(withFacts(opened.session, [](const Facts &facts) {
        return measureCost(facts, {{"f", {{"%s", "%i"}}}}, {});
      }));
    };
    const Cost onHeap = costWith("");
    const Cost onStack = costWith(",func.func(promote-buffers-to-stack)");
    const Cost passedIn = costWith(",buffer-results-to-out-params{hoist-static-allocs}");
    QVERIFY(onStack.peakBytes < onHeap.peakBytes && passedIn.peakBytes < onHeap.peakBytes);
    QCOMPARE(onStack.stackBytes, Bytes(256));
    QCOMPARE(passedIn.outParameterBytes, Bytes(32));
    QCOMPARE(worthOf(onHeap, onStack), Worth::None);
    QCOMPARE(worthOf(onHeap, passedIn), Worth::None);
  }

  /// The loop has to run twice for the tiles to meet.
  void executionRefutesAWrongEdit() {
    QByteArray source = tiledLoop("%c2", "%j", "%j");
    const Proof proof = proofOf(source, QByteArray(source).replace("slice %a[", "slice %x["));
    QCOMPARE(proof.outcome, Proof::Outcome::Differs);
    VERIFY_HAS(proof.text, "In @f: Result 0");
  }

  void executionSeesAWrongValueThatNoResultShows() {
    const QByteArray source = function(R"(  %t = linalg.add ins(%a, %b : !T, !T) outs(%a : !T) -> !T
  %r = linalg.sub ins(%t, %t : !T, !T) outs(%t : !T) -> !T)");
    const Proof proof = proofOf(source, QByteArray(source).replace("ins(%a, %b", "ins(%b, %b"));
    VERIFY_HAS(proof.text, "The first wrong value is %t");
  }

  void executionAllowsWhatTensorSemanticsLeaveOpen() {
    const QByteArray source = R"(
func.func private @f(%m: memref<4xf32>, %a: tensor<4xf32>, %i: index) -> (index, tensor<4xf32>, f32) {
  %t = bufferization.to_tensor %m restrict writable : memref<4xf32> to tensor<4xf32>
  %u = linalg.exp ins(%t : tensor<4xf32>) outs(%t : tensor<4xf32>) -> tensor<4xf32>
  %v = tensor.extract %u[%i] : tensor<4xf32>
  return %i, %a, %v : index, tensor<4xf32>, f32
})";
    const Proof proof = proofOf(source, source);
    QVERIFY2(proof.outcome == Proof::Outcome::Equal, proof.text.c_str());
  }

  void noFixOfAGeneratedProgramChangesAResult() {
    std::map<std::string, int> seen;
    for (unsigned seed = 0; seed < 8 && !QTest::currentTestFailed(); ++seed)
      checkGeneratedProgram(seed, seen);
    QVERIFY(seen.size() >= 5);
  }

  void keepsADestinationThatWasChosen_data() {
    QTest::addColumn<QByteArray>("destination");
    QTest::addColumn<bool>("isReused");
    QTest::newRow("empty") << QByteArray("tensor.empty() : !T") << true;
    QTest::newRow("argument") << QByteArray("tensor.cast %b : !T to !T") << false;
    QTest::newRow("memory space")
        << QByteArray("bufferization.alloc_tensor() {memory_space = 1 : i64} : !T") << false;
    QTest::newRow("memref") << QByteArray("bufferization.to_tensor %given restrict writable : "
                                          "memref<16xf32> to !T")
                            << false;
  }
  void keepsADestinationThatWasChosen() {
    QFETCH(QByteArray, destination);
    QFETCH(bool, isReused);
    const QByteArray text = function(R"(  %given = memref.get_global @out : memref<16xf32>
  %e = tensor.empty() : !T
  %t = linalg.exp ins(%a : !T) outs(%e : !T) -> !T
  %into = )" + destination + "\n  %r = linalg.abs ins(%t : !T) outs(%into : !T) -> !T",
                                     "memref.global @out : memref<16xf32>\n");
    QCOMPARE(rewritten(text, RewriteKind::ReuseInput).contains("outs(%t "), isReused);
  }

  void followsWritesThroughBranches() {
    QByteArray body = "  %r = scf.for %j = %c0 to %n step %c2 iter_args(%x0 = %a) -> !T {\n"
                      "  %c = arith.cmpi eq, %i, %j : index\n  %v = tensor.extract %a[%j] : !T\n";
    constexpr int count = 10;
    for (int index = 0; index < count; ++index)
      body += QString("  %x%2 = scf.if %c -> !T {\n  %w = tensor.insert %v into %x%1[%j] : !T\n"
                      "  scf.yield %w : !T\n  } else {\n  scf.yield %x%1 : !T\n  }\n")
                  .arg(index)
                  .arg(index + 1)
                  .toUtf8();
    VERIFY_HAS(
        rewritten(function(body + "  scf.yield %x10 : !T\n  }"), RewriteKind::SliceLoopArgument),
        "tensor.extract %x0[%j]");
  }

  void aFixForOneFunctionHarmsNoOther() {
    const QByteArray both = R"(
func.func @f(%a: tensor<64xf32>, %b: tensor<64xf32>) -> tensor<f32> {
  %e = tensor.empty() : tensor<64xf32>
  %t = linalg.exp ins(%a : tensor<64xf32>) outs(%e : tensor<64xf32>) -> tensor<64xf32>
  %z = arith.constant 0.0 : f32
  %s = tensor.empty() : tensor<f32>
  %f = linalg.fill ins(%z : f32) outs(%s : tensor<f32>) -> tensor<f32>
  %r = linalg.dot ins(%t, %b : tensor<64xf32>, tensor<64xf32>) outs(%f : tensor<f32>) -> tensor<f32>
  return %r : tensor<f32>
}
func.func private @g(%a: tensor<65536xf32>) -> tensor<65536xf32> {
  %r = linalg.exp ins(%a : tensor<65536xf32>) outs(%a : tensor<65536xf32>) -> tensor<65536xf32>
  return %r : tensor<65536xf32>
})";
    auto changesPipeline = [](const QByteArray &text) {
      const FixReport report = fixesFor(text, {.function = "f", .executes = false});
      return std::ranges::any_of(report.fixes, &Fix::changesPipeline);
    };
    QVERIFY(changesPipeline(both.left(both.indexOf("func.func private"))));
    for (const Fix &fix : fixesFor(both, {.function = "f", .executes = false}).fixes) {
      const QJsonObject other =
          cli({"explain", "-", "--json", "--function=g", "--pipeline", asString(fix.pipelineText)},
              textOf(fix))
              .json();
      QCOMPARE(other["allocs"], 0);
    }
  }

  void ranksADynamicCopyByItsType() {
    Opened opened(R"(func.func @f(%a: memref<?x1024xf32>, %b: memref<?x1024xf32>) {
      memref.copy %a, %b : memref<?x1024xf32> to memref<?x1024xf32>
      return
    })",
                  withPipeline("cse"));
    const Cost cost = must(
        withFacts(opened.session, [](const Facts &facts) { return measureCost(facts, {}, {}); }));
    QCOMPARE(cost.copiedPerCall, 64.0 * 1024 * 4);
  }
};

QTEST_GUILESS_MAIN(RewritesTest)
#include "RewritesTest.moc"
