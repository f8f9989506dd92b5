#include "views/memory/MemoryFocus.h"

namespace bufscope {

MemoryFocus::MemoryFocus(Session &session, Selection &selection, QObject *parent)
    : QObject(parent), session(session), selection(selection) {
  connect(&session, &Session::restarted, this, [this] {
    planning.cancel();
    asked = {};
    current.reset();
    focused = nullptr;
    measurements.clear();
    if (std::exchange(fileName, this->session.source()->name()) != fileName)
      given.bindings.clear();
  });
  connect(&selection, &Selection::navigated, this, [this] {
    if (std::exchange(wasCancelled, false))
      asked = {};
  });
}

/// A finding is shown in the IR that the analysis saw, where there are no buffers yet. What the
/// user then wants to see below it is the memory that results.
StateId MemoryFocus::wantedState() const {
  const Position &at = selection.position();
  const Run &run = session.run();
  const bool isInAnalysis =
      at.step && at.isInput && run.steps[at.step].role == StepRole::OneShot && run.settledStep();
  return isInAnalysis ? run.steps[run.settledStep()].after : selection.state();
}

void MemoryFocus::update() {
  const StateId state = wantedState();
  if (!state || std::exchange(asked, state) == state)
    return follow();
  current.reset();
  focused = nullptr;
  selected = earlier = {};
  problem.clear();
  wasCancelled = false;
  planning.run([facts = session.facts(), state,
                options = given] { return planMemory(facts, state, options, Detail::Full); },
               [this](const Result<Shared<MemoryPlan>> &plan) {
                 if (plan)
                   current = *plan;
                 else
                   problem = QString::fromStdString(plan.error().message);
                 wasCancelled = !plan && plan.error().wasCancelled();
                 follow();
                 Q_EMIT changed();
               });
}

void MemoryFocus::follow() {
  if (!current)
    return;
  const Position &at = selection.position();
  const Shared<Listing> &text = selection.listing();
  if (text && at.op && text->ops[at.op].function)
    functionName = text->functionName(at.op);
  const FunctionPlan *next =
      current->find(functionName) ? current->find(functionName) : current->largest();
  if (std::exchange(focused, next) != next)
    selected = earlier = {};
  if (!focused || !text || !at.op)
    return;
  BufferId buffer = isSelectionsState() ? focused->bufferOf(at.value) : BufferId();
  // Elsewhere, and for an op, it is the buffer that goes by the same name or that the op writes.
  const std::string &name = at.value ? text->values[at.value].name : text->ops[at.op].label;
  for (const BufferId id : focused->facts().buffers.ids()) {
    const Buffer &candidate = (*focused)[id];
    if (!buffer && name.starts_with('%') &&
        (candidate.at.label == name ||
         std::ranges::count(candidate.tenants, name, &Ref::label) > 0))
      buffer = id;
  }
  if (buffer != selected && selected)
    earlier = selected;
  selected = buffer;
}

OpId MemoryFocus::time() const {
  const OpId op = selection.position().op;
  return focused && isSelectionsState() && focused->facts().span.contains(op) ? op : OpId();
}

void MemoryFocus::setOptions(MemoryOptions options) {
  if (std::exchange(given, std::move(options)) == given)
    return;
  asked = {};
  Q_EMIT changed();
}

const std::map<OpId, std::int64_t> &MemoryFocus::measured() const {
  static const std::map<OpId, std::int64_t> none;
  const auto found = measurements.find(asked);
  return found == measurements.end() ? none : found->second;
}

void MemoryFocus::setMeasured(StateId state, std::map<OpId, std::int64_t> bytes) {
  measurements[state] = std::move(bytes);
  Q_EMIT changed();
}

void MemoryFocus::choose(BufferId id) {
  if (focused && focused->facts().buffers.contains(id))
    selection.goTo((*focused)[id].at);
}

std::vector<Prose> MemoryFocus::story() const {
  if (!focused || !selected)
    return {};
  std::vector<Prose> paragraphs = {
      say(describeLife(*focused, selected), " ", describeReuse(*focused, selected))};
  if (earlier && earlier != selected)
    paragraphs.push_back(describe(*focused, judgeSharing(*focused, earlier, selected)));
  return paragraphs;
}

} // namespace bufscope
