// The questions that the worker answers about a run. Each names the type of its `Answer`.
#pragma once

#include "core/model/Allocation.h"
#include "core/model/Analysis.h"
#include "core/model/Evidence.h"
#include "core/model/Listing.h"
#include "core/model/Pipeline.h"

#include <string>
#include <variant>
#include <vector>

namespace bufscope {

/// An attribute that holds a list of strings, to be set on an op for printing.
struct OpAttribute {
  OpId op;
  std::string name;
  std::vector<std::string> strings;
  void serialize(auto &archive) { archive(op, name, strings); }
};

struct ListingQuery {
  using Answer = Listing;
  StateId state;
  /// Without weights, large constants are elided, and the text is for reading only.
  bool withWeights = false;
  /// Prints the original locations.
  bool withLocations = false;
  std::vector<OpAttribute> attributes;
  void serialize(auto &archive) { archive(state, withWeights, withLocations, attributes); }
};

struct AnalysisQuery {
  using Answer = Analysis;
  /// A step that runs One-Shot Analysis.
  StepId step;
  void serialize(auto &archive) { archive(step); }
};

struct AllocationsQuery {
  using Answer = Allocations;
  StateId state;
  void serialize(auto &archive) { archive(state); }
};

struct CausesQuery {
  using Answer = Causes;
  /// The causes are for the IR after this step.
  StepId step;
  void serialize(auto &archive) { archive(step); }
};

struct FailureQuery {
  using Answer = Failure;
  StepId step;
  void serialize(auto &archive) { archive(step); }
};

struct BiographyQuery {
  using Answer = Biography;
  StateId state;
  ValueId value;
  /// The last step to follow it through, which keeps a cached answer from going stale.
  StepId until;
  void serialize(auto &archive) { archive(state, value, until); }
};

struct ContractsQuery {
  using Answer = Contracts;
  StepId step;
  void serialize(auto &archive) { archive(step); }
};

/// Takes linear time and runs no analysis, so it can be asked while a slow one runs.
struct ChainQuery {
  using Answer = AliasChain;
  StateId state;
  void serialize(auto &archive) { archive(state); }
};

struct CatalogQuery {
  using Answer = PassCatalog;
  void serialize(auto & /*archive*/) {}
};

using Query = std::variant<ListingQuery, AnalysisQuery, AllocationsQuery, CausesQuery, FailureQuery,
                           BiographyQuery, ContractsQuery, ChainQuery, CatalogQuery>;

template <class> struct AnswersTo;
template <class... Queries> struct AnswersTo<std::variant<Queries...>> {
  using Type = std::variant<Error, typename Queries::Answer...>;
};
using Answer = AnswersTo<Query>::Type;

} // namespace bufscope
