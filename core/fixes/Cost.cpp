#include "core/fixes/Cost.h"

#include "core/explain/MemorySentences.h"

#include <cmath>

namespace bufscope {
namespace {

/// Stand-ins for what is known only at run time.
constexpr std::int64_t guessedExtent = 64;
constexpr std::int64_t guessedBytes = 4096;

void raise(Bytes &most, Bytes other) { most = most && other ? std::max(most, other) : Bytes(); }

double guessedSize(const Allocation &item) {
  if (item.bytes || !item.leastBytes)
    return static_cast<double>(item.bytes.value_or(guessedBytes));
  return static_cast<double>(*item.leastBytes) * std::pow(guessedExtent, item.dynamicExtents);
}

void addArguments(const FunctionPlan &plan, const FunctionPlan &guessed,
                  const WrittenFunctions &written, Cost &cost) {
  const FunctionMemory &function = plan.facts();
  const auto names = written.find(function.name);
  Bytes added = 0;
  for (const BufferId id : function.buffers.ids()) {
    const Buffer &buffer = plan[id];
    if (buffer.storage != Storage::Argument || names == written.end() || buffer.argumentIndex < 0)
      continue;
    if (std::cmp_greater_equal(buffer.argumentIndex, names->second.arguments.size())) {
      added = added && plan.size(id) ? Bytes(*added + *plan.size(id)) : Bytes();
      cost.memory += static_cast<double>(guessed.size(id).value_or(guessedBytes));
      // The caller has to allocate it.
      ++cost.allocsPerCall;
    } else if (std::ranges::any_of(buffer.accesses, &Access::writes)) {
      cost.writtenArguments.insert(names->second.arguments[buffer.argumentIndex] + " of @" +
                                   function.name);
    }
  }
  raise(cost.outParameterBytes, added);
}

} // namespace

Result<Cost> measureCost(const Facts &facts, const WrittenFunctions &written,
                         const std::string &function) {
  const Run &run = facts.run();
  if (run.status != Status::Ok)
    return Error{"the pipeline did not finish"};
  const StateId state = facts.step(run.findingsStep()).after;
  BUFSCOPE_TRY(allocations, facts.get(AllocationsQuery{state}));
  BUFSCOPE_TRY(plan, planMemory(facts, state, {}, Detail::PeaksOnly));
  MemoryOptions guesses;
  for (const std::string &symbol : plan->symbols())
    guesses.bindings[symbol] = guessedExtent;
  BUFSCOPE_TRY(guessed, guesses.bindings.empty()
                            ? Result(plan)
                            : planMemory(facts, state, guesses, Detail::PeaksOnly));

  Cost cost{.peakBytes = plan->heapPeak(function), .stackBytes = 0, .outParameterBytes = 0};
  Cost others;
  auto costOf = [&](const std::string &name) -> Cost & {
    return function.empty() || name == function ? cost : others;
  };
  for (const Allocation &item : allocations->items) {
    Cost &into = costOf(item.function);
    into.totals += totalsOf(item.kind, item.bytes);
    const double trips = static_cast<double>(item.trips.known) *
                         static_cast<double>(item.trips.open ? guessedExtent : 1);
    if (movesBytes(item.kind))
      into.copiedPerCall += trips * guessedSize(item);
    if (item.kind != AllocationKind::Copy)
      into.allocsPerCall += trips;
  }
  const Hazards hazards(*plan, run);
  for (std::size_t index = 0; index < plan->functions().size(); ++index) {
    const FunctionPlan &one = plan->functions()[index];
    const FunctionPlan &sized = guessed->functions()[index];
    const std::string &name = one.facts().name;
    Cost &into = costOf(name);
    if (const auto known = written.find(name); known != written.end()) {
      into.functions.insert(name);
      if (!known->second.isPrivate)
        cost.signatures[name] = one.facts().signature;
    }
    raise(into.stackBytes, one.peak(Storage::Stack));
    into.memory += static_cast<double>(sized.knownPeak(Storage::Heap)) +
                   static_cast<double>(sized.knownPeak(Storage::Stack));
    addArguments(one, sized, written, into);
    for (const Hazard &hazard : hazards.newsIn(one))
      if (hazard.isFault)
        into.faults.insert(hazard.account.cause);
  }
  cost.bytesElsewhere = others.copiedPerCall + others.memory;
  cost.faultsElsewhere = std::move(others.faults);
  return cost;
}

Worth worthOf(const std::optional<Cost> &before, const Cost &after) {
  if (!before)
    return Worth::Gain;
  // A private function that nothing calls can be erased, and then costs nothing.
  if (!std::ranges::includes(before->faults, after.faults) ||
      !std::ranges::includes(after.functions, before->functions))
    return Worth::None;
  if (after.bytesElsewhere > before->bytesElsewhere ||
      !std::ranges::includes(before->faultsElsewhere, after.faultsElsewhere))
    return Worth::None;
  const bool costsMore =
      after.copiedPerCall > before->copiedPerCall || after.memory > before->memory;
  if (after.rank() < before->rank())
    return costsMore && after.faults == before->faults ? Worth::TradeOff : Worth::Gain;
  return after.copiedPerCall < before->copiedPerCall ? Worth::TradeOff : Worth::None;
}

} // namespace bufscope
