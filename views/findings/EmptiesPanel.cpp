#include "views/findings/EmptiesPanel.h"

#include "core/explain/Words.h"

namespace bufscope {
namespace {

std::vector<Row> makeRows(const Report &report, const Run & /*run*/) {
  using Outcome = EmptyVerdict::Outcome;
  std::vector<Row> rows;
  rows.reserve(report.empties.size());
  for (const EmptyVerdict *verdict : report.empties)
    rows.push_back(
        {{verdict->empty.label, sizeCell(verdict->bytes), Cell::ordinal(verdict->empty.pos.line),
          outcomeId(verdict->outcome), verdict->destination.label},
         verdict->anchor && verdict->outcome != Outcome::Replaced ? Row::Tone::Caution
                                                                  : Row::Tone::Plain});
  return rows;
}

} // namespace

EmptiesPanel::EmptiesPanel(Session &session, Selection &selection)
    : ReportPanel(session, selection, tr("Empties"),
                  {tr("Value"), tr("Size"), tr("Line"), tr("Verdict"), tr("Destination")},
                  makeRows) {}

void EmptiesPanel::choose(std::size_t row) {
  const EmptyVerdict &verdict = *report().empties[row];
  std::vector<Pointer> pointers = {{verdict.anchor, tr("anchor")},
                                   {verdict.blocker, tr("blocker")}};
  std::erase_if(pointers, [](const Pointer &pointer) { return !pointer.at; });
  selection().goTo(verdict.empty, std::move(pointers));
}

void EmptiesPanel::describeRow(std::size_t row) {
  const EmptyVerdict &verdict = *report().empties[row];
  details().paragraph(say(verdict.empty, " is a tensor.empty in @", verdict.function, ". ",
                          describe(verdict, run())));
}

QString EmptiesPanel::summarize(const std::vector<std::size_t> &rows) const {
  const auto replaced = std::ranges::count_if(
      rows, [&](std::size_t row) { return report().empties[row]->isReplaced(); });
  return tr("%1, %2 replaced")
      .arg(qt(counted(std::ssize(rows), "empty tensor", "empty tensors")),
           qt(numberText(replaced)));
}

} // namespace bufscope
