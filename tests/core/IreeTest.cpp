// IREE's copies, allocations and errors get their true causes, from the real compiler.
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
        {"caller-owned: %blend writes %canvas for %stamped",
         "added by iree-stream-materialize-copy-on-write"});
    row("concat-emplaced", "", "3072", {"%squares at offset 0; %doubles at offset 1024"});
    row("concat-part-used-twice", "1024", "4096",
        {"not-emplaced: %squares is copied into %joined. It is also used by the return"});
    row("flow-op-tour", "4 4 64 256 256", "4 64 128 256 256",
        {"caller-owned: %marked writes %grid", "range-copy: A range of %grid is copied into %lower",
         "host-readback: %probe", "stream.tensor.trace"});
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
};

QTEST_GUILESS_MAIN(IreeTest)
#include "IreeTest.moc"
