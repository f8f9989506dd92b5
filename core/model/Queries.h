// The questions that the worker answers about a run. Each names the type of its `Answer`.
#pragma once

#include "core/model/Allocation.h"
#include "core/model/Analysis.h"
#include "core/model/Conversion.h"
#include "core/model/Cut.h"
#include "core/model/Evidence.h"
#include "core/model/Listing.h"
#include "core/model/Memory.h"
#include "core/model/Pipeline.h"
#include "core/model/Rewrite.h"

#include <string>
#include <variant>
#include <vector>

namespace bufscope {

/// An attribute to be set on an op for printing: a list of strings, an `i32`, or a list of them.
struct OpAttribute {
  OpId op;
  std::string name;
  std::variant<std::vector<std::string>, int, std::vector<int>> value;
  void serialize(auto &archive) { archive(op, name, value); }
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

/// Has the worker write what `entry` needs of a state as bytecode, with its weights.
struct BytecodeQuery {
  struct Answer : Done {};
  StateId state;
  std::string entry;
  std::string path;
  /// Paths are used again, so this keeps one question from getting the answer to another.
  std::string nonce;
  void serialize(auto &archive) { archive(state, entry, path, nonce); }
};

struct AnalysisQuery {
  using Answer = Analysis;
  /// A step that runs One-Shot Analysis.
  StepId step;
  void serialize(auto &archive) { archive(step); }
};

/// Has the worker do what the causes will need of a One-Shot step, and keep it.
struct PrepareQuery {
  using Answer = Done;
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

struct MemoryQuery {
  using Answer = MemoryFacts;
  StateId state;
  /// Adds the reuse candidates and the liveness of blocks, which can be large.
  bool inFull = false;
  void serialize(auto &archive) { archive(state, inFull); }
};

struct ConversionQuery {
  using Answer = Conversion;
  /// The last step to take into account, which keeps a cached answer from going stale.
  StepId until;
  void serialize(auto &archive) { archive(until); }
};

struct CatalogQuery {
  using Answer = PassCatalog;
  void serialize(auto & /*archive*/) {}
};

using Query = std::variant<ListingQuery, AnalysisQuery, AllocationsQuery, CausesQuery, FailureQuery,
                           BiographyQuery, ContractsQuery, ChainQuery, MemoryQuery, ConversionQuery,
                           CatalogQuery, CutQuery, RewritesQuery, PrepareQuery, BytecodeQuery>;

template <class> struct AnswersTo;
template <class... Queries> struct AnswersTo<std::variant<Queries...>> {
  using Type = std::variant<Error, typename Queries::Answer...>;
};
using Answer = AnswersTo<Query>::Type;

} // namespace bufscope
