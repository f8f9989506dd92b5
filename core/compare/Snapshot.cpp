#include "core/compare/Snapshot.h"

#include "core/explain/Messages.h"
#include "core/explain/Words.h"
#include "core/session/Large.h"

#include <QRegularExpression>

namespace bufscope {
namespace {

Heap heapOf(const FunctionPlan &plan, std::string name) {
  const Interval span = plan.facts().span;
  Heap heap{std::move(name), plan.peak(Storage::Heap), span.last.toInt() - span.first.toInt() + 1};
  for (int time = 0; time < heap.length; ++time) {
    std::int64_t bytes = 0;
    for (const Pool &pool : plan.pools())
      if (pool.storage == Storage::Heap)
        bytes = plus(bytes, pool.curve.at(OpId(span.first.index() + time)));
    if (bytes != (heap.levels.empty() ? 0 : heap.levels.back().second))
      heap.levels.emplace_back(time, bytes);
  }
  heap.plan = &plan;
  return heap;
}

void addHeaps(Survey &into) {
  std::map<std::string_view, int> seen;
  for (const FunctionPlan &plan : into.plan->functions())
    if (const std::string &name = plan.facts().name; into.function.empty() || into.function == name)
      into.heaps.push_back(
          heapOf(plan, ++seen[name] == 1 ? name : name + "#" + std::to_string(seen[name])));
}

Result<StepId> chosenStep(const Facts &facts, const SurveyScope &scope) {
  const std::string lacks = "the run of " + facts.source().name().toStdString() + " has no step ";
  if (scope.step && !facts.run().steps.contains(scope.step))
    return Error{lacks + std::to_string(scope.step.toInt())};
  if (scope.step || scope.stepName.pass.empty() || facts.run().status != Status::Ok)
    return scope.step;
  const StepId step = facts.run().stepNamed(scope.stepName);
  if (!step)
    return Error{lacks + "like the baseline's, " + scope.stepName.pass +
                 "; choose one with --step"};
  return step;
}

/// For what cannot be traced to an op. IREE numbers its dispatches, so an edit renames later ones.
Origin originIn(const std::string &function) {
  static const QRegularExpression number(R"((?<=_dispatch_)\d+)");
  return {.function = QString::fromStdString(function).remove(number).toStdString()};
}

void addEntries(const Facts &facts, Survey &into) {
  std::map<std::pair<std::string_view, OpId>, const Heap *> byEnd;
  for (const Heap &heap : into.heaps)
    byEnd[{heap.plan->facts().name, heap.plan->facts().span.last}] = &heap;
  for (std::size_t index = 0; index < into.report->findings.size(); ++index) {
    const Finding &finding = into.report->findings[index];
    const Allocation *allocation = finding.allocation;
    if (!allocation)
      continue;
    const OpId op = into.origins->of(finding, facts);
    const Origin origin = op ? (*into.origins)[op] : originIn(finding.function);
    const Ref &subject = finding.account.subject ? finding.account.subject : allocation->at;
    const std::string &named = subject.sourceName.empty() ? subject.label : subject.sourceName;
    const auto around = byEnd.lower_bound({finding.function, allocation->at.op});
    const Heap *heap =
        around != byEnd.end() && around->second->plan->facts().span.contains(allocation->at.op)
            ? around->second
            : nullptr;
    into.entries.push_back(
        {.kind = allocation->kind,
         .function = heap ? heap->function : finding.function,
         .origin = origin,
         .pos = finding.pos,
         .value = origin.name.empty() ? named : origin.name,
         .type = allocation->type,
         .bytes = allocation->bytes,
         .trips = allocation->trips,
         .cause = finding.account.cause,
         .isConflict = finding.account.decision && finding.account.decision->read,
         .pass = facts.step(finding.culprit()).pass,
         .text = finding.account.text.plain(),
         .time = heap ? allocation->at.op.toInt() - heap->plan->facts().span.first.toInt() : 0,
         .finding = index,
         .op = op});
  }
}

/// A dynamic alloc has the size that the bindings give it, and so has a copy to or from all of it.
Result<Done> bindSizes(const Facts &facts, Survey &into) {
  BUFSCOPE_TRY(listing, facts.get(ListingQuery{.state = into.plan->state()}));
  std::map<ValueId, std::int64_t> sizes;
  for (const FunctionPlan &plan : into.plan->functions())
    for (const BufferId id : plan.facts().buffers.ids())
      if (const Bytes size = plan.size(id); size && plan[id].at.value && plan[id].callee.empty())
        sizes[plan[id].at.value] = *size;
  Totals totals;
  for (Entry &entry : into.entries) {
    const OpInfo &op = listing->ops[into.report->findings[entry.finding].allocation->at.op];
    // IREE's copies move a range of a resource, which is no guide to their size.
    for (const ValueId value : movesBytes(entry.kind) ? op.operands : op.results)
      if (!entry.bytes && sizes.contains(value) &&
          !(movesBytes(entry.kind) && op.name.starts_with("stream.")))
        entry.bytes = sizes[value];
    totals += totalsOf(entry.kind, entry.bytes);
  }
  into.totals = totals;
  return Done{};
}

Result<std::vector<Milestone>> trailOf(const Facts &facts) {
  std::vector<const Step *> ended;
  std::vector<const Step *> open;
  auto closeDownTo = [&](int depth) {
    for (; !open.empty() && open.back()->depth >= depth; open.pop_back())
      ended.push_back(open.back());
  };
  for (const Step &step : facts.run().steps)
    if (step.function.empty() && step.fidelity == facts.step(StepId(0)).fidelity) {
      closeDownTo(step.depth);
      open.push_back(&step);
    }
  closeDownTo(0);

  std::vector<Milestone> trail;
  std::map<StateId, std::string> digests;
  for (const Step *step : ended) {
    if (!digests.contains(step->after)) {
      BUFSCOPE_TRY(listing, facts.get(ListingQuery{.state = step->after}));
      digests[step->after] = digestOf(*listing);
    }
    trail.push_back({step->id, step->pass, step->options, step->status,
                     isFault(step->status) ? step->totalsBefore : step->totalsAfter,
                     digests[step->after]});
  }
  return trail;
}

} // namespace

std::string Snapshot::title(Name name) const {
  if (name == Name::Short)
    return (preset.empty() ? "" : preset + " on ") + file.substr(file.rfind('/') + 1);
  return file + (preset.empty() ? "" : ", preset " + preset) + (tool.empty() ? "" : ", " + tool);
}

Result<SurveyScope> scopeFor(const Snapshot &baseline, SurveyScope given) {
  if (!given.function.empty() && given.function != baseline.function)
    return Error{"the baseline is of " +
                 (baseline.function.empty() ? "all functions" : "@" + baseline.function) +
                 ", not of @" + given.function + " alone"};
  given.function = baseline.function;
  given.stepName = baseline.chosenStep;
  // Those that the user gave win, since a value may have been renamed.
  given.memory.bindings.insert(baseline.bindings.begin(), baseline.bindings.end());
  return given;
}

Result<Shared<Survey>> survey(const Facts &facts, const SurveyScope &scope, Trail trail) {
  const Run &run = facts.run();
  if (const Diagnostic *error = firstError(run.refusal)) {
    const std::string advice = adviceFor(*error, facts.source());
    return Error{placeText(facts.source(), error->pos) + ": " + error->message +
                 (advice.empty() ? "" : "; " + advice)};
  }
  BUFSCOPE_TRY(step, chosenStep(facts, scope));
  BUFSCOPE_TRY(report, makeReport(facts, step, scope.function, scope.memory));
  BUFSCOPE_TRY(plan,
               planMemory(facts, run.steps[report->step].after, scope.memory, Detail::PeaksOnly));
  BUFSCOPE_TRY(input, facts.get(ListingQuery{.state = StateId(0)}));
  auto made = makeLarge<Survey>(Snapshot{.file = facts.source().name().toStdString(),
                                         .pipeline = run.pipeline.text(),
                                         .preset = run.preset,
                                         .tool = run.tool.version,
                                         .status = run.status,
                                         .function = scope.function,
                                         .bindings = scope.memory.bindings,
                                         .chosenStep = run.nameOf(step),
                                         .step = stepText(run.steps[report->step]),
                                         .totals = report->totals,
                                         .peak = plan->heapPeak(scope.function)},
                                report, plan, std::make_shared<const Origins>(input));
  if (const StepId faulty = run.faultyStep()) {
    const Diagnostic *error = run.errorOf(faulty);
    made->fault = faultText(run.steps[faulty], error ? error->message : "");
  }
  addHeaps(*made);
  addEntries(facts, *made);
  BUFSCOPE_TRY(bound, scope.memory.bindings.empty() ? Done{} : bindSizes(facts, *made));
  if (trail == Trail::Yes) {
    BUFSCOPE_TRY(milestones, trailOf(facts));
    made->trail = std::move(milestones);
  }
  return Shared<Survey>(std::move(made));
}

} // namespace bufscope
