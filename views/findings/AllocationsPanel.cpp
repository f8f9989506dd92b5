#include "views/findings/AllocationsPanel.h"

#include "core/explain/Words.h"

namespace bufscope {
namespace {

std::vector<Row> makeRows(const Report &report, const Run &run) {
  std::vector<Row> rows;
  for (const Finding &finding : report.findings)
    if (const Allocation *allocation = finding.allocation)
      rows.push_back({{kindId(allocation->kind), sizeCell(allocation->bytes),
                       allocation->at.sourceName, Cell::ordinal(finding.pos.line),
                       finding.maker(run), finding.account.cause, "@" + finding.function},
                      finding.isCopy() ? Row::Tone::Caution : Row::Tone::Plain});
  return rows;
}

} // namespace

AllocationsPanel::AllocationsPanel(Session &session, Selection &selection)
    : ReportPanel(session, selection, tr("Allocations"),
                  {tr("Kind"), tr("Size"), tr("Value"), tr("Line"), tr("Made by"), tr("Cause"),
                   tr("Function")},
                  makeRows) {}

/// The findings about allocations stand together, after the errors.
const Finding &AllocationsPanel::findingAt(std::size_t row) const {
  const auto first = std::ranges::find_if(report().findings, &Finding::allocation);
  return *(first + static_cast<std::ptrdiff_t>(row));
}

StepId AllocationsPanel::wantedStep() const {
  const StepId step = selection().position().step;
  return step && run().steps[step].status != Status::Running ? step : StepId();
}

void AllocationsPanel::refresh() {
  ReportPanel::refresh();
  if (!hasReport())
    return;
  std::size_t row = 0;
  for (const Finding &finding : report().findings)
    if (const Allocation *allocation = finding.allocation) {
      if (allocation->at.state == selection().state() &&
          allocation->at.op == selection().position().op)
        follow(row);
      ++row;
    }
}

void AllocationsPanel::reportArrived() {
  if (!report().causes->items.empty())
    return;
  details().aside(
      tr("There is no alloc and no copy after %1.").arg(qt(stepText(run().steps[report().step]))));
  details().finish();
}

void AllocationsPanel::choose(std::size_t row) { selection().goTo(findingAt(row).allocation->at); }

void AllocationsPanel::describeRow(std::size_t row) {
  details().heading(qt(findingAt(row).headline(run())));
  describeFinding(findingAt(row));
  details().aside(qt(findingAt(row).allocation->type));
}

QString AllocationsPanel::summarize(const std::vector<std::size_t> &rows) const {
  Totals totals;
  for (const std::size_t row : rows)
    totals += totalsOf(findingAt(row).allocation->kind, findingAt(row).allocation->bytes);
  return qt(totalsText(totals) + " after " + stepText(run().steps[report().step]));
}

} // namespace bufscope
