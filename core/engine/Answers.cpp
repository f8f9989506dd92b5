#include "core/engine/Answers.h"

#include "core/engine/Foreign.h"
#include "core/engine/causes/Biography.h"
#include "core/engine/causes/Chains.h"
#include "core/engine/causes/Contracts.h"
#include "core/engine/causes/Failures.h"
#include "core/engine/fixes/Rewrites.h"
#include "core/engine/inplace/Analyzer.h"
#include "core/engine/ir/Buffers.h"
#include "core/engine/ir/Census.h"
#include "core/engine/ir/Printer.h"
#include "core/engine/ir/Program.h"
#include "core/engine/load/Registry.h"
#include "core/engine/memory/Extents.h"
#include "core/engine/memory/Lifetimes.h"
#include "core/engine/reduce/Cuts.h"

namespace bufscope {

Answer Answers::answer(const Query &query) {
  if (std::optional<Answer> dumped = dumps ? dumps->answer(query) : std::nullopt)
    return std::move(*dumped);
  return std::visit(
      [this](const auto &typed) -> Answer {
        auto result = this->find(typed);
        if (!result)
          return result.error();
        return std::move(*result);
      },
      query);
}

Result<std::shared_ptr<const Analysis>> Answers::analysis(StepId id) {
  auto compute = [this, id]() -> Result<std::shared_ptr<const Analysis>> {
    const Step step = history.step(id);
    if (step.role == StepRole::Other)
      return Error{"step " + std::to_string(id.toInt()) + " does not run One-Shot Analysis"};
    BUFSCOPE_TRY(before, history.state(step.before));
    BUFSCOPE_TRY(made, outside ? outside->analyze(*before, step) : analyze(*before, step));
    return std::make_shared<const Analysis>(std::move(made));
  };
  std::unique_lock lock(mutex);
  const auto outcome =
      analyses.try_emplace(id, std::async(std::launch::deferred, compute)).first->second;
  lock.unlock();
  return outcome.get();
}

void Answers::forgetFrom(StepId step) {
  const std::scoped_lock lock(mutex);
  analyses.erase(analyses.lower_bound(step), analyses.end());
  groundworks.clear();
}

Result<Listing> Answers::find(const ListingQuery &query) const {
  BUFSCOPE_TRY(state, history.state(query.state));
  if (!outside)
    return printListing(*state, query);
  BUFSCOPE_TRY(raw, outside->print(query));
  return makeListing(*state, raw);
}

Result<BytecodeQuery::Answer> Answers::find(const BytecodeQuery &query) const {
  BUFSCOPE_TRY(state, history.state(query.state));
  BUFSCOPE_TRY(written, writeProgram(*state, query.entry, query.path));
  return BytecodeQuery::Answer();
}

Result<Analysis> Answers::find(const AnalysisQuery &query) {
  BUFSCOPE_TRY(found, analysis(query.step));
  return *found;
}

Result<Done> Answers::find(const PrepareQuery &query) {
  BUFSCOPE_TRY(found, analysis(query.step));
  Inquiry scope = inquiry();
  groundwork(scope, query.step);
  BUFSCOPE_TRY(after, history.state(history.step(query.step).after));
  return Done{};
}

Result<Allocations> Answers::find(const AllocationsQuery &query) const {
  BUFSCOPE_TRY(state, history.state(query.state));
  Allocations allocations = listAllocations(*state);
  const Extents extents(*state);
  for (Allocation &item : allocations.items)
    if (const auto copy = item.bytes ? std::nullopt : asBufferOp((*state)[item.at.op]);
        copy && copy->source && isBuffer(copy->source))
      item.dynamicBytes = extents.bytesOf(copy->source, /*isAllocation=*/false);
  return allocations;
}

Inquiry Answers::inquiry() { return {history, std::bind_front(&Answers::analysis, this)}; }

std::shared_ptr<const Groundwork> Answers::groundwork(Inquiry &scope, StepId step) {
  const StepId settled = settlingStep(scope.run(), step);
  if (!settled)
    return std::make_shared<const Groundwork>(layGroundwork(scope, step));
  auto lay = [this, settled] {
    Inquiry own = inquiry();
    return std::make_shared<const Groundwork>(layGroundwork(own, settled));
  };
  std::unique_lock lock(mutex);
  const auto laid =
      groundworks.try_emplace(settled, std::async(std::launch::deferred, lay)).first->second;
  lock.unlock();
  return laid.get();
}

Result<Causes> Answers::find(const CausesQuery &query) {
  Inquiry scope = inquiry();
  if (!scope.run().steps.contains(query.step))
    return unavailableState();
  return findCauses(scope, query.step, *groundwork(scope, query.step));
}

Result<Failure> Answers::find(const FailureQuery &query) {
  Inquiry scope = inquiry();
  return traceFailure(scope, query.step);
}

Result<Biography> Answers::find(const BiographyQuery &query) {
  Inquiry scope = inquiry();
  return followValue(scope, query.state, query.value);
}

Result<Contracts> Answers::find(const ContractsQuery &query) {
  Inquiry scope = inquiry();
  return readContracts(scope, query.step);
}

Result<AliasChain> Answers::find(const ChainQuery &query) const {
  BUFSCOPE_TRY(state, history.state(query.state));
  return longestChain(*state);
}

Result<MemoryFacts> Answers::find(const MemoryQuery &query) const {
  BUFSCOPE_TRY(state, history.state(query.state));
  MemoryFacts facts = readMemory(*state, history.steps(), query.inFull);
  foreign::addMemory(*state, query.inFull, facts);
  return facts;
}

Result<Conversion> Answers::find(const ConversionQuery & /*query*/) {
  Inquiry scope = inquiry();
  return outside ? outside->convert(scope) : noConversion();
}

Result<Remainder> Answers::find(const CutQuery &query) const {
  BUFSCOPE_TRY(input, history.state(StateId(0)));
  SourceTable names = input->source();
  BUFSCOPE_TRY(rest, applyCuts(history.ir(StateId(0))->get(), query, names));
  BUFSCOPE_TRY(listing, outside ? outside->list(rest, names)
                                : printListing(State({}, rest, names), {.withWeights = true}));
  return Remainder{std::move(listing)};
}

Result<Rewrites> Answers::find(const RewritesQuery &query) {
  Inquiry scope = inquiry();
  return proposeRewrites(scope, query, [&] { return find(CausesQuery{query.step}); });
}

Result<PassCatalog> Answers::find(const CatalogQuery & /*query*/) { return readCatalog(); }

} // namespace bufscope
