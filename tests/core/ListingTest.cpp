// Names, places and diffs in the printed IR.
#include "core/explain/Diff.h"
#include "tests/support/Programs.h"
#include "tests/support/Support.h"

using namespace bufscope;
using namespace bufscope::test;

class ListingTest : public QObject {
  Q_OBJECT

  const QByteArray input =
      R"(func.func @f(%in: tensor<8xf32>, %n: index, %0: f32) -> (tensor<8xf32>, f32) {
  %lo = arith.constant 0 : index
  %by = arith.constant 1 : index
  %17 = tensor.empty() : tensor<8xf32>
  %full = linalg.fill ins(%0 : f32) outs(%17 : tensor<8xf32>) -> tensor<8xf32>
  %end:2 = scf.for %t = %lo to %n step %by iter_args(%acc = %full, %sum = %0) -> (tensor<8xf32>, f32) {
    %x = tensor.extract %in[%t] : tensor<8xf32>
    %9 = tensor.insert %x into %acc[%t] : tensor<8xf32>
    %more = arith.addf %sum, %x {note = "%x \22%v1"} : f32
    scf.yield %9, %more : tensor<8xf32>, f32
  }
  return %end#0, %end#1 : tensor<8xf32>, f32
})";

private Q_SLOTS:
  void keepsTheUsersNames() {
    Opened opened(input);
    const QByteArray first = opened.textAfter(StepId(0));
    VERIFY_HAS(first,
               "%end:2 = scf.for %t = %lo to %n step %by iter_args(%acc = %full, %sum = %0)");
    VERIFY_HAS(first, "return %end#0, %end#1");
    VERIFY_HAS(first, R"({note = "%x \22%v1"})");
    const QByteArray last = opened.lastText();
    VERIFY_HAS(last, "%17 = memref.alloc()");
    VERIFY_HAS(last, "%end.1 = scf.for %t = %lo to %n step %by iter_args(%sum = %0)");
    VERIFY_HAS(last, "%x = memref.load %in[%t]");
    VERIFY_HAS(last, "memref.store %x, %17[%t]");
  }

  void keepsNamesWhenLocationsAreStripped() {
    VERIFY_HAS(Opened(input, withPipeline("strip-debuginfo,cse")).lastText(),
               "%17 = tensor.empty()");
  }

  void keepsNamesApartWhenScopesMerge() {
    Opened opened(
        "func.func private @g(%a: i32) -> i32 { %1 = arith.muli %a, %a : i32\n return %1 : i32 }\n"
        "func.func @f(%a: i32) -> i32 { %x = call @g(%a) : (i32) -> i32\n %y = call @g(%x) : (i32) "
        "-> i32\n return %y : i32 }",
        withPipeline("inline"));
    QVERIFY(!normalized(opened.lastText()).isEmpty());
    VERIFY_HAS(opened.lastText(), "%1 = arith.muli %muli.1, %muli.1");
  }

  void bytecodeGetsThePrintedNames() {
    Opened opened(mlirOpt({"--emit-bytecode"}, input).out, withPipeline(""));
    QCOMPARE(opened.lastText().trimmed(), normalized(input).trimmed());
  }

  void linksOpsToLines() {
    Opened opened(input);
    const Shared<Listing> last = opened.listing(opened.run().steps[opened.run().lastStep()].after);
    const OpInfo &store = *std::ranges::find(last->ops, "memref.store", &OpInfo::name);
    QCOMPARE(store.pos.line, 8);
    QVERIFY(last->lines[store.firstLine].find("memref.store") != std::string::npos);
    QCOMPARE(last->lines[last->ops[store.parent].lastLine], "    }");
    QCOMPARE(last->ops[last->opAt(last->ops[store.parent].lastLine)].name, "scf.for");
  }

  void elidesWeightsOnlyForReading() {
    QByteArray numbers = "0";
    for (int index = 1; index < 99; ++index)
      numbers += ", " + QByteArray::number(index);
    Opened opened("func.func @f() -> tensor<99xi8> { %w = arith.constant dense<[" + numbers +
                  "]> : tensor<99xi8>\nreturn %w : tensor<99xi8> }");
    VERIFY_HAS(opened.get(ListingQuery{.state = StateId(0)})->lines.text(), "__elided__");
    VERIFY_HAS(opened.lastText(), numbers);
  }

  void everyStepIsValidAndItsMentionsAndDiffAreTrue() {
    for (unsigned seed = 0; seed < 6; ++seed) {
      Opened opened(randomProgram(seed, 16));
      for (const Step &step : opened.run().steps) {
        if (!step.changed)
          continue;
        const Shared<Listing> before = opened.listing(step.before);
        const Shared<Listing> after = opened.listing(step.after);
        QVERIFY2(!normalized(opened.textAfter(step.id)).isEmpty(), after->lines.text().c_str());
        for (const Mention &mention : after->mentions)
          QVERIFY(after->values[mention.value].name.starts_with(
              after->lines[mention.line].substr(mention.column, mention.length)));
        int left = 0;
        int right = 0;
        for (const DiffRow &row : diffListings(*before, *after)) {
          QVERIFY(row.before == -1 || row.before == left++);
          QVERIFY(row.after == -1 || row.after == right++);
          QCOMPARE(row.same, row.before >= 0 && row.after >= 0 &&
                                 before->lines[row.before] == after->lines[row.after]);
        }
        QCOMPARE(std::pair(left, right), std::pair(before->lines.count(), after->lines.count()));
      }
    }
  }

  void aDiffSetsAnOpBesideItself() {
    Opened opened(input);
    const Step &step = opened.step("one-shot-bufferize");
    const Shared<Listing> before = opened.listing(step.before);
    const Shared<Listing> after = opened.listing(step.after);
    const int fill = std::ranges::find(before->ops, "linalg.fill", &OpInfo::name)->firstLine;
    const std::vector<DiffRow> rows = diffListings(*before, *after);
    QCOMPARE(after->ops[after->opAt(std::ranges::find(rows, fill, &DiffRow::before)->after)].name,
             "linalg.fill");
  }
};

QTEST_GUILESS_MAIN(ListingTest)
#include "ListingTest.moc"
