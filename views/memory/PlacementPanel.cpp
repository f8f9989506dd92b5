#include "views/memory/PlacementPanel.h"

#include "core/explain/Words.h"
#include "views/findings/ReportPanel.h"

namespace bufscope {

PlacementPanel::PlacementPanel(Session &session, Selection &selection, MemoryFocus &focus)
    : TablePanel(session, selection, tr("Placement"),
                 {tr("Change"), tr("Size"), tr("Function"), tr("What happened")}, Qt::Horizontal),
      focus(focus) {
  connect(&focus, &MemoryFocus::changed, this, &PlacementPanel::requestRefresh);
}

void PlacementPanel::reset() {
  showMessage({});
  asked.reset();
  comparing.cancel();
}

void PlacementPanel::refresh() {
  const StepId step = selection().position().step;
  if (!step || run().steps[step].status == Status::Running ||
      std::exchange(asked, std::pair(step, focus.options())) == asked)
    return;
  comparing.run(
      [facts = session().facts(), step,
       options = focus.options()]() -> Result<std::pair<Placement, std::vector<Row>>> {
        BUFSCOPE_TRY(placement, placementAt(facts, step, options));
        std::vector<Row> rows;
        rows.reserve(placement.changes.size());
        for (const PlacementChange &change : placement.changes)
          rows.push_back({{change.kind, change.bytes ? sizeCell(change.bytes) : Cell(),
                           "@" + change.function, change.text.plain()}});
        return std::pair(std::move(placement), std::move(rows));
      },
      [this, step](Result<std::pair<Placement, std::vector<Row>>> outcome) {
        if (!outcome) {
          retryLater(outcome.error(), [this] { asked.reset(); });
          return showMessage(qt(outcome.error().message));
        }
        shown = std::move(outcome->first);
        shownStep = step;
        setRows(std::move(outcome->second));
      });
}

void PlacementPanel::choose(std::size_t row) {
  // What is gone is shown in the step's input, so that the step and this table stay.
  const Ref &subject = shown.changes[row].subject;
  selection().goToStep(shownStep, subject.state != run().steps[shownStep].after);
  selection().goTo(subject);
}

QString PlacementPanel::summarize(const std::vector<std::size_t> &rows) const {
  return qt(stepText(run().steps[shownStep]) + ": " +
            counted(std::ssize(rows), "change", "changes") + "; peak " +
            sizeText(shown.peakBefore) + " before, " + sizeText(shown.peakAfter) + " after");
}

} // namespace bufscope
