#include "views/memory/BuffersPanel.h"

#include "core/explain/Words.h"

namespace bufscope {
namespace {

std::vector<Row> makeRows(const FunctionPlan &plan) {
  const std::vector<BufferId> arguments = argumentBuffers(plan);
  std::map<BufferId, BufferId> donors;
  for (const Reuse &reuse : reuseTemporaries(plan))
    donors[reuse.taker] = reuse.donor;
  std::vector<Row> rows;
  for (const BufferId id : plan.facts().buffers.ids()) {
    const Buffer &buffer = plan[id];
    const bool isAllocated = buffer.callee.empty() &&
                             (buffer.storage == Storage::Heap || buffer.storage == Storage::Stack);
    const auto fitting = std::ranges::count_if(buffer.reuseInputs, [&](int index) {
      return fitOf(plan, id, arguments.at(index)) == Fit::Fits;
    });
    rows.push_back(
        {{bufferName(buffer), storageId(buffer.storage),
          Cell(qt(bufferSizeText(plan, id)), plan.size(id).value_or(-1)),
          Cell::ordinal(buffer.at.pos.line), buffer.firstWrite.label, buffer.lastUse.label,
          buffer.reuseOutput < 0 ? "" : "#" + std::to_string(buffer.reuseOutput),
          buffer.reuseInputs.empty()
              ? ""
              : std::to_string(buffer.reuseInputs.size()) + ", " + std::to_string(fitting) + " fit",
          donors.contains(id) ? plan[donors[id]].at.label : "",
          isAllocated ? describeOwner(buffer).plain() : ""},
         isAllocated || buffer.storage == Storage::Tensor ? Row::Tone::Plain : Row::Tone::Faint});
  }
  return rows;
}

} // namespace

BuffersPanel::BuffersPanel(Session &session, Selection &selection, MemoryFocus &focus)
    : TablePanel(session, selection, tr("Buffers"),
                 {tr("Buffer"), tr("Storage"), tr("Size"), tr("Line"), tr("First write"),
                  tr("Last use"), tr("Result"), tr("Input candidates"), tr("Could reuse"),
                  tr("End")},
                 Qt::Horizontal),
      focus(focus) {
  connect(&focus, &MemoryFocus::changed, this, &BuffersPanel::requestRefresh);
}

void BuffersPanel::reset() {
  showMessage({});
  asked.reset();
  shown.reset();
  tabulating.cancel();
}

void BuffersPanel::refresh() {
  focus.update();
  if (!focus.function())
    return;
  if (asked.get() != focus.function()) {
    asked = {focus.plan(), focus.function()};
    tabulating.run([plan = asked] { return makeRows(*plan); },
                   [this, plan = asked](std::vector<Row> rows) {
                     shown = plan;
                     setRows(std::move(rows));
                     requestRefresh();
                   });
  } else if (shown == asked && focus.buffer()) {
    follow(focus.buffer().index());
    details().begin();
    for (const Prose &paragraph : focus.story())
      details().paragraph(paragraph);
    details().finish();
  }
}

void BuffersPanel::describeRow(std::size_t row) {
  details().paragraph(describeLife(*shown, BufferId(row)));
}

QString BuffersPanel::summarize(const std::vector<std::size_t> &rows) const {
  return qt(counted(std::ssize(rows), "buffer", "buffers") + " in @" + shown->facts().name) +
         tr(". Select two in turn to see whether they could share.");
}

} // namespace bufscope
