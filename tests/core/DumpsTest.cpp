// Saved logs and folders of IR dumps open with no tool, and agree with a real run.
#include "core/explain/Diff.h"
#include "core/session/Inputs.h"
#include "core/session/Programs.h"
#include "tests/support/Programs.h"
#include "tests/support/Support.h"

#include <random>

using namespace bufscope;
using namespace bufscope::test;

namespace {

const char *const passes = "builtin.module(one-shot-bufferize{bufferize-function-boundaries},func."
                           "func(canonicalize,cse,buffer-hoisting),drop-equivalent-buffer-results)";

QByteArray twoFunctions() {
  return readAll(casePath("disjoint-halves-copy")) + readAll(casePath("peak-memory-late-frees"));
}

QByteArray logOf(const QByteArray &input, const QStringList &flags,
                 const QString &pipeline = passes) {
  const Output output = mlirOpt(flags + QStringList("--pass-pipeline=" + pipeline), input);
  return output.err + output.out;
}

QStringList passesOf(const Run &run) {
  QStringList names;
  for (const Step &step : run.steps)
    if (step.function.empty() && step.stage >= 0 && step.changed)
      names << asString(step.pass);
  return names;
}

QStringList ireeFlags(const QString &input) {
  return {casePath("iree/" + input),
          "-o",
          "/dev/null",
          "--iree-hal-target-device=local",
          "--iree-hal-local-target-device-backends=llvm-cpu",
          "--iree-llvmcpu-target-cpu=generic",
          "--mlir-print-ir-after-all",
          "--mlir-print-ir-after-change"};
}

} // namespace

class DumpsTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void aLogGivesTheStepsOfTheRun_data() {
    QTest::addColumn<QStringList>("flags");
    QTest::addColumn<bool>("isFromWindows");
    const QStringList all = {"--mlir-print-ir-after-all",
                             "--mlir-print-ir-before=one-shot-bufferize"};
    QTest::newRow("function scope") << all << false;
    QTest::newRow("CRLF and BOM") << all << true;
    QTest::newRow("changes only") << all + QStringList("--mlir-print-ir-after-change") << false;
    QTest::newRow("before and after") << all + QStringList("--mlir-print-ir-before-all") << false;
    QTest::newRow("locations") << all + QStringList("--mlir-print-debuginfo") << false;
    QTest::newRow("generic form") << all + QStringList("--mlir-print-op-generic") << false;
    QTest::newRow("module scope") << all + QStringList({"--mlir-print-ir-module-scope",
                                                        "--mlir-disable-threading"})
                                  << false;
  }

  void aLogGivesTheStepsOfTheRun() {
    QFETCH(QStringList, flags);
    QFETCH(bool, isFromWindows);
    const QByteArray log = logOf(twoFunctions(), flags);
    Opened dumps(isFromWindows ? "\xEF\xBB\xBF" + QByteArray(log).replace("\n", "\r\n") : log);
    Opened real(twoFunctions(), withPipeline(passes));
    QVERIFY(dumps.run().isFromDumps());
    QCOMPARE(dumps.run().status, Status::Ok);
    QCOMPARE(passesOf(dumps.run()), passesOf(real.run()));
    QCOMPARE(normalized(dumps.lastText()), normalized(real.lastText()));
    QCOMPARE(dumps.report()->totals, real.report()->totals);
  }

  void generatedProgramsEndInTheSameIr() {
    for (unsigned seed = 1; seed <= 8; ++seed) {
      const QByteArray input =
          randomProgram(seed, 12) + randomProgram(seed + 100, 12).replace("@f", "@g");
      const Output output =
          mlirOpt({"--mlir-print-ir-after-all", QString("--pass-pipeline=") + passes,
                   "--mlir-print-ir-before=one-shot-bufferize"},
                  input);
      Opened dumps(output.err);
      QCOMPARE(normalized(dumps.lastText()), normalized(output.out));
      const Totals counted = dumps.run().steps[dumps.run().lastStep()].totalsAfter;
      QCOMPARE(counted.copiedBytes, dumps.report()->totals.copiedBytes);
      QCOMPARE(counted.allocatedBytes, dumps.report()->totals.allocatedBytes);
    }
  }

  void aFindingIsAtItsLineOfTheLogAndAsksForARerun() {
    const QByteArray log = logOf(twoFunctions(), {"--mlir-print-ir-after-all"});
    Opened dumps(log);
    const Shared<Report> report = dumps.report();
    const Finding &first = report->findings.front();
    QCOMPARE(first.account.cause, "unknown");
    QVERIFY(log.split('\n')
                .at(first.pos.line - 1)
                .mid(first.pos.column - 1)
                .startsWith("memref.alloc"));
    VERIFY_HAS(report->findings.back().account.text.plain(), "A rerun would add");
  }

  void aDiffShowsOnlyWhatThePassChanged() {
    Opened dumps(logOf(twoFunctions(), {"--mlir-print-ir-after-all"}));
    const Step &step = dumps.step("cse");
    const auto rows = diffListings(*dumps.listing(step.before), *dumps.listing(step.after), "");
    QCOMPARE(std::ranges::count(rows, -1, &DiffRow::after), 1);
    QCOMPARE(std::ranges::count(rows, -1, &DiffRow::before), 0);
  }

  void aFailureHasItsPassAndMessage() {
    const Opened dumps(
        logOf("func.func @f(%t: tensor<4xf32>) -> tensor<4xf32> {\n %r = \"my.op\"(%t) : "
              "(tensor<4xf32>) -> tensor<4xf32>\n return %r : tensor<4xf32> }",
              {"--mlir-print-ir-after-all", "--allow-unregistered-dialect"},
              "builtin.module(cse,one-shot-bufferize)"));
    QCOMPARE(dumps.run().steps[dumps.run().faultyStep()].pass, "one-shot-bufferize");
    VERIFY_HAS(dumps.run().errorOf(dumps.run().faultyStep())->message, "op was not bufferized");
  }

  void aCrashKeepsTheStepsBeforeIt() {
    const QByteArray input = readAll(casePath("out-params-duplicate-crash"));
    Opened dumps(logOf(input, {"--mlir-print-ir-after-all", "--mlir-print-ir-before-all"},
                       asString(Opened(input).run().pipeline.text())));
    QCOMPARE(dumps.run().status, Status::Crashed);
    QCOMPARE(dumps.run().steps[dumps.run().faultyStep()].pass, "buffer-results-to-out-params");
    VERIFY_HAS(dumps.lastText(), "memref.alloc");
  }

  void aLogCutAnywhereKeepsItsWholeDumps() {
    const QByteArray log =
        mlirOpt({"--mlir-print-ir-after-all", QString("--pass-pipeline=") + passes}, twoFunctions())
            .err;
    const qsizetype second = log.indexOf("// -----// IR Dump", 1);
    std::mt19937 random(7); // NOLINT(bugprone-random-generator-seed)
    for (int round = 0; round < 12; ++round) {
      Opened dumps(
          log.left(second + 100 + static_cast<qsizetype>(random() % (log.size() - second - 100))));
      QVERIFY(dumps.run().status != Status::Crashed);
      QVERIFY(!normalized(dumps.lastText()).isEmpty());
    }
    const Opened cut(log.left(second + 200));
    VERIFY_HAS(cut.run().errorOf(cut.run().faultyStep())->message, "cut off");
  }

  void coloursFromATerminalChangeNothing() {
    const QByteArray log = logOf(twoFunctions(), {"--mlir-print-ir-after-all"});
    const Opened coloured(QByteArray(log).replace("// -----// IR", "\x1b[0m// -----// IR"));
    QCOMPARE(coloured.run().steps.size(), Opened(log).run().steps.size());
  }

  void onePastedDumpIsAnOrdinaryInput() {
    QVERIFY(!Opened("// -----// IR Dump After CSE (cse) //----- //\n" + twoFunctions())
                 .run()
                 .isFromDumps());
  }

  void passesAreRefusedWithAdvice() {
    const Opened dumps(logOf(twoFunctions(), {"--mlir-print-ir-after-all"}), withPipeline("cse"));
    VERIFY_HAS(dumps.run().refusal.at(0).message, "save one step as a file");
  }

  void aFolderGivesWhatTheLogDoes() {
    const QTemporaryDir folder;
    const QString dumps = folder.filePath("dümps here");
    mlirOpt({"--mlir-print-ir-after-all", "--mlir-print-ir-tree-dir=" + dumps,
             QString("--pass-pipeline=") + passes},
            twoFunctions());
    Opened log(logOf(twoFunctions(), {"--mlir-print-ir-after-all"}));
    Opened opened("module {}");
    must(opened.session.open(must(readInput(dumps)), {}));
    waitForRun(opened.session);
    QCOMPARE(passesOf(opened.run()), passesOf(log.run()));
    QCOMPARE(opened.lastText(), log.lastText());
    VERIFY_HAS(readInput(QTemporaryDir().path()).error().message, "no .mlir dumps");
  }

  void anIreeLogIsReadFromItsTextAlone() {
    Opened dumps(
        runProgram(findIreeProgram("iree-compile"), ireeFlags("old-value-read-later")).err);
    QCOMPARE(dumps.run().status, Status::Ok);
    QVERIFY(!dumps.run().tool);
    const Step &cloning = dumps.step("iree-stream-materialize-copy-on-write");
    QCOMPARE(dumps.run().steps[cloning.parent].pass, "stream");
    QCOMPARE((cloning.totalsAfter - cloning.totalsBefore).copies, 1);
    // The dump of a function takes its place in the module.
    const Shared<Listing> listing = dumps.listing(cloning.after);
    VERIFY_HAS(listing->lines.text(), "stream.executable private");
    const auto clone = std::ranges::find(listing->ops, "stream.async.clone", &OpInfo::name);
    QCOMPARE(listing->ops[listing->values[clone->operands.at(0)].owner].name,
             "stream.async.dispatch");
    const Step &inDispatch = dumps.step("iree-codegen-iree-comprehensive-bufferize");
    VERIFY_HAS(dumps.run().steps[inDispatch.parent].pass, "hal.executable @");
    QVERIFY(inDispatch.totalsAfter.copies > inDispatch.totalsBefore.copies);
  }

  void keepsApartFunctionsOfOneNameInTwoModules() {
    auto moduleWith = [](const QString &name, const QString &op) {
      return QString(
                 "module @%1 { func.func @f(%x: i32) -> i32 {\n%a = arith.constant 2 : i32\n"
                 "%b = arith.constant 2 : i32\n%r = arith.%2 %a, %b : i32\nreturn %r : i32 } }\n")
          .arg(name, op)
          .toUtf8();
    };
    const QByteArray input = moduleWith("a", "addi") + moduleWith("b", "muli");
    const QString pipeline = "builtin.module(symbol-dce,builtin.module(func.func(cse)))";
    const QByteArray log = mlirOpt({"--mlir-print-ir-after-all", "--mlir-disable-threading",
                                    "--pass-pipeline=" + pipeline},
                                   input)
                               .err;
    const Output read = cli({"ir", "-"}, log);
    QCOMPARE(normalized(read.out), normalized(mlirOpt({"--pass-pipeline=" + pipeline}, input).out));
    VERIFY_HAS(read.err, "several functions are called @f");
    for (const QStringList &command :
         {QStringList{"export", "-", "--format=reproducer"}, {"ir", "-", "--command"}})
      VERIFY_HAS(cli(command, log).err, "saved dumps do not tell the pipeline");
  }
};

QTEST_GUILESS_MAIN(DumpsTest)
#include "DumpsTest.moc"
