// Calls one function with one set of inputs, in any state of a run.
#pragma once

#include "core/execute/Child.h"
#include "core/execute/Inputs.h"
#include "core/session/Facts.h"

#include <mutex>

namespace bufscope {

/// The signatures in the listings that have been read so far. Threads may share it.
struct Described {
  std::mutex mutex;
  std::map<Shared<Listing>, Shared<std::vector<Signature>>> functions;
};

class Caller {
public:
  /// Chooses the function if `entry` is empty, and makes its inputs as it is in `state`.
  static Result<Caller> make(const Facts &facts, StateId state, const std::string &entry,
                             const InputRequest &inputs, const Limits &limits,
                             std::shared_ptr<Described> described = std::make_shared<Described>());

  /// The function as the user wrote it, or as it is in the chosen state if a pass made it.
  const Signature &source() const { return original; }
  const std::vector<std::string> &argumentNames() const { return names; }
  const std::vector<Stored> &inputs() const { return made.arrays; }

  /// A job that runs `state` on the CPU.
  Result<Job> jobFor(StateId state) const;
  /// In the executor.
  Outcome perform(const Job &job) const;
  /// In the GPU runner. With `onlyPlans`, no GPU is used and no kernel runs.
  Outcome launch(const Bundle &bundle, bool onlyPlans) const;

  Facts facts;
  Limits limits;
  std::shared_ptr<Described> described;

private:
  Caller(Facts facts, Limits limits) : facts(std::move(facts)), limits(std::move(limits)) {}
  Result<Shared<std::vector<Signature>>> functionsIn(StateId state) const;
  /// As it was before any lowering to LLVM.
  Result<Signature> signatureIn(StateId state) const;
  /// Gives dynamic ones the shapes of the results of the input's function.
  Result<Done> sizeOutParameters(Signature &signature, const InputRequest &inputs) const;
  /// A call gives the out-parameters after the results that are still returned.
  Outcome inSourceOrder(Outcome outcome, const Call &call) const;

  Signature original;
  std::vector<std::string> names;
  std::size_t firstOutParameter = 0;
  Inputs made;
};

} // namespace bufscope
