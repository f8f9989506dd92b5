#include "core/explain/Placement.h"

#include "core/explain/Words.h"

namespace bufscope {
namespace {

bool isAllocated(const Buffer &buffer) {
  return buffer.callee.empty() &&
         (buffer.storage == Storage::Heap || buffer.storage == Storage::Stack);
}

Prose placeOf(const Buffer &buffer) { return say("the body of ", buffer.parent); }

class Comparer {
public:
  Comparer(const FunctionPlan &before, const FunctionPlan &after, const Step &step, Placement &into)
      : before(before), after(after), step(step), into(into) {}

  void compare() {
    if (before.facts().signature != after.facts().signature)
      add("signature", after.facts().at, {},
          say(after.facts().at, " was ", before.facts().signature, ", and is ",
              after.facts().signature, "."));
    compareBoundaries();
    std::map<OpKey, BufferId> earlier;
    for (const BufferId id : before.facts().buffers.ids())
      if (isAllocated(before[id]))
        earlier[before[id].key] = id;
    for (const BufferId id : after.facts().buffers.ids()) {
      if (!isAllocated(after[id]))
        continue;
      auto same = earlier.extract(after[id].key);
      if (!same && after[id].storage == Storage::Stack)
        same = earlier.extract(after[id].forerunner);
      if (same)
        compareBuffer(before[same.mapped()], id);
      else
        add("added", id, say(after[id].at, " is new, and is ", describeOwner(after[id]), "."));
    }
    for (const auto &[key, id] : earlier)
      add("removed", before[id].at, before.size(id), say(before[id].at, " is gone."));
  }

private:
  void compareBoundaries() {
    std::map<OpKey, const Boundary *> earlier;
    for (const Boundary &boundary : before.facts().boundaries)
      earlier[boundary.key] = &boundary;
    for (const Boundary &now : after.facts().boundaries)
      if (const auto then = earlier.find(now.key);
          then != earlier.end() && then->second->type != now.type) {
        const bool isReturn = now.at.opName.ends_with("return");
        auto shown = [&](const std::string &type) {
          return isReturn ? type.substr(0, type.rfind(" -> ")) : type;
        };
        add(isReturn ? "return" : "call", now.at, {},
            say(now.at, " was ", shown(then->second->type), ", and is ", shown(now.type), "."));
      }
  }

  void compareBuffer(const Buffer &then, BufferId id) {
    const Buffer &now = after[id];
    if (then.storage != now.storage)
      return add("to-stack", id,
                 say(now.at, " moved from the heap to the stack. ", describeHold(now)));
    if (then.parentKey != now.parentKey)
      add("alloc-moved", id,
          say(now.at, " moved from ", placeOf(then), " to ", placeOf(now), ". ",
              describeHold(now)));
    else if (now.hold != LoopHold::None && step.pass == "buffer-loop-hoisting")
      add("alloc-stayed", id, say(now.at, " did not move. ", describeHold(now)));
    else if (step.pass == "buffer-hoisting" && then.at.op != now.at.op &&
             blockOf(before, then) != blockOf(after, now))
      add("alloc-moved", id,
          say(now.at, " moved from ", blockOf(before, then), " to ", blockOf(after, now), "."));

    auto anchors = [](const Buffer &buffer) {
      std::set<std::pair<OpKey, bool>> keys;
      for (const Free &free : buffer.frees)
        keys.emplace(free.afterKey, free.isCertain);
      return keys;
    };
    if (then.frees.empty() && !now.frees.empty())
      add("free-placed", id,
          say(now.at, " is owned by ", after.facts().at, ", and is now ", describeOwner(now), "."));
    else if (!now.frees.empty() && anchors(then) != anchors(now))
      add("free-moved", id,
          say(now.at, " was ", describeOwner(then), ", and is now ", describeOwner(now), "."));
    else if (then.isReturned != now.isReturned || then.frees.empty() != now.frees.empty() ||
             (now.isReturned && step.pass == "ownership-based-buffer-deallocation"))
      add("owner", id, say(now.at, " is ", describeOwner(now), "."));
  }

  static std::string blockOf(const FunctionPlan &plan, const Buffer &buffer) {
    std::string innermost;
    for (const BlockLiveness &block : plan.facts().blocks)
      if (block.span.contains(buffer.at.op))
        innermost = block.title;
    return innermost;
  }

  void add(const char *kind, BufferId id, Prose text) {
    add(kind, after[id].at, after.size(id), std::move(text));
  }
  void add(const char *kind, const Ref &subject, Bytes bytes, Prose text) {
    into.changes.push_back({kind, after.facts().name, subject, bytes, std::move(text)});
  }

  const FunctionPlan &before;
  const FunctionPlan &after;
  const Step &step;
  Placement &into;
};

} // namespace

Result<Placement> placementAt(const Facts &facts, StepId id, const MemoryOptions &options,
                              const std::string &function) {
  const Step &step = facts.step(id);
  const std::string &wanted = function.empty() ? step.function : function;
  // Only `buffer-hoisting` moves allocs between the blocks of one region.
  const Detail detail =
      step.pass == "buffer-hoisting" && step.changed ? Detail::Full : Detail::PeaksOnly;
  BUFSCOPE_TRY(before, planMemory(facts, step.before, options, detail));
  BUFSCOPE_TRY(after, planMemory(facts, step.after, options, detail));
  Placement placement{before->heapPeak(wanted), after->heapPeak(wanted), {}};
  std::map<std::string_view, const FunctionPlan *> earlier;
  for (const FunctionPlan &plan : before->functions())
    earlier[plan.facts().name] = &plan;
  for (const FunctionPlan &now : after->functions())
    if (const auto then = earlier.find(now.facts().name);
        then != earlier.end() && (wanted.empty() || wanted == then->first))
      Comparer(*then->second, now, step, placement).compare();
  return placement;
}

Result<std::vector<StepFigures>>
figuresAcrossSteps(const Facts &facts, const MemoryOptions &options, const std::string &function) {
  std::vector<Transition> changes = facts.run().transitions();
  changes.insert(changes.begin(), {StepId(0), StateId(0), StateId(0)});
  std::vector<StepFigures> figures;
  for (const Transition &change : changes) {
    if (facts.step(change.step).after != change.after)
      continue;
    BUFSCOPE_TRY(plan, planMemory(facts, change.after, options, Detail::PeaksOnly));
    BUFSCOPE_TRY(allocations, facts.get(AllocationsQuery{change.after}));
    Totals totals;
    for (const Allocation &allocation : allocations->items)
      if (function.empty() || allocation.function == function)
        totals += totalsOf(allocation.kind,
                           allocation.bytes ? allocation.bytes
                                            : allocation.dynamicBytes.evaluate(options.bindings));
    figures.push_back({change.step, plan->heapPeak(function),
                       totals.unsizedCopies > 0 ? Bytes() : totals.copiedBytes});
  }
  return figures;
}

} // namespace bufscope
