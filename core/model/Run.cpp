#include "core/model/Run.h"

#include <algorithm>
#include <array>
#include <limits>
#include <map>

namespace bufscope {
namespace {

constexpr std::array counters = {
    &Totals::ops,           &Totals::allocs,         &Totals::allocas,     &Totals::copies,
    &Totals::frees,         &Totals::allocatedBytes, &Totals::copiedBytes, &Totals::unsizedAllocs,
    &Totals::unsizedCopies, &Totals::llvmOps};

/// After such a step, copies and trip counts can no longer be read off the IR.
bool lowersBuffers(const Step &step) {
  return step.changed &&
         (step.totalsAfter.llvmOps > step.totalsBefore.llvmOps ||
          step.pass.starts_with("convert-linalg-to-") || step.pass == "convert-scf-to-cf");
}

/// Each time that `pass` ran, in order, without its steps on single functions.
std::vector<StepId> runsOf(std::string_view pass, const Steps &steps) {
  std::vector<StepId> result;
  for (const Step &step : steps)
    if (step.pass == pass && step.function.empty())
      result.push_back(step.id);
  return result;
}

} // namespace

std::string_view severityId(Severity severity) {
  constexpr std::array ids = {"error", "warning", "note"};
  return ids.at(static_cast<std::size_t>(severity));
}

const Diagnostic *firstError(const std::vector<Diagnostic> &diagnostics) {
  const auto found = std::ranges::find(diagnostics, Severity::Error, &Diagnostic::severity);
  return found == diagnostics.end() ? nullptr : &*found;
}

Totals &Totals::operator+=(const Totals &other) {
  for (const auto counter : counters)
    if (__builtin_add_overflow(this->*counter, other.*counter, &(this->*counter)))
      this->*counter = std::numeric_limits<std::int64_t>::max();
  return *this;
}

Totals Totals::operator-(const Totals &other) const {
  Totals result = *this;
  for (const auto counter : counters)
    result.*counter -= other.*counter;
  return result;
}

std::string_view statusId(Status status) {
  constexpr std::array ids = {"running", "ok",      "failed",   "skipped",
                              "crashed", "timeout", "cancelled"};
  return ids.at(static_cast<std::size_t>(status));
}

StepId Run::lastStep() const {
  StepId last;
  for (const Step &step : steps)
    if (!step.parent)
      last = step.id;
  return last;
}

StepId Run::faultyStep() const {
  StepId found = lastStep();
  if (!found || !isFault(steps[found].status) || steps[found].status == Status::Skipped)
    return {};
  for (const Step &step : steps)
    if (step.parent == found && isFault(step.status) && step.function.empty())
      found = step.id;
  return found;
}

const Diagnostic *Run::errorOf(StepId step) const {
  for (; step; step = steps[step].parent)
    if (const Diagnostic *error = firstError(steps[step].diagnostics))
      return error;
  return nullptr;
}

StepId Run::findingsStep() const {
  const std::vector<StepId> oneShots = stepsWith(StepRole::OneShot);
  const StepId bufferized = oneShots.empty() ? StepId(0) : oneShots.back();

  StepId found;
  // Steps are weighed in the order they ended, so a parent comes after its children.
  std::vector<const Step *> open;
  auto closeDownTo = [&](int depth) {
    for (; !open.empty() && open.back()->depth >= depth; open.pop_back()) {
      const Step &step = *open.back();
      const bool isLate = step.id > bufferized || (found && found >= bufferized);
      if (isLate && lowersBuffers(step))
        return false;
      if (step.status == Status::Ok)
        found = step.id;
    }
    return true;
  };
  for (const Step &step : steps) {
    if (!step.function.empty() || step.fidelity != steps[StepId(0)].fidelity)
      continue;
    if (!closeDownTo(step.depth))
      return found;
    open.push_back(&step);
  }
  closeDownTo(0);
  return found;
}

StepId Run::settledStep() const {
  if (status != Status::Running)
    return findingsStep();
  StepId found;
  for (const Step &step : steps)
    if (step.isMilestone && step.status == Status::Ok)
      found = step.id;
  return found;
}

std::vector<StepId> Run::stepsWith(StepRole role) const {
  std::vector<StepId> result;
  for (const Step &step : steps)
    if (step.role == role)
      result.push_back(step.id);
  return result;
}

StepName Run::nameOf(StepId step) const {
  if (!step)
    return {};
  const std::vector<StepId> all = runsOf(steps[step].pass, steps);
  const auto upToIt = std::ranges::upper_bound(all, step) - all.begin();
  return {steps[step].pass, std::max(static_cast<int>(upToIt) - 1, 0)};
}

StepId Run::stepNamed(const StepName &name) const {
  const std::vector<StepId> all = runsOf(name.pass, steps);
  return name.turn >= 0 && name.turn < std::ssize(all) ? all[name.turn] : StepId();
}

std::vector<StepId> Run::decidingSteps() const {
  std::vector<StepId> result;
  for (const Step &step : steps)
    if (step.role == StepRole::OneShot || step.role == StepRole::StreamCopies ||
        (step.role == StepRole::EmptyElimination && step.status == Status::Failed))
      result.push_back(step.id);
  return result;
}

std::vector<Transition> Run::transitions() const {
  // A parent is listed before its children, so the innermost step has the last word.
  std::map<StateId, StepId> makers;
  for (const Step &step : steps) {
    if (!step.function.empty() || step.status == Status::Skipped ||
        step.fidelity != steps[StepId(0)].fidelity)
      continue;
    if (step.changed)
      makers[step.after] = step.id;
    if (step.parent && step.before != steps[step.parent].before)
      makers.try_emplace(step.before, step.parent);
  }
  std::vector<Transition> result;
  result.reserve(makers.size());
  StateId before(0);
  for (const auto &[state, step] : makers)
    result.push_back({step, std::exchange(before, state), state});
  return result;
}

StepId Run::decidingStepFor(StepId step) const {
  const std::vector<StepId> all = decidingSteps();
  if (all.empty())
    return {};
  if (steps.contains(step))
    for (const StepId candidate : all)
      if (steps[candidate].parent == step && steps[step].role != StepRole::OneShot)
        return candidate;
  const auto after = std::ranges::upper_bound(all, step);
  return after == all.begin() ? all.front() : *(after - 1);
}

StepId Run::stepThatMade(StateId state) const {
  for (const Transition &transition : transitions())
    if (transition.after == state)
      return transition.step;
  StepId dumped;
  for (const Step &step : steps)
    if (step.changed && step.after == state && step.function.empty())
      dumped = step.id;
  if (dumped)
    return dumped;
  return state == StateId(0) && !steps.empty() ? StepId(0) : StepId();
}

Pipeline Run::pipelineUpTo(StepId step) const {
  Pipeline result;
  int last = -1;
  for (const Step &top : steps) {
    // The phases of a whole compile are steps of one stage.
    if (top.parent || top.id > step || std::exchange(last, top.stage) == top.stage)
      continue;
    if (!isFromDumps() && (top.status != Status::Skipped || top.stage == steps[step].stage))
      result.stages.push_back(pipeline.stages.at(top.stage));
  }
  return result;
}

} // namespace bufscope
