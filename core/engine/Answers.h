// Answers the session's queries from what has been recorded. Any thread may ask.
#pragma once

#include "core/engine/causes/Causes.h"
#include "core/engine/dumps/DumpedStates.h"
#include "core/engine/ir/Printer.h"
#include "core/model/Queries.h"

#include <future>
#include <map>

namespace bufscope {

inline Error noConversion() {
  return {"only IREE converts flow to stream; choose one of its presets"};
}

/// What only the other compiler can tell, where one runs the passes.
class Outside {
public:
  virtual ~Outside() = default;
  virtual Result<RawText> print(const ListingQuery &query) = 0;
  /// For IR that is not among the recorded states.
  virtual Result<Listing> list(const SharedOp &root, const SourceTable &names) = 0;
  virtual Result<Analysis> analyze(const State &before, const Step &step) = 0;
  virtual Result<Conversion> convert(Inquiry & /*inquiry*/) { return noConversion(); }
};

class Answers {
public:
  explicit Answers(const History &history, Outside *outside = nullptr,
                   DumpedStates *dumps = nullptr)
      : history(history), outside(outside), dumps(dumps) {}

  Answer answer(const Query &query);
  /// Runs the analysis of a One-Shot step once, however often and by whomever it is asked for.
  Result<std::shared_ptr<const Analysis>> analysis(StepId step);
  void forgetFrom(StepId step);

private:
  Inquiry inquiry();
  /// Laid once for all the steps that share it.
  std::shared_ptr<const Groundwork> groundwork(Inquiry &scope, StepId step);
  Result<Listing> find(const ListingQuery &query) const;
  Result<BytecodeQuery::Answer> find(const BytecodeQuery &query) const;
  Result<Analysis> find(const AnalysisQuery &query);
  Result<Done> find(const PrepareQuery &query);
  Result<Allocations> find(const AllocationsQuery &query) const;
  Result<Causes> find(const CausesQuery &query);
  Result<Failure> find(const FailureQuery &query);
  Result<Biography> find(const BiographyQuery &query);
  Result<Contracts> find(const ContractsQuery &query);
  Result<AliasChain> find(const ChainQuery &query) const;
  Result<MemoryFacts> find(const MemoryQuery &query) const;
  Result<Conversion> find(const ConversionQuery &query);
  Result<Remainder> find(const CutQuery &query) const;
  Result<Rewrites> find(const RewritesQuery &query);
  static Result<PassCatalog> find(const CatalogQuery &query);

  const History &history;
  Outside *outside;
  DumpedStates *dumps;
  std::mutex mutex;
  std::map<StepId, std::shared_future<Result<std::shared_ptr<const Analysis>>>> analyses;
  std::map<StepId, std::shared_future<std::shared_ptr<const Groundwork>>> groundworks;
};

} // namespace bufscope
