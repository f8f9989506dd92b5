#include "core/engine/pipeline/Recorder.h"

#include "core/engine/pipeline/Packing.h"

#include <mlir/IR/Threading.h>
#include <mlir/IR/Verifier.h>

#include <map>
#include <thread>

namespace bufscope {
namespace {

/// A step is slow if it takes this long, and much longer than its checkpoint takes to write, which
/// is about three times as long as to load the input.
constexpr double leastSlowSeconds = 0.5;
constexpr double slowPerLoad = 20;

/// A module pass leaves the other cores idle, and functions can be cloned apart.
SharedOp cloneOnAllCores(mlir::Operation *root) {
  auto module = llvm::dyn_cast<mlir::ModuleOp>(root);
  if (!module ||
      llvm::any_of(*module.getBody(), [](mlir::Operation &op) { return op.getNumResults() > 0; }))
    return sharedClone(root);
  auto ops = llvm::to_vector(llvm::make_pointer_range(*module.getBody()));
  mlir::parallelForEach(root->getContext(), ops, [](mlir::Operation *&op) { op = op->clone(); });
  mlir::Operation *copy = root->cloneWithoutRegions();
  mlir::Block &body = copy->getRegion(0).emplaceBlock();
  for (mlir::Operation *op : ops)
    body.push_back(op);
  return std::make_shared<OwnedOp>(copy);
}

} // namespace

Recorder::Recorder(OwnedOp root, History &history, const SourceTable &source, EventSink send)
    : live(std::move(root)), history(history), source(source), send(std::move(send)) {}

void Recorder::recover(Recovery known) {
  if (!known.steps.empty())
    recovery = std::move(known);
}

void Recorder::recordInput(double loadSeconds) {
  slowSeconds = std::max(leastSlowSeconds, slowPerLoad * loadSeconds);
  tracker.reset(root());
  currentTotals = tracker.latest().totals;
  current = history.add(cloneOnAllCores(root()), currentTotals.ops);
  publish({.id = StepId(0),
           .pass = "input",
           .status = Status::Ok,
           .seconds = loadSeconds,
           .before = current,
           .after = current,
           .totalsBefore = currentTotals,
           .totalsAfter = currentTotals,
           .shape = tracker.latest().shape});
}

void Recorder::rewind(StepId firstStep) {
  StateId newest(0);
  StateId start(0);
  for (const Step &step : history.steps())
    if (step.id < firstStep) {
      newest = std::max({newest, step.after, step.remains});
      start = step.parent ? start : step.after;
    }
  history.truncate(firstStep, StateId(newest.index() + 1));
  restore(start);
}

void Recorder::record(Step step, bool replaceable, llvm::function_ref<bool()> body) {
  recordFrame(std::move(step), replaceable, /*optional=*/false, body);
}

bool Recorder::recordStage(Step step, bool optional, bool onlyRunsPasses,
                           llvm::function_ref<bool()> body) {
  stageOnlyRunsPasses = onlyRunsPasses;
  if (recovery && !recovery->thenStop && !recovery->steps.contains(history.nextStep()))
    finishRecovery();
  const StateId before = current;
  const bool succeeded = recordFrame(std::move(step), /*replaceable=*/true, optional, body);
  if (!succeeded && optional)
    restore(before);
  return succeeded || optional;
}

bool Recorder::recordFrame(Step step, bool replaceable, bool optional,
                           llvm::function_ref<bool()> body) {
  catchUp();
  if (hasRecoveredEnough())
    finishRecovery();
  place(step);
  if (!frames.empty())
    frames.back().lastChild = step.id;
  bool succeeded = true;
  if (!replaceable || !takeCheckpoint(step.id)) {
    publish(step);
    frames.push_back({.step = std::move(step),
                      .overheadAtStart = overhead,
                      .firstState = history.nextState(),
                      .optional = optional});
    DiagnosticCapture diagnostics(source);
    succeeded = body();
    frames.back().step.diagnostics = diagnostics.take();
    close(frames.back(), succeeded);
    const Frame frame = std::move(frames.back());
    frames.pop_back();
    if (replaceable && succeeded)
      handOut(frame);
  }
  // What the enclosing pass did after its last finished child may be what crashed.
  if (hasRecoveredEnough() && !recovery->steps.contains(history.nextStep()))
    finishRecovery();
  return succeeded;
}

void Recorder::place(Step &step) const {
  step.id = history.nextStep();
  step.before = step.after = current;
  step.totalsBefore = step.totalsAfter = currentTotals;
  if (frames.empty())
    return;
  const Step &parent = frames.back().step;
  step.parent = parent.id;
  step.depth = parent.depth + 1;
  step.stage = parent.stage;
}

/// Records what the open step has done itself since its last child.
void Recorder::catchUp() {
  if (frames.empty())
    return;
  const bool looks = mayHaveChanged();
  flushShares(/*nothingElseRan=*/false);
  if (looks)
    capture(frames.back().step.id);
}

bool Recorder::mayHaveChanged() const {
  return frames.size() > 1 || !stageOnlyRunsPasses || !shares.empty() || history.isPatched(current);
}

void Recorder::capture(StepId madeBy) {
  const Stopwatch clock;
  if (tracker.update(root(), madeBy))
    current = history.add(cloneOnAllCores(root()), tracker.latest().totals.ops);
  currentTotals = tracker.latest().totals;
  overhead += clock.seconds();
}

void Recorder::restore(StateId state) {
  // The pass manager holds on to the root, so it is refilled and not replaced.
  const OwnedOp copy = history.ir(state)->get()->clone();
  root()->getRegion(0).takeBody(copy.get()->getRegion(0));
  root()->setAttrs(copy.get()->getRawDictionaryAttrs());
  root()->copyProperties(copy.get()->getPropertiesStorage());
  root()->setLoc(copy.get()->getLoc());
  tracker.reset(root());
  current = state;
  currentTotals = tracker.latest().totals;
}

void Recorder::close(Frame &frame, bool succeeded) {
  Step &step = frame.step;
  step.seconds = std::max(0.0, frame.clock.seconds() - (overhead - frame.overheadAtStart));
  const bool looks = mayHaveChanged();
  std::vector<Share> own;
  llvm::copy_if(shares, std::back_inserter(own), std::mem_fn(&Share::isOfOpenStep));
  std::ranges::stable_sort(own, {}, &Share::path);
  std::erase_if(shares, std::mem_fn(&Share::isOfOpenStep));
  flushShares(/*nothingElseRan=*/false);
  if (step.role != StepRole::Other)
    for (const Share &share : own)
      step.targets.push_back(share.path);

  if (succeeded) {
    if (looks)
      capture(step.id);
    step.status = Status::Ok;
    step.after = current;
    step.changed = step.after != step.before;
    step.totalsAfter = currentTotals;
    step.shape = tracker.latest().shape;
  } else {
    step.status = frame.optional ? Status::Skipped : Status::Failed;
    // Told first, in case what the pass left is too broken to be cloned.
    publish(step);
    blameLastChild(frame);
    step.remains = history.add(sharedClone(root()), currentTotals.ops);
  }
  recordChildren(step, own);
  publish(step);
}

/// The verifier runs after a nested pass has been recorded, and fails the enclosing one.
void Recorder::blameLastChild(const Frame &frame) {
  Step child = history.step(frame.lastChild);
  if (child.status != Status::Ok || !child.changed)
    return;
  DiagnosticCapture diagnostics(source);
  if (mlir::succeeded(mlir::verify(history.ir(child.after)->get())))
    return;
  child.status = Status::Failed;
  child.changed = false;
  child.remains = std::exchange(child.after, child.before);
  child.totalsAfter = child.totalsBefore;
  child.diagnostics = diagnostics.take();
  publish(child);
}

void Recorder::recordShares(llvm::function_ref<void()> body) {
  catchUp();
  body();
  if (llvm::none_of(shares, std::mem_fn(&Share::isOfOpenStep)))
    flushShares(/*nothingElseRan=*/true);
}

void Recorder::addShare(Share share) {
  const std::scoped_lock lock(sharesMutex);
  shares.push_back(std::move(share));
}

/// MLIR takes each function through all nested passes in turn. Regrouped by pass, that gives the
/// same IR, since no pass may look outside its own function.
void Recorder::flushShares(bool nothingElseRan) {
  std::ranges::stable_sort(shares, {}, &Share::path);
  std::map<std::pair<int, std::string>, std::vector<Share>> groups;
  OpPath path;
  int turn = 0;
  for (Share &share : std::exchange(shares, {})) {
    turn = share.path == path ? turn + 1 : 0;
    path = share.path;
    std::vector<Share> &group = groups[{turn, share.step.pass}];
    group.push_back(std::move(share));
  }
  auto changes = [](const auto &entry) {
    return llvm::any_of(entry.second, [](const Share &share) { return share.step.changed; });
  };
  const bool failed = llvm::any_of(groups, [](const auto &entry) {
    return llvm::any_of(entry.second,
                        [](const Share &share) { return isFault(share.step.status); });
  });
  const auto changing = llvm::count_if(groups, changes);
  auto left = changing;
  for (auto &entry : groups) {
    // The last change leaves the live IR. Its new ops are that pass's only if no other made any.
    StepId capturedAs;
    if (changes(entry) && --left == 0 && nothingElseRan && !failed)
      capturedAs = changing == 1 ? history.nextStep() : frames.back().step.id;
    recordGroup(entry.second, capturedAs);
  }
}

void Recorder::recordGroup(std::vector<Share> &group, StepId capturedAs) {
  const Step &first = group.front().step;
  Step step{.pass = first.pass, .options = first.options, .role = first.role, .status = Status::Ok};
  place(step);
  std::vector<Patch> patches;
  for (Share &share : group) {
    step.seconds += share.step.seconds;
    step.status = isFault(share.step.status) ? share.step.status : step.status;
    step.totalsAfter += share.step.totalsAfter - share.step.totalsBefore;
    if (step.role != StepRole::Other)
      step.targets.push_back(share.path);
    if (share.result)
      patches.push_back({share.path, std::move(share.result)});
  }
  step.changed = !patches.empty();
  if (capturedAs)
    capture(capturedAs);
  else if (step.changed)
    current = history.add(current, std::move(patches));
  step.after = current;
  currentTotals = step.totalsAfter;
  frames.back().lastChild = step.id;
  publish(step);
  recordChildren(step, group);
}

void Recorder::recordChildren(const Step &parent, const std::vector<Share> &group) {
  if (group.size() < 2)
    return;
  for (const Share &share : group) {
    Step child = share.step;
    child.id = history.nextStep();
    child.parent = parent.id;
    child.depth = parent.depth + 1;
    child.stage = parent.stage;
    child.role = StepRole::Other;
    child.before = parent.before;
    child.after = child.changed ? parent.after : parent.before;
    publish(child);
  }
}

void Recorder::publish(const Step &step) {
  history.put(step);
  if (!recovery) {
    send(step);
    return;
  }
  if (!recovery->steps.contains(step.id) || step.status == Status::Running)
    return;
  const Step &known = recovery->steps[step.id];
  if (known.status == Status::Ok && (known.shape != step.shape || known.after != step.after))
    finishRecovery(step.id);
}

void Recorder::handOut(const Frame &frame) {
  if (!frames.empty())
    frames.back().innerSeconds += frame.step.seconds;
  if (recovery || frame.step.seconds - frame.innerSeconds < slowSeconds)
    return;
  const Stopwatch clock;
  Checkpoint checkpoint;
  for (const StepId id : IdRange<StepId>{frame.step.id, history.nextStep()})
    checkpoint.steps.push_back(history.step(id));
  for (const StateId id : IdRange<StateId>{frame.firstState, history.nextState()})
    checkpoint.states.push_back(exportState(history.ir(id)->get()));
  send(checkpoint);
  overhead += clock.seconds();
}

bool Recorder::takeCheckpoint(StepId id) {
  if (!recovery || !recovery->checkpoints.contains(id))
    return false;
  const Checkpoint &checkpoint = recovery->checkpoints.at(id);
  std::vector<OwnedOp> states;
  for (const std::string &bytecode : checkpoint.states)
    if (!states.emplace_back(importState(bytecode, *root()->getContext())))
      return false;
  for (OwnedOp &state : states)
    history.add(std::make_shared<OwnedOp>(std::move(state)), currentTotals.ops);
  for (const Step &step : checkpoint.steps)
    history.put(step);
  Step step = checkpoint.steps.front();
  restore(step.after);
  step.shape = tracker.latest().shape;
  publish(step);
  return true;
}

bool Recorder::hasRecoveredEnough() const {
  if (!recovery || !recovery->thenStop)
    return false;
  const Steps &known = recovery->steps;
  auto ended = [&](StepId id) {
    const Status status = known.contains(id) ? known[id].status : Status::Cancelled;
    return status == Status::Ok || status == Status::Failed || status == Status::Skipped;
  };
  for (const StepId id :
       IdRange<StepId>{std::min(history.nextStep(), known.nextId()), known.nextId()})
    if (ended(id))
      return false;
  return llvm::none_of(frames, [&](const Frame &frame) { return ended(frame.step.id); });
}

void Recorder::finishRecovery(StepId firstLost) {
  if (!recovery)
    return;
  if (firstLost) {
    const StateId lastGood = recovery->steps[firstLost].before;
    history.truncate(firstLost, StateId(lastGood.index() + 1));
  }
  for (const Step &step : recovery->steps)
    history.put(step);
  const bool stops = recovery->thenStop || firstLost;
  recovery.reset();
  send(Recovered{firstLost});
  // A pass cannot be left halfway, and what it would do next is what crashed or hung before.
  if (stops)
    while (true)
      std::this_thread::sleep_for(std::chrono::hours(1));
}

} // namespace bufscope
