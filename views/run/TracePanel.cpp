#include "views/run/TracePanel.h"

#include "core/explain/Words.h"
#include "views/findings/ReportPanel.h"

namespace bufscope {

TracePanel::TracePanel(Session &session, Selection &selection)
    : TablePanel(session, selection, tr("Trace"),
                 {tr("Event"), tr("Count"), tr("Size"), tr("Line"), tr("Value")}) {}

void TracePanel::present(Shared<Execution> execution) {
  showMessage(execution ? tr("No buffer was seen to be allocated, copied or freed.") : QString());
  shown = std::move(execution);
  if (!shown || shown->outcome.trace.totals.empty())
    return;
  std::vector<Row> rows;
  for (const EventTotal &total : shown->outcome.trace.totals)
    rows.push_back({{eventId(total.kind), Cell(qt(numberText(total.count)), total.count),
                     sizeCell(total.bytes), Cell::ordinal(shown->refer(total.op).pos.line),
                     shown->valueName(total)},
                    total.kind == BufferEvent::Kind::Copy ? Row::Tone::Caution : Row::Tone::Plain});
  setRows(std::move(rows));
}

void TracePanel::choose(std::size_t row) {
  if (const Ref at = shown->refer(shown->outcome.trace.totals[row].op))
    selection().goTo(at);
}

void TracePanel::describeRow(std::size_t row) {
  const EventTotal &total = shown->outcome.trace.totals[row];
  const Ref at = shown->refer(total.op);
  details().paragraph(say(at ? say(at) : say("An op"), " ran ",
                          counted(total.count, "time", "times"), ", for ",
                          counted(total.bytes, "byte", "bytes"), " in all. Up to ",
                          sizeText(total.mostLiveBytes), " of the heap was in use just after it."));
}

QString TracePanel::summarize(const std::vector<std::size_t> &rows) const {
  std::int64_t count = 0;
  for (const std::size_t row : rows)
    count += shown->outcome.trace.totals[row].count;
  return qt(counted(count, "event", "events") + " shown. " + shown->memoryText());
}

} // namespace bufscope
