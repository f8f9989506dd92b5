// What is wrong with the lives of buffers; declared in `MemorySentences.h`.
#include "core/explain/ConflictSentences.h"
#include "core/explain/MemorySentences.h"
#include "core/explain/Words.h"

namespace bufscope {
namespace {

constexpr std::string_view deallocationPass = "ownership-based-buffer-deallocation";

class HazardFinder {
public:
  HazardFinder(const FunctionPlan &plan, const Run &run, StepId deallocation)
      : plan(plan), run(run), deallocation(deallocation) {
    for (const Buffer &buffer : plan.facts().buffers)
      if (buffer.storage == Storage::Heap && buffer.callee.empty())
        allocTimes.push_back(buffer.at.op);
  }

  std::vector<Hazard> find(const MemoryOptions &options) && {
    for (const BufferId id : plan.facts().buffers.ids()) {
      if (!plan[id].callee.empty())
        continue;
      checkFrees(id);
      checkLateFree(id);
      checkLoop(id);
    }
    checkStack(options.stackLimit);
    return std::move(hazards);
  }

private:
  Prose named(BufferId id) const {
    return plan[id].tenants.empty() ? say(plan[id].at)
                                    : say(plan[id].at, ", the buffer of ", plan[id].tenants, ",");
  }

  Hazard &add(BufferId id, bool isFault, const char *cause, const std::string &title, Prose text,
              const Ref &place = {}) {
    const Buffer &buffer = plan[id];
    return hazards.emplace_back(
        Hazard{isFault,
               title,
               {.cause = cause, .text = std::move(text), .subject = buffer.at},
               plan.footprint(id),
               buffer.key ? buffer.key.madeBy : StepId(0),
               place.pos ? place.pos : buffer.at.pos});
  }

  void checkFrees(BufferId id) {
    const Buffer &buffer = plan[id];
    if (buffer.isLeaked()) {
      Prose text = say(named(id), " is never freed, and not returned.");
      const bool ranTooEarly = deallocation && deallocation < buffer.key.madeBy;
      if (ranTooEarly)
        text << " " << passLink(deallocation, run) << " ran before "
             << passLink(buffer.key.madeBy, run)
             << " made the buffer, so it saw nothing to free. Deallocate after bufferizing.";
      else if (!deallocation)
        text << " No pass has placed frees; buffer-deallocation-pipeline does.";
      add(id, true, "never-freed", "leak of " + bufferSizeText(plan, id), text).account.blamed =
          ranTooEarly ? deallocation : StepId();
    }
    if (buffer.secondFree)
      add(id, true, "freed-twice", "double free",
          say(named(id), " has already been freed when ", buffer.secondFree, " frees it again."),
          buffer.secondFree);
    if (buffer.useAfterFree)
      add(id, true, "used-after-free", "use after free",
          say(named(id), " is freed by ", buffer.useAfterFree->free, " before ",
              buffer.useAfterFree->use, " uses it."),
          buffer.useAfterFree->use);
  }

  /// A late free costs nothing unless something else is allocated meanwhile.
  void checkLateFree(BufferId id) {
    const Buffer &buffer = plan[id];
    const Interval waste = plan.waste(id);
    if (buffer.storage != Storage::Heap || buffer.frees.empty() || !waste)
      return;
    const auto later =
        std::ranges::upper_bound(allocTimes, waste.last) -
        std::ranges::upper_bound(allocTimes, std::max(buffer.needed.last, buffer.at.op));
    if (later <= 0)
      return;
    const Pool *pool = plan.poolOf(id);
    add(id, false, "freed-late", "late free of " + bufferSizeText(plan, id),
        say(named(id),
            buffer.lastUse ? say(" is dead after ", buffer.lastUse) : say(" is never used"),
            ", but is ", describeOwner(buffer), ". ", counted(later, "buffer is", "buffers are"),
            " allocated in between",
            pool && waste.contains(pool->curve.peakAt) ? ", and it adds to the peak." : "."));
  }

  void checkLoop(BufferId id) {
    const Buffer &buffer = plan[id];
    if (buffer.storage == Storage::Stack && buffer.instances != SizeExpr::number(1))
      add(id, true, "stack-growth", "stack growth of " + bufferSizeText(plan, id),
          say(named(id), " is an alloca in a loop, and the stack is not released between trips",
              plan.footprint(id) ? ", so it takes " + sizeText(plan.footprint(id)) + ". "
                                 : std::string(". "),
              describeHold(buffer)));
    else if (buffer.storage == Storage::Heap && buffer.hold != LoopHold::None &&
             plan.trips(id) != 1)
      add(id, false, "allocated-in-loop", "alloc of " + bufferSizeText(plan, id) + " in a loop",
          say(named(id), " is allocated anew on every trip",
              buffer.losesEarlierTrips ? ", and nothing in the loop frees it, so they pile up. "
                                       : ". ",
              describeHold(buffer)));
  }

  void checkStack(std::int64_t limit) {
    const auto pool = std::ranges::find_if(plan.pools(), [&](const Pool &p) {
      return p.storage == Storage::Stack && p.curve.peak > limit;
    });
    if (pool == plan.pools().end())
      return;
    const BufferId largest = plan.aliveAt(*pool, pool->curve.peakAt).front();
    add(largest, true, "stack-limit", "stack use of " + sizeText(pool->curve.peak),
        say(plan.facts().at, " needs ", sizeText(pool->curve.peak), " of stack, past the limit of ",
            sizeText(limit), ". The largest part is ", plan[largest].at, ", with ",
            sizeText(plan.footprint(largest)), "."))
        .bytes = pool->curve.peak;
  }

  const FunctionPlan &plan;
  const Run &run;
  StepId deallocation;
  std::vector<OpId> allocTimes;
  std::vector<Hazard> hazards;
};

} // namespace

Hazards::Hazards(const MemoryPlan &plan, const Run &run) : options(plan.options()), run(run) {
  for (const Step &step : run.steps)
    if (step.pass == deallocationPass && step.function.empty() && step.status == Status::Ok &&
        step.after <= plan.state())
      deallocation = step.id;
}

std::vector<Hazard> Hazards::in(const FunctionPlan &function) const {
  return HazardFinder(function, run, deallocation).find(options);
}

std::vector<Hazard> Hazards::newsIn(const FunctionPlan &function) const {
  std::vector<Hazard> hazards = in(function);
  if (!deallocation && std::ranges::all_of(function.facts().buffers, [](const Buffer &buffer) {
        return buffer.frees.empty();
      }))
    std::erase_if(hazards,
                  [](const Hazard &hazard) { return hazard.account.cause == "never-freed"; });
  return hazards;
}

} // namespace bufscope
