// The steps and states recorded so far. The pipeline's thread adds to it while others read.
#pragma once

#include "core/engine/ir/State.h"
#include "core/model/Run.h"

#include <deque>
#include <future>
#include <mutex>
#include <variant>

namespace bufscope {

/// An op as a nested pass left it, and where it belongs.
struct Patch {
  OpPath path;
  SharedOp op;
};

class History {
public:
  using View = std::function<SharedOp(const SharedOp &)>;

  /// A `view` turns the recorded IR into the one that questions are asked of.
  History(mlir::MLIRContext &context, const SourceTable &source, std::int64_t opBudget,
          View view = {})
      : context(context), source(source), opBudget(opBudget), view(std::move(view)) {}

  StateId add(SharedOp root, std::int64_t opCount);
  /// The state that `base` becomes when the patches are put in.
  StateId add(StateId base, std::vector<Patch> patches);
  /// An id for a state that is kept elsewhere.
  StateId reserve() { return add(nullptr, 0); }
  StateId nextState() const;
  bool isPatched(StateId id) const;
  /// Null if the state is not recorded.
  SharedOp ir(StateId id) const;
  Result<std::shared_ptr<const State>> state(StateId id) const;

  /// Adds the step with the next id, or replaces an earlier one.
  void put(const Step &step);
  StepId nextStep() const;
  Step step(StepId id) const;
  Steps steps() const;

  /// Forgets the steps and states from these on.
  void truncate(StepId firstStep, StateId firstState);

private:
  struct Whole {
    SharedOp root;
    std::int64_t opCount;
  };
  struct Patched {
    StateId base;
    std::vector<Patch> patches;
  };
  using Packed = std::shared_ptr<const std::string>;
  using Stored = std::variant<Whole, Patched, Packed>;

  void keepWithinBudget();

  mlir::MLIRContext &context;
  const SourceTable &source;
  const std::int64_t opBudget;
  View view;

  mutable std::mutex mutex;
  Table<StateId, Stored> states;
  Steps recorded;
  /// The states last asked for, newest first.
  mutable std::deque<std::pair<StateId, std::shared_future<std::shared_ptr<const State>>>> recent;
};

} // namespace bufscope
