#include "views/findings/FindingsPanel.h"

#include "core/explain/Words.h"

namespace bufscope {
namespace {

std::vector<Row> makeRows(const Report &report, const Run &run) {
  std::vector<Row> rows;
  for (const FindingGroup &group : report.groups) {
    const Finding &first = report.findings[group.members.front()];
    const auto count = static_cast<qint64>(group.members.size());
    const Ref &subject = first.account.subject;
    Row row{{first.allocation || first.bytes ? sizeCell(first.bytes ? Bytes(group.cost) : Bytes())
                                             : Cell(),
             (count > 1 ? numberText(count) + " × " : "") + std::string(kindId(first.kind)),
             first.account.cause +
                 (first.account.blamed ? " (" + run.steps[first.account.blamed].pass + ")" : ""),
             subject.sourceName.empty() ? subject.label : subject.sourceName}};
    if (first.kind == FindingKind::Error)
      row.tone = Row::Tone::Alarm;
    else if (first.isCopy() || first.kind == FindingKind::Warning)
      row.tone = Row::Tone::Caution;
    rows.push_back(std::move(row));
  }
  return rows;
}

} // namespace

FindingsPanel::FindingsPanel(Session &session, Selection &selection)
    : ReportPanel(session, selection, tr("Findings"),
                  {tr("Cost"), tr("What"), tr("Cause"), tr("Value")}, makeRows),
      lookahead(session) {}

void FindingsPanel::reportArrived() {
  if (report().groups.empty()) {
    details().aside(tr("There is no alloc, no copy and no error after %1.")
                        .arg(qt(stepText(run().steps[report().step]))));
    details().finish();
  } else if (selection().isChosen()) {
    follow(0);
  } else {
    chooseFirstRow();
  }
}

void FindingsPanel::choose(std::size_t row) { goToCause(firstOf(row)); }

void FindingsPanel::open(std::size_t row) {
  if (const Allocation *allocation = firstOf(row).allocation)
    selection().goTo(allocation->at);
  else
    selection().goToStep(firstOf(row).step);
}

void FindingsPanel::describeRow(std::size_t row) { describeMember(row, 0); }

void FindingsPanel::describeMember(std::size_t row, std::size_t member) {
  const FindingGroup &group = report().groups[row];
  details().heading(qt(report().headline(group, run())));
  describeFinding(report().findings[group.members[member]]);
  if (group.members.size() < 2)
    return;
  const std::size_t next = (member + 1) % group.members.size();
  details().item(
      tr("Next with this cause"),
      [this, row, next] {
        details().begin();
        describeMember(row, next);
        details().finish();
        goToCause(report().findings[report().groups[row].members[next]]);
      },
      say("(this is ", std::to_string(member + 1), " of ", std::to_string(group.members.size()),
          ")"));
}

QString FindingsPanel::summarize(const std::vector<std::size_t> &rows) const {
  Totals totals;
  for (const std::size_t row : rows)
    for (const std::size_t member : report().groups[row].members)
      if (const Allocation *allocation = report().findings[member].allocation)
        totals += totalsOf(allocation->kind, allocation->bytes);
  return qt(totalsText(rows.size() == report().groups.size() ? report().totals : totals) +
            " after " + stepText(run().steps[report().step]));
}

} // namespace bufscope
