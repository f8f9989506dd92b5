#include "views/findings/ReportPanel.h"

#include "core/explain/ConflictSentences.h"
#include "core/explain/Words.h"

namespace bufscope {

Cell sizeCell(Bytes bytes) {
  return {bytes ? qt(sizeText(bytes)) : ReportPanel::tr("unknown"), bytes.value_or(-1)};
}

ReportPanel::ReportPanel(Session &session, Selection &selection, const QString &name,
                         const QStringList &titles, RowMaker makeRows)
    : TablePanel(session, selection, name, titles), rowMaker(makeRows) {}

StepId ReportPanel::wantedStep() const { return run().settledStep(); }

void ReportPanel::reset() {
  showMessage(tr("The passes are still running."));
  shown.reset();
  asked = {};
  asking.cancel();
}

void ReportPanel::refresh() {
  const StepId step = wantedStep();
  if (!step && !session().isRunning() && run().steps.empty())
    showMessage(tr("The input was refused."));
  if (!step)
    return;
  if (const std::pair wanted(run().steps[step].after, run().faultyStep());
      std::exchange(asked, wanted) == wanted)
    return;
  using Outcome = Result<std::pair<Shared<Report>, std::vector<Row>>>;
  if (!shown)
    showMessage(tr("Tracing causes…"));
  asking.run(
      [facts = session().facts(), step, makeRows = rowMaker]() -> Outcome {
        BUFSCOPE_TRY(report, facts.unlessCancelled(makeReport(facts, step)));
        return std::pair(report, makeRows(*report, facts.run()));
      },
      [this](Outcome outcome) {
        if (!outcome) {
          showMessage(qt(outcome.error().message));
          shown.reset();
          return retryLater(outcome.error(), [this] { asked = {}; });
        }
        shown = outcome->first;
        setRows(std::move(outcome->second));
        reportArrived();
      });
}

void ReportPanel::describeFinding(const Finding &finding) {
  details().paragraph(finding.account.text);
  Prose origin;
  if (finding.allocation && finding.knowsMaker) {
    Ref op = finding.allocation->at;
    op.label = op.opName;
    origin << op
           << (finding.step == StepId(0) ? say(" is in the input")
                                         : say(" was made by ", passLink(finding.step, run())));
    details().paragraph(
        origin << (finding.function.empty() ? "." : ", in @" + finding.function + "."));
  }
  for (const Diagnostic &note : run().steps[finding.step].diagnostics)
    if (!finding.allocation && note.severity == Severity::Note)
      details().aside(qt(note.message));
  const Shared<Finding> held(shown, &finding);
  if (finding.knowsMaker && !run().isFromDumps())
    details().item(tr("Reduce to a small module"),
                   [this, held, step = shown->step] { Q_EMIT reductionWanted(held, step); });
  Q_EMIT findingShown(held, shown->step);
}

void ReportPanel::goToCause(const Finding &finding) {
  const Account &account = finding.account;
  if (account.decision) {
    const OutOfPlace &decision = *account.decision;
    selection().goTo(decision.op ? decision.op : account.subject, pointersFor(decision),
                     decision.decision);
  } else if (account.subject) {
    selection().goTo(account.subject);
  } else if (finding.allocation) {
    selection().goTo(finding.allocation->at);
  } else {
    selection().goToStep(finding.step);
  }
}

} // namespace bufscope
