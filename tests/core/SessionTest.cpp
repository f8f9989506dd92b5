// Steps, reruns, and what is left after a crash, a cancel or a time-out.
#include "core/export/Reproduce.h"
#include "tests/support/Programs.h"
#include "tests/support/Support.h"

#include <QSignalSpy>

#include <csignal>

using namespace bufscope;
using namespace bufscope::test;

class SessionTest : public QObject {
  Q_OBJECT

  const QByteArray crashing = readAll(casePath("out-params-duplicate-crash"));

  static std::vector<QByteArray> allTexts(Opened &opened) {
    std::vector<QByteArray> texts;
    for (const StepId id : opened.run().steps.ids())
      texts.push_back(opened.textAfter(id));
    return texts;
  }

  static void killWorker(Opened &opened) {
    QCOMPARE(kill(static_cast<pid_t>(opened.session.workerId()), SIGKILL), 0);
    QTRY_COMPARE(opened.session.workerId(), 0);
  }

private Q_SLOTS:
  void aFunctionPassHasAChildForEachFunction() {
    Opened opened(
        "func.func @a(%x: i32) -> i32 { %dead = arith.addi %x, %x : i32\n return %x : i32 }\n"
        "func.func private @declared()\nfunc.func @b() { return }",
        withPipeline("func.func(cse,canonicalize)"));
    QStringList rows;
    for (const Step &step : opened.run().steps)
      rows << QString::fromStdString(step.title()) +
                  (step.changed ? QString::number(step.totalsAfter.ops - step.totalsBefore.ops)
                                : "");
    QCOMPARE(rows.join(' '), "input cse-1 @a-1 @b canonicalize @a @b");
  }

  void passesInsideAPassAreSteps() {
    Opened opened(readAll(casePath("stale-analysis-after-hoist")));
    const Step &hoist = opened.step("loop-invariant-code-motion");
    QCOMPARE(hoist.parent, opened.step("sparsification-and-bufferization").id);
    auto isHoisted = [&](StateId state) {
      const std::string text = opened.listing(state)->lines.text();
      return text.find("%trio =") < text.find("scf.for");
    };
    QVERIFY(!isHoisted(hoist.before));
    QVERIFY(isHoisted(hoist.after));
  }

  void aTransformScriptsBufferizationIsAStep() {
    Opened opened(R"(
      func.func @f(%t: tensor<4xf32>, %s: f32, %i: index) -> tensor<4xf32> {
        %set = tensor.insert %s into %t[%i] : tensor<4xf32>
        return %set : tensor<4xf32>
      }
      module attributes {transform.with_named_sequence} {
        transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
          %f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
          %done = transform.bufferization.one_shot_bufferize %f : (!transform.any_op) -> !transform.any_op
          transform.yield
        }
      })",
                  withPipeline("transform-interpreter"));
    const Shared<Decisions> decisions = opened.decisions();
    QCOMPARE(opened.run().steps[decisions->analysis().step].pass,
             "transform.bufferization.one_shot_bufferize");
    QCOMPARE(decisions->reason(DecisionId(1)).plain(), "%t is not writable");
    VERIFY_HAS(opened.report()->findings.at(0).account.text.plain(),
               "without bufferize-function-boundaries");
  }

  void everyTopStepIsReproducedByItsCommand() {
    const QTemporaryDir folder;
    const QString path = put(folder, "it's $(a) file.mlir",
                             "func.func @other() { return }\n// -----\n" + randomProgram(3, 12));
    Opened opened("module {}");
    must(opened.session.open(must(Source::read(path)), {.chunk = 1}));
    waitForRun(opened.session);
    for (const Step &step : opened.run().steps)
      if (!step.parent && step.status == Status::Ok)
        QCOMPARE(runProgram("sh", {"-c", QString::fromStdString(
                                             must(optCommand(opened.session.facts(), step.id)))})
                     .out,
                 normalized(opened.textAfter(step.id)));
  }

  void anOptionalPassThatFailsIsSkipped() {
    Opened opened(readAll(casePath("free-moved-past-return")), withPreset("placement"));
    QCOMPARE(opened.run().status, Status::Ok);
    QCOMPARE(opened.step("optimize-allocation-liveness").status, Status::Skipped);
    QCOMPARE(opened.run().steps[opened.run().lastStep()].pass, "convert-bufferization-to-memref");
    QCOMPARE(opened.report()->findings.at(0).kind, FindingKind::Warning);
    QVERIFY(!normalized(opened.lastText()).isEmpty());
  }

  void findingsStopBeforeLowering() {
    const Opened opened(
        randomProgram(1, 8),
        withPipeline(
            "one-shot-bufferize{bufferize-function-boundaries},cse,convert-linalg-to-loops,cse"));
    QCOMPARE(opened.run().findingsStep(), StepId(2));
  }

  void aRerunKeepsTheStepsBeforeTheChange() {
    const QByteArray input = randomProgram(5, 16);
    Opened opened(input);
    const double seconds = opened.step("one-shot-bufferize").seconds;
    const qint64 worker = opened.session.workerId();
    Pipeline pipeline = opened.run().pipeline;
    std::ranges::find(pipeline.stages, "canonicalize", &Stage::name)->enabled = false;
    opened.session.changePipeline(pipeline);
    waitForRun(opened.session);
    QCOMPARE(opened.session.workerId(), worker);
    QCOMPARE(opened.step("one-shot-bufferize").seconds, seconds);
    Opened fresh(input, {.wish = {.pipeline = pipeline}});
    QCOMPARE(allTexts(opened), allTexts(fresh));
  }

  void aCrashLeavesTheEarlierStepsAndAReproducer() {
    Opened opened(crashing);
    QCOMPARE(opened.run().status, Status::Crashed);
    const StepId fault = opened.run().faultyStep();
    QCOMPARE(opened.run().steps[fault].pass, "buffer-results-to-out-params");
    VERIFY_HAS(opened.textAfter(opened.step("one-shot-bufferize").id), "return %em, %em");
    const std::string text = must(
        withFacts(opened.session, [&](const Facts &facts) { return reproducer(facts, fault); }));
    QCOMPARE(mlirOpt({"--run-reproducer"}, QByteArray::fromStdString(text)).status, -1);
    QCOMPARE(Opened(QByteArray::fromStdString(text)).run().status, Status::Crashed);

    Pipeline pipeline = opened.run().pipeline;
    pipeline.stages.back().options.clear();
    opened.session.changePipeline(pipeline);
    waitForRun(opened.session);
    QCOMPARE(opened.run().status, Status::Ok);
    QCOMPARE(opened.report()->totals.copies, 2);
  }

  void aCrashInsideAPassKeepsItsFinishedChildren() {
    Opened opened(crashing, withPipeline("composite-fixed-point-pass{pipeline=cse,one-shot-"
                                         "bufferize{bufferize-function-boundaries "
                                         "function-boundary-type-conversion=identity-layout-map},"
                                         "buffer-results-to-out-params{hoist-static-allocs}}"));
    QCOMPARE(opened.run().steps[opened.run().faultyStep()].pass, "buffer-results-to-out-params");
    QCOMPARE(opened.step("composite-fixed-point-pass").status, Status::Crashed);
    VERIFY_HAS(opened.textAfter(opened.step("one-shot-bufferize").id), "return %em, %em");
  }

  /// One-Shot visits unrelated functions in the order of their addresses, and so orders their
  /// globals. No input here has two functions with different constants.
  void aKilledWorkerIsReplacedWithTheSameSteps() {
    for (const QByteArray &input :
         {randomProgram(9, 20), layeredModel(2, 2), readAll(casePath("stale-analysis-after-hoist")),
          readAll(casePath("free-moved-past-return"))}) {
      Opened untouched(input);
      Opened opened(input);
      killWorker(opened);
      QCOMPARE(allTexts(opened), allTexts(untouched));
    }
  }

  void aSlowStepComesBackFromItsCheckpoint() {
    // Whatever the machine, a step is slow if its worker is held up in it.
    Opened opened(insertChain(70),
                  withPipeline("one-shot-bufferize{bufferize-function-boundaries},cse"),
                  Opened::Wait::No);
    connect(&opened.session, &Session::stepChanged, this, [&](StepId id) {
      if (id != StepId(1) || opened.run().steps[id].status != Status::Running)
        return;
      QThread::msleep(10);
      kill(static_cast<pid_t>(opened.session.workerId()), SIGSTOP);
      QThread::msleep(1200);
      kill(static_cast<pid_t>(opened.session.workerId()), SIGCONT);
    });
    waitForRun(opened.session);
    QVERIFY(opened.session.hasCheckpoint(StepId(1)));
    killWorker(opened);
    VERIFY_HAS(opened.lastText(), "%subview.s70 = memref.subview %s0[69, 0]");
    QCOMPARE(opened.get(AllocationsQuery{opened.run().steps[StepId(2)].after})->items.at(1).madeBy,
             StepId(1));
  }

  void cancelEndsASlowAnalysisBeforeItReturns() {
    Opened opened(insertChain(400), withPipeline("cse,one-shot-bufferize"), Opened::Wait::No);
    QTRY_COMPARE(opened.session.runningStep(), StepId(2));
    // The input is there while the pass runs.
    VERIFY_HAS(opened.textAfter(StepId(0)), "%s400");
    const QSignalSpy ended(&opened.session, &Session::finished);
    opened.session.cancel();
    QCOMPARE(ended.count(), 1);
    QCOMPARE(opened.run().steps[StepId(2)].status, Status::Cancelled);
    VERIFY_HAS(opened.textAfter(StepId(1)), "%s400");
  }

  void aTimeOutNamesTheChain() {
    RunOptions options = withPipeline("one-shot-bufferize");
    options.timeoutSeconds = 2;
    Opened opened(insertChain(400), options);
    QCOMPARE(opened.run().status, Status::TimedOut);
    VERIFY_HAS(opened.report()->findings.at(0).account.text.plain(), "%s0 to %s400 in @chain");
  }

  void statesPastTheBudgetArePackedAndComeBackWhole() {
    const QByteArray input = layeredModel(2, 2) +
                             "memref.global constant @w : memref<2xi8> = dense_resource<r>\n{-# "
                             "dialect_resources: { builtin: { r: \"0x010000000506\" } } "
                             "#-}";
    Opened roomy(input);
    Opened tight(input, {.opBudget = 1});
    QCOMPARE(allTexts(tight), allTexts(roomy));
    VERIFY_HAS(tight.lastText(), "0x010000000506");
  }
};

QTEST_GUILESS_MAIN(SessionTest)
#include "SessionTest.moc"
