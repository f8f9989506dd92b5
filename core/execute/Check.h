// Compares a run with one that keeps tensor semantics, and finds the pass that made them differ.
#pragma once

#include "core/execute/Caller.h"
#include "core/explain/Prose.h"

#include <set>

namespace bufscope {

struct Disagreement {
  Prose text;
  /// The op whose value is wrong, if it is not an output.
  Ref at;
  std::optional<Difference> difference;
};

struct Culprit {
  /// None if the cause is not in a step, or is unknown.
  StepId step;
  Prose text;
};

/// How it counts that an intermediate value differs while outputs that are telling agree. A rewrite
/// can give an op other operands, and rightly so.
enum class Doubt : bool { Acquits, Convicts };

/// Told what is being done, from the thread that does it.
using Progress = std::function<void(const std::string &)>;

class Reference {
public:
  /// Runs the input with a buffer of its own for every write.
  static Result<Reference> run(const Caller &caller, Tolerance tolerance);

  const Outcome &outcome() const { return expected; }
  /// Runs it again, and returns whether it agrees with itself. Printed words that change between
  /// the two runs, such as times, are no longer compared.
  bool repeat();
  bool printsVary() const;
  /// Whether a wrong program would be likely to give other outputs.
  bool isTelling() const;
  /// Makes `call` compare its intermediate values with the reference's.
  void attach(Call &call) const;
  /// Those values, for a bundle.
  Result<std::string> valueBytes() const;
  /// In the order computed: an intermediate value, and then the first wrong output.
  std::vector<Disagreement> compare(const Outcome &got, const Listing &listing,
                                    Doubt doubt = Doubt::Acquits) const;
  /// `state` gave wrong results. `isKnownWrong` says that it did so as the steps would run it here.
  Culprit bisect(StateId state, bool isKnownWrong, const Progress &progress) const;

private:
  enum class Verdict : std::uint8_t { Right, Wrong, Unknown };
  Reference(const Caller &caller, Tolerance tolerance) : caller(&caller), tolerance(tolerance) {}
  Verdict judge(const Transition &transition, Finish finish, const Progress &progress) const;
  std::optional<Disagreement> compareOutputs(const Outcome &got) const;

  bool isLeftInArgument(const Array &wanted, const Outcome &got) const;

  const Caller *caller;
  Tolerance tolerance;
  MemoryFile values;
  Mapping inputs;
  /// The arguments whose content after the call is left open.
  std::set<int> lent;
  Outcome expected;
  std::string printedAgain;
};

} // namespace bufscope
