// The states of which there are only dumps, and the questions that can be answered about them.
#pragma once

#include "core/engine/dumps/Scope.h"
#include "core/engine/pipeline/History.h"
#include "core/model/Queries.h"

#include <future>

namespace bufscope {

/// One state, parsed.
struct ParsedDump {
  virtual ~ParsedDump() = default;
  virtual const State &state() const = 0;
  virtual Result<Listing> list(const ListingQuery &query) const = 0;
};
/// Gives null for a text that it cannot read.
using DumpParser = std::function<std::unique_ptr<ParsedDump>(StateId, const Scope::Text &)>;

/// Reads dumps with MLIR 22 itself. All dialects of `context` must be loaded.
DumpParser embeddedDumpParser(mlir::MLIRContext &context);

/// Any thread may use it.
class DumpedStates {
public:
  DumpedStates(History &history, DumpParser parser) : history(history), parser(std::move(parser)) {}

  StateId add(ScopePtr root);
  /// Forgets those that the history has forgotten.
  void catchUp();
  /// None if the query is about no dumped state.
  std::optional<Answer> answer(const Query &query);

private:
  struct Read {
    /// If this is null, there is only the text.
    std::unique_ptr<ParsedDump> parsed;
    Listing text;
  };

  StateId subjectOf(const Query &query) const;
  std::shared_ptr<const Read> read(StateId id);
  static Allocations allocationsIn(const Read &read);

  History &history;
  DumpParser parser;
  std::mutex mutex;
  std::map<StateId, ScopePtr> roots;
  /// The states last asked for, newest first.
  std::deque<std::pair<StateId, std::shared_future<std::shared_ptr<const Read>>>> recent;
};

} // namespace bufscope
