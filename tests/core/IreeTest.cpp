// IREE's copies, allocations and errors get their true causes, from the real compiler.
#include "core/explain/ConversionSentences.h"
#include "core/session/Programs.h"
#include "tests/support/Support.h"

#include <QProcess>

#include <csignal>

using namespace bufscope;
using namespace bufscope::test;

namespace {

QByteArray ireeCase(const QString &name) { return readAll(casePath("iree/" + name)); }

QString everything(const Report &report, const Run &run) {
  QString text;
  for (const Finding &finding : report.findings)
    text += asString(finding.account.cause + ": " + finding.account.text.plain() + "\n");
  for (const EmptyVerdict *verdict : report.empties)
    text += asString(std::string(outcomeId(verdict->outcome)) + ": " +
                     describe(*verdict, run).plain() + "\n");
  return text;
}

QString sizesOf(const Report &report, bool ofCopies) {
  std::multiset<std::int64_t> sizes;
  for (const Finding &finding : report.findings)
    if (finding.allocation && finding.isCopy() == ofCopies)
      sizes.insert(finding.bytes.value_or(-1));
  QStringList words;
  for (const std::int64_t size : sizes)
    words << QString::number(size);
  return words.join(' ');
}

Shared<MemoryPlan> planOf(Opened &opened) {
  return must(withFacts(opened.session, [](const Facts &facts) {
    return planMemory(facts, facts.step(facts.run().findingsStep()).after, {}, Detail::Full);
  }));
}

QString conversionOf(Opened &opened) {
  QString text;
  for (const Shared<Conversion> conversion =
           opened.get(ConversionQuery{opened.run().findingsStep()});
       const Conversion::Entry &entry : conversion->entries)
    text += asString(entry.from.label + ": " + motionText(entry) + ": " +
                     describe(entry, opened.run()).plain() + "\n");
  return text;
}

const QByteArray dynamicTranspose = R"(
func.func @turn(%in: tensor<?x?xf32>, %out: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %turned = linalg.transpose ins(%in : tensor<?x?xf32>) outs(%out : tensor<?x?xf32>) permutation = [1, 0]
  return %turned : tensor<?x?xf32>
})";

/// IREE tiles it with an accumulator on the stack.
const QByteArray halfMatmul = R"(
#id = affine_map<(i, j) -> (i, j)>
func.func @dense(%x: tensor<?x256xf16>, %w: tensor<256x256xf16>, %out: tensor<?x256xf16>) -> tensor<?x256xf16> {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %count = tensor.dim %x, %c0 : tensor<?x256xf16>
  %blank = tensor.empty(%count) : tensor<?x256xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%blank : tensor<?x256xf32>) -> tensor<?x256xf32>
  %wide = linalg.matmul ins(%x, %w : tensor<?x256xf16>, tensor<256x256xf16>) outs(%zeros : tensor<?x256xf32>) -> tensor<?x256xf32>
  %narrow = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel"]} ins(%wide : tensor<?x256xf32>) outs(%out : tensor<?x256xf16>) {
  ^bb0(%in: f32, %old: f16):
    %cut = arith.truncf %in : f32 to f16
    linalg.yield %cut : f16
  } -> tensor<?x256xf16>
  return %narrow : tensor<?x256xf16>
})";

} // namespace

class IreeTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void answersTheCase_data() {
    QTest::addColumn<QString>("copies");
    QTest::addColumn<QString>("allocations");
    QTest::addColumn<QStringList>("says");
    auto row = [](const char *name, const char *copies, const char *allocations,
                  const QStringList &says) {
      QTest::newRow(name) << copies << allocations << says;
    };
    row("caller-argument-cloned", "4096", "4096",
        {"caller-owned: %stamped writes %canvas, which %blend reads through %under",
         "added by iree-stream-materialize-copy-on-write"});
    row("concat-emplaced", "", "3072", {"%squares at offset 0; %doubles at offset 1024"});
    row("concat-part-used-twice", "1024", "4096",
        {"not-emplaced: %squares is copied into %joined. It is also used by the return"});
    row("flow-op-tour", "4 4 64 256 256", "4 64 128 256 256",
        {"caller-owned: %marked writes %grid",
         "range-copy: A range of %grid, %window, is copied into %lower", "host-readback: %probe",
         "stream.tensor.trace"});
    row("host-readback-branch", "4 4", "4 64 1024 1024 1024",
        {"host-readback: %first is copied out of %energy", "(scf.if) runs on the host"});
    row("kv-cache-row-returned", "128 128 16384 16384", "128 16384 16384 16384",
        {"lifetime-change: The clone of %cache changes its lifetime from variable to external",
         "%oldest is returned", "to %updated and %cache", "added by iree-stream-conversion"});
    row("old-value-read-later", "128 4096", "4096 8192",
        {"read-after-write: %patched would overwrite %scores, but %mixed uses it"});
    row("readonly-binding-as-destination", "256 256", "256",
        {"not-writable: %sums would overwrite %totals, but %totals is loaded from a readonly",
         "copies %sums into %result_binding"});
    row("slab-shared-offsets", "", "4096 8192",
        {"%first and %third in turn at offset 0; %second and %fourth in turn at offset 4096"});
    row("stack-limit-unused-result", "", "65536 65536",
        {"stack-limit: The dispatch keeps %score_slots on its stack. %sorted_scores is unused",
         "external: This allocation holds %sorted_ids"});
    row("statistic-is-a-sum", "", "16384 16384", {"%products", "%gaps"});
    row("store-eliminates-empty", "", "",
        {"replaced: It was replaced by the part of %result_binding"});
    row("store-offset-blocks-elimination", "256", "256", {"late-value:", "needs %offset"});
    row("tie-shape-reaches-stream", "", "",
        {"tie-shape: %shaped", "iree-flow-cleanup-tensor-shapes"});
  }

  void answersTheCase() {
    QFETCH(QString, copies);
    QFETCH(QString, allocations);
    QFETCH(QStringList, says);
    Opened opened(ireeCase(QTest::currentDataTag()));
    QVERIFY2(opened.run().refusal.empty(),
             opened.run().refusal.empty() ? "" : opened.run().refusal.front().message.c_str());
    const Shared<Report> report = opened.report();
    QCOMPARE(sizesOf(*report, true), copies);
    QCOMPARE(sizesOf(*report, false), allocations);
    const QString text = everything(*report, opened.run());
    QVERIFY2(!text.contains("unknown"), qPrintable(text));
    for (const QString &part : says)
      VERIFY_HAS(text, part);
  }

  void theAdvisedMarkRemovesTheClone() {
    const Shared<Report> report =
        Opened(ireeCase("caller-argument-cloned")
                   .replace("%canvas: tensor<1024xf32>",
                            "%canvas: tensor<1024xf32> {iree.abi.consume}"))
            .report();
    QCOMPARE(report->totals.copies, 0);
    QCOMPARE(report->totals.allocs, 0);
  }

  void tracesACloneThroughTiedOpsToItsImport() {
    const QByteArray input = R"(// pipeline: iree-stream-elide-async-copies
util.func public @f(%view: !hal.buffer_view, %n: index, %k: i32) -> !stream.resource<external> {
  %in = stream.tensor.import %view : !hal.buffer_view -> tensor<4xf32> in !stream.resource<external>{%n}
  %filled = stream.async.fill %k, %in[%n to %n for %n] : i32 -> %in as !stream.resource<external>{%n}
  %clone = stream.async.clone %filled : !stream.resource<external>{%n} -> !stream.resource<external>{%n}
  util.return %clone : !stream.resource<external>
})";
    Opened opened(input);
    VERIFY_HAS(everything(*opened.report(), opened.run()), "%in is imported without consume");
    QCOMPARE(Opened(QByteArray(input).replace("import", "import consume")).report()->totals.copies,
             0);
  }

  void pointsOutAnOverwrittenInput() {
    Opened opened(ireeCase("caller-argument-cloned").replace("addf %under", "addf %mark"));
    VERIFY_HAS(everything(*opened.report(), opened.run()), "the caller's buffer for %canvas");
  }

  void thePeakIsOverPathsAndNotASum() {
    Opened opened(ireeCase("statistic-is-a-sum"));
    QCOMPARE(planOf(opened)->heapPeak(), 16384);
    QCOMPARE(opened.step("stream").statistic, 32768);
  }

  void tensorsHaveTheirOffsetsInTheSlab() {
    Opened opened(ireeCase("slab-shared-offsets"));
    const Shared<MemoryPlan> plan = planOf(opened);
    const FunctionPlan &function = *plan->find("layers");
    QStringList places;
    for (const BufferId id : function.pools().back().buffers)
      places << asString(function[id].at.label) + "@" +
                    QString::number(function.offset(id).value_or(-1));
    QCOMPARE(places.join(' '), "%first@0 %second@4096 %third@0 %fourth@4096");
    QCOMPARE(function.pools().back().curve.peak, 8192);
  }

  void emplacementIsADecisionForEachUpdate() {
    Opened opened(ireeCase("concat-part-used-twice"));
    const StepId step = opened.step("iree-stream-emplace-allocations").id;
    const Shared<Decisions> decisions = must(
        withFacts(opened.session, [&](const Facts &facts) { return Decisions::of(facts, step); }));
    QStringList verdicts;
    for (const Decision &decision : decisions->analysis().decisions)
      if (decision.verdict != Verdict::Required)
        verdicts << asString(decisions->listing().values[decision.value].name + " " +
                             std::string(Decisions::verdictText(decision)));
    QCOMPARE(verdicts.join(", "), "%squares out of place, %doubles in place");
  }

  void ireesDialectsPickIreeAndKeepTheirNames() {
    Opened opened(
        ireeCase("flow-op-tour").replace("// preset: iree-cpu", "").replace("\n", "\r\n"));
    QCOMPARE(opened.run().preset, "iree-cpu");
    VERIFY_HAS(opened.run().tool.version, "IREE 3.");
    VERIFY_HAS(opened.textAfter(StepId(0)), "%window = flow.tensor.slice %flat[%c16 for %c16]");
    VERIFY_HAS(opened.textAfter(opened.step("iree-stream-conversion").id),
               "%window = stream.tensor.slice");
    // Every op is on the line that the listing gives it.
    const Shared<Listing> listing = opened.listing(opened.step("stream").after);
    for (const OpInfo &op : listing->ops)
      if (op.name.starts_with("stream.") && op.name != "stream.yield" && !op.name.ends_with(".end"))
        VERIFY_HAS(std::string(listing->lines[op.firstLine]), op.name);
  }

  void aValueIsFollowedFromFlowToStream() {
    const Output history =
        cli({"history", casePath("iree/old-value-read-later"), "--value", "%scores"});
    VERIFY_HAS(history.out, "(stream.tensor.dispatch)");
    VERIFY_HAS(history.out, "replaced by stream.cmd.dispatch");
  }

  void theInputOfACompileRuns() {
    QCOMPARE(
        cli({"run", casePath("iree/concat-emplaced"), "--json"}).json()["outputs"].toArray().size(),
        1);
  }

  void aParseErrorHasItsPlace() {
    const Opened opened(ireeCase("flow-op-tour").replace("reshape %grid", "reshape %grit"));
    QCOMPARE(opened.run().refusal.at(0).pos.line, 13);
    VERIFY_HAS(opened.run().refusal.at(0).message, "undeclared SSA value");
  }

  void aFileCannotNameACommand() {
    const QTemporaryDir folder;
    const QByteArray mark = folder.filePath("mark").toUtf8();
    const Opened opened("// preset: iree-opt\n// pipeline: iree-hal-dump-executable-sources{path=" +
                        mark + "}\nutil.func @f() { util.return }");
    VERIFY_HAS(opened.run().refusal.at(0).message, "a file may not ask for");
    QVERIFY(!QFileInfo::exists(mark));
  }

  void aKilledWorkerIsReplaced() {
    Opened opened(ireeCase("old-value-read-later"));
    QCOMPARE(kill(static_cast<pid_t>(opened.session.workerId()), SIGKILL), 0);
    QTRY_COMPARE(opened.session.workerId(), 0);
    VERIFY_HAS(everything(*opened.report(), opened.run()), "%mixed uses it afterwards");
  }

  void aCancelledCompileKeepsItsSteps() {
    Opened opened(ireeCase("old-value-read-later"), {}, Opened::Wait::No);
    connect(&opened.session, &Session::stepChanged, this, [&](StepId id) {
      if (const Step &step = opened.run().steps[id];
          step.pass == "iree-stream-refine-usage" && step.status == Status::Ok)
        opened.session.cancel();
    });
    waitForRun(opened.session);
    QCOMPARE(opened.run().status, Status::Cancelled);
    VERIFY_HAS(opened.textAfter(opened.step("iree-stream-refine-usage").id), "stream.async.clone");
  }

  void nothingIsLeftInTheTemporaryFolder() {
    const QTemporaryDir folder;
    QCOMPARE(runProgram("env", {"TMPDIR=" + folder.path(), bufscopePath(), "explain",
                                casePath("iree/concat-emplaced")})
                 .status,
             0);
    QTRY_VERIFY(QDir(folder.path()).isEmpty());
  }

  void nothingIsLeftAfterAKill() {
    const QTemporaryDir folder;
    QProcess process;
    process.start("env", {"TMPDIR=" + folder.path(), bufscopePath(), "explain",
                          casePath("iree/concat-emplaced")});
    QTRY_VERIFY(!QDir(folder.path()).isEmpty() || process.waitForFinished(0));
    process.kill();
    process.waitForFinished();
    QTRY_VERIFY(QDir(folder.path()).isEmpty());
  }

  void anyOptToolGivesWhatTheEmbeddedOneDoes_data() {
    QTest::addColumn<QByteArray>("input");
    for (const char *name :
         {"disjoint-halves-copy", "empty-elim-late-offset", "collapse-hidden-copy",
          "readonly-buffer-as-outs", "tile-slices-outer-tensor"})
      QTest::newRow(name) << readAll(casePath(name));
  }

  void anyOptToolGivesWhatTheEmbeddedOneDoes() {
    QFETCH(QByteArray, input);
    Opened embedded(input);
    Opened outside(input, {.tool = mlirOptPath().toStdString()});
    QCOMPARE(normalized(outside.lastText()), normalized(embedded.lastText()));
    auto causes = [](Opened &opened) {
      std::multiset<std::string> found;
      for (const Shared<Report> report = opened.report(); const Finding &finding : report->findings)
        if (finding.allocation)
          found.insert(finding.account.cause);
      return std::vector(found.begin(), found.end());
    };
    QCOMPARE(causes(outside), causes(embedded));
  }

  void aToolsPipelineCanBeEdited() {
    Opened opened(ireeCase("store-eliminates-empty"));
    Pipeline pipeline = opened.run().pipeline;
    pipeline.stages.front().enabled = false;
    opened.session.changePipeline(pipeline);
    waitForRun(opened.session);
    QCOMPARE(sizesOf(*opened.report(), true), "256");
    pipeline.stages.resize(2);
    opened.session.changePipeline(pipeline);
    waitForRun(opened.session);
    VERIFY_HAS(opened.lastText(), "%scratch = bufferization.alloc_tensor");
  }

  void aCrashOfTheToolIsARedStep() {
    Opened opened(readAll(casePath("out-params-duplicate-crash")),
                  {.tool = mlirOptPath().toStdString()});
    QCOMPARE(opened.step("buffer-results-to-out-params").status, Status::Crashed);
    VERIFY_HAS(opened.lastText(), "memref.alloc");
  }

  void eachFlowOpHasItsStreamOpsAndItsBytes() {
    Opened opened(ireeCase("flow-op-tour"));
    const QString text = conversionOf(opened);
    for (const char *part :
         {"%flat: copy removed: %flat (flow.tensor.reshape) became stream.tensor.sizeof and",
          "reshape) became stream.tensor.sizeof and stream.tensor.clone.", "%window: shares a copy",
          "%blank: no copy", "%lower: copies 64 B", "%plateau: fills", "%both: copy removed",
          "%probe: copies 4 B, 4 B",
          "stream.tensor.slice, stream.async.transfer and stream.tensor.load",
          "%backup: copy removed",
          "%marked: copies 256 B: %marked (flow.tensor.store) became stream.tensor.fill",
          "flow.tensor.trace: copies 256 B", "%doubled (256 B) is tied to %marked",
          "is dispatched for %doubled"})
      VERIFY_HAS(text, part);
  }

  void aDynamicSizeIsTracedToItsDispatch() {
    Opened opened(dynamicTranspose, withPreset("iree-cpu"));
    const Shared<Conversion> conversion = opened.get(ConversionQuery{opened.run().findingsStep()});
    const Conversion::Entry &executable = conversion->entries.front();
    QCOMPARE(executable.bindings.size(), 2);
    for (const Conversion::Binding &binding : executable.bindings) {
      QCOMPARE(binding.dimensions.size(), 2);
      QVERIFY(binding.dimensions[0].captured != binding.dimensions[1].captured);
      for (const Conversion::Dimension &dimension : binding.dimensions)
        QCOMPARE(dimension.captured.at(0).opName, "hal.buffer_view.dim");
    }
  }

  void copiesInATiledDispatchHaveCauses() {
    Opened opened(halfMatmul, {.wish = {.preset = "iree-cpu"},
                               .toolArguments = {"--iree-llvmcpu-target-cpu=znver4"}});
    const Shared<Report> report = opened.report();
    QVERIFY(report->totals.allocas > 0);
    const QString text = everything(*report, opened.run());
    QVERIFY2(!text.contains("unknown:"), qPrintable(text));
    VERIFY_HAS(text, "This is inside the dispatch for %");
  }

  void everyTargetStepsToBufferizedDispatches_data() {
    QTest::addColumn<QString>("preset");
    for (const char *preset : {"iree-vulkan", "iree-cuda", "iree-hip"})
      QTest::newRow(preset) << preset;
  }

  void everyTargetStepsToBufferizedDispatches() {
    QFETCH(QString, preset);
    Opened opened(ireeCase("old-value-read-later"), withPreset(preset.toStdString()));
    QCOMPARE(opened.run().status, Status::Ok);
    QVERIFY(opened.step("iree-codegen-iree-comprehensive-bufferize").changed);
    const QString text = everything(*opened.report(), opened.run());
    VERIFY_HAS(text, "%mixed uses it afterwards");
    QVERIFY2(!text.contains("unknown:"), qPrintable(text));
  }

  void hostFindingsComeBeforeTheCompileEnds() {
    Opened opened(ireeCase("old-value-read-later"), {}, Opened::Wait::No);
    QStringList settled;
    connect(&opened.session, &Session::stepChanged, this, [&] {
      if (const StepId step = opened.run().settledStep())
        settled << asString(opened.run().steps[step].pass);
    });
    waitForRun(opened.session);
    settled.removeDuplicates();
    QCOMPARE(settled, QStringList({"stream", "codegen"}));
    QCOMPARE(opened.run().findingsStep(), opened.step("codegen").id);
  }

  void everyOtherPassIsThereOnDemand() {
    Opened opened(ireeCase("old-value-read-later"));
    const Totals before = opened.report()->totals;
    Pipeline pipeline = opened.run().pipeline;
    pipeline.stages.push_back({.name = std::string(everyIreePass)});
    opened.session.changePipeline(pipeline);
    waitForRun(opened.session);
    VERIFY_HAS(opened.textAfter(opened.step("iree-dispatch-creation-form-dispatch-regions").id),
               "%region.scores = flow.dispatch.region");
    VERIFY_HAS(opened.textAfter(opened.step("iree-hal-conversion").id),
               "hal.command_buffer.copy_buffer");
    QCOMPARE(opened.run().steps[opened.step("iree-hal-conversion").parent].pass, "HAL");
    QCOMPARE(opened.report()->totals, before);
  }

  void aCallAddsTheMemoryOfItsCallee() {
    Opened opened(R"(// preset: iree-cpu
util.func private @square(%x: tensor<1024xf32>) -> tensor<1024xf32> attributes {inlining_policy = #util.inline.never} {
  %y = arith.mulf %x, %x : tensor<1024xf32>
  util.return %y : tensor<1024xf32>
}
util.func public @main(%x: tensor<1024xf32>) -> tensor<1024xf32> {
  %y = util.call @square(%x) : (tensor<1024xf32>) -> tensor<1024xf32>
  util.return %y : tensor<1024xf32>
})");
    QCOMPARE(planOf(opened)->find("main")->peak(Storage::Heap), 8192);
  }

  void theSettingsChooseTheBuild() {
    const QTemporaryDir folder;
    for (const char *program : {"iree-opt", "iree-compile"})
      QVERIFY(QFile::link(findIreeProgram(program), folder.filePath(program)));
    setIreeFolder(folder.path());
    const Opened opened(ireeCase("store-eliminates-empty"));
    setIreeFolder({});
    QCOMPARE(asString(opened.run().tool.path), folder.filePath("iree-opt"));
    QCOMPARE(opened.run().status, Status::Ok);
  }

  void aCloneCountsForTheOpThatWritesIt() {
    Opened opened(ireeCase("caller-argument-cloned"));
    VERIFY_HAS(conversionOf(opened), "%stamped: copies 4 KiB");
  }
};

QTEST_GUILESS_MAIN(IreeTest)
#include "IreeTest.moc"
