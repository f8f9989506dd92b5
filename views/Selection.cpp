#include "views/Selection.h"

#include "core/investigation/Spots.h"

namespace bufscope {
namespace {

/// How long the old IR may stay on show after a reload, in the hope of the same step being back.
constexpr int reloadPatienceMs = 400;
constexpr std::size_t keptListings = 6;

} // namespace

Selection::Selection(Session &session, QObject *parent) : QObject(parent), session(session) {
  patience.setSingleShot(true);
  connect(&patience, &QTimer::timeout, this, &Selection::showInput);
  connect(this, &Selection::navigated, this, [this] {
    if (std::exchange(wasDecidingCancelled, false))
      decidedStep = {};
  });
  connect(&session, &Session::restarted, this, &Selection::onRestarted);
  connect(&session, &Session::finished, this, &Selection::returnToPlace);
  connect(&session, &Session::stepChanged, this, [this](StepId step) {
    if (step == current.step) {
      // A step that was selected while it ran has new IR now.
      if (text && current.op && text->state != state()) {
        carried = text->ops[current.op];
        current = {.step = step};
      }
      load();
    } else if (!current.step && !patience.isActive()) {
      showInput();
    }
  });
}

StateId Selection::state() const {
  if (!session.run().steps.contains(current.step))
    return {};
  const Step &step = session.run().steps[current.step];
  return current.isInput ? step.before : step.after;
}

void Selection::goToStep(StepId step, bool isInput) {
  if (text && current.op)
    carried = text->ops[current.op];
  move({.step = step, .isInput = isInput}, /*remember=*/true);
}

void Selection::goTo(const Ref &ref, std::vector<Pointer> pointers, DecisionId decision) {
  if (!ref)
    return;
  const Run &run = session.run();
  Position next{current.step, current.isInput, ref.op, ref.value, decision, std::move(pointers)};
  const std::vector<StepId> deciders = run.decidingSteps();
  const auto decider =
      std::ranges::find(deciders, ref.state, [&](StepId id) { return run.steps[id].before; });
  if (ref.state != state() || decision || !chosen) {
    next.isInput = decider != deciders.end();
    next.step = next.isInput ? *decider : run.stepThatMade(ref.state);
  } else if (!run.steps[next.step].function.empty()) {
    next.step = run.steps[next.step].parent;
  }
  if (!next.step)
    return;
  carried.reset();
  move(std::move(next), /*remember=*/true);
}

void Selection::goToDecision(const Decisions &decisions, DecisionId id) {
  const Listing &listing = decisions.listing();
  const Decision &decision = decisions[id];
  OutOfPlace facts;
  if (decision.conflict) {
    facts.definition = refTo(listing, decision.conflict->definition);
    facts.write = refTo(listing, decision.conflict->write.op);
    facts.read = refTo(listing, decision.conflict->read.op);
  }
  std::vector<Pointer> pointers = pointersFor(facts);
  for (const ValueId value : decision.notWritable)
    pointers.push_back({refTo(listing, value), tr("not writable")});
  carried.reset();
  move({decisions.analysis().step, /*isInput=*/true, decision.use.op, decision.value, id,
        std::move(pointers)},
       /*remember=*/!current.decision);
}

void Selection::pick(OpId op, ValueId value) {
  current.op = op;
  current.value = value;
  chosen = true;
  awaited.reset();
  Q_EMIT navigated();
  Q_EMIT changed();
}

void Selection::move(Position next, bool remember) {
  if (remember) {
    if (current.step)
      past.push_back(current);
    future.clear();
    chosen = true;
    awaited.reset();
  }
  current = std::move(next);
  ++moveCount;
  Q_EMIT navigated();
  load();
}

void Selection::load() {
  currentStep = session.run().steps[current.step];
  auto arrive = [this] {
    if (text && carried && !current.op) {
      if (const auto *op = std::get_if<OpInfo>(&*carried))
        current.op = text->counterpart(*op);
      else
        std::tie(current.op, current.value) = nearestOp(std::get<Spot>(*carried), *text);
    }
    carried.reset();
    Q_EMIT changed();
  };
  problem.clear();
  if (const auto known = std::ranges::find(visited, state(), &Listing::state);
      known != visited.end()) {
    text = *known;
    std::rotate(visited.begin(), known, known + 1);
    loading.cancel();
    arrive();
    return;
  }
  text.reset();
  loading.run([facts = session.facts(),
               state = state()] { return facts.get(ListingQuery{.state = state}); },
              [this, arrive](const Result<Shared<Listing>> &listing) {
                if (listing) {
                  text = visited.emplace_front(*listing);
                  visited.resize(std::min(visited.size(), keptListings));
                } else {
                  problem = QString::fromStdString(listing.error().message);
                }
                ++moveCount;
                arrive();
              });
  Q_EMIT changed();
}

void Selection::travel(std::vector<Position> &from, std::vector<Position> &to) {
  if (from.empty())
    return;
  to.push_back(current);
  Position next = std::move(from.back());
  from.pop_back();
  carried.reset();
  move(std::move(next), /*remember=*/false);
}

void Selection::forget() {
  current = {};
  awaited.reset();
  chosen = false;
}

void Selection::onRestarted() {
  if (chosen)
    awaited = place();
  current = {};
  text.reset();
  visited.clear();
  carried.reset();
  past.clear();
  future.clear();
  loading.cancel();
  deciding.cancel();
  decidedStep = {};
  decided.reset();
  if (awaited)
    patience.start(reloadPatienceMs);
  else
    showInput();
  Q_EMIT changed();
}

void Selection::showInput() {
  if (!current.step && !session.run().steps.empty())
    move({.step = StepId(0)}, /*remember=*/false);
}

void Selection::returnToPlace() {
  patience.stop();
  if (awaited && !session.run().steps.empty())
    visit(*std::exchange(awaited, {}), /*remember=*/false);
  showInput();
}

std::optional<Spot> Selection::place() const {
  if (awaited || !current.step)
    return awaited;
  return spotOf(currentStep, current.isInput, text.get(), current.op, current.value);
}

void Selection::goToPlace(const Spot &wanted) {
  chosen = true;
  if (session.isRunning() || session.run().steps.empty())
    awaited = wanted;
  else
    visit(wanted, /*remember=*/true);
}

void Selection::visit(const Spot &wanted, bool remember) {
  const StepId step = nearestStep(wanted, session.run().steps);
  carried = wanted;
  move({.step = step, .isInput = wanted.isInput && session.run().steps[step].before}, remember);
}

StepId Selection::decidingStep() const {
  const StepId step = current.step ? session.run().decidingStepFor(current.step) : StepId();
  return step && session.run().steps[step].status != Status::Running ? step : StepId();
}

Shared<Decisions> Selection::decisions() {
  const StepId step = decidingStep();
  if (std::exchange(decidedStep, step) == step)
    return decided;
  decided.reset();
  decisionsProblem.clear();
  deciding.cancel();
  if (step)
    deciding.run([facts = session.facts(), step] { return Decisions::of(facts, step); },
                 [this](const Result<Shared<Decisions>> &result) {
                   if (result)
                     decided = *result;
                   else
                     decisionsProblem = QString::fromStdString(result.error().message);
                   wasDecidingCancelled = !result && result.error().wasCancelled();
                   Q_EMIT decisionsArrived();
                 });
  return nullptr;
}

std::pair<OpId, ValueId> Selection::focusIn(const Decisions &decisions) const {
  const Listing &theirs = decisions.listing();
  if (theirs.state == state() || !current.op)
    return {current.op, current.value};
  if (!text)
    return {};
  if (const ValueId value = current.value ? theirs.counterpart(*text, current.value) : ValueId())
    return {theirs.values[value].owner, value};
  return {theirs.counterpart(text->ops[current.op]), {}};
}

std::vector<Pointer> pointersFor(const OutOfPlace &facts) {
  std::vector<Pointer> pointers = {
      {facts.definition, Selection::tr("definition")},
      {facts.readOnly, Selection::tr("not writable")},
      {facts.write, facts.read ? Selection::tr("conflicting write") : Selection::tr("write")},
      {facts.read, Selection::tr("later read")}};
  std::erase_if(pointers, [](const Pointer &pointer) { return !pointer.at; });
  return pointers;
}

} // namespace bufscope
