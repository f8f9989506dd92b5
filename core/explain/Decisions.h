// One-Shot's decisions together with the IR that they are about, and what follows from them.
#pragma once

#include "core/explain/Prose.h"
#include "core/session/Facts.h"

#include <map>

namespace bufscope {

/// The alias sets and equivalence classes at some moment of the analysis.
struct AliasState {
  /// For each value, the first value of its set or class.
  Table<ValueId, ValueId> aliasLeader;
  Table<ValueId, ValueId> equivalenceLeader;

  std::vector<ValueId> aliasesOf(ValueId value) const;
  std::vector<ValueId> equivalentsOf(ValueId value) const;
};

class Decisions {
public:
  static Result<Shared<Decisions>> of(const Facts &facts, StepId oneShot);
  Decisions(Shared<Analysis> analysis, Shared<Listing> listing);

  const Analysis &analysis() const { return *made; }
  const Listing &listing() const { return *text; }
  const Decision &operator[](DecisionId id) const { return made->decisions[id]; }

  DecisionId find(Use use) const;
  std::vector<DecisionId> onOp(OpId op) const;
  ValueId valueOf(Use use) const { return text->ops[use.op].operands[use.operand]; }
  /// The set that `value` ends up in; none if it aliases nothing.
  AliasSetId finalSetOf(ValueId value) const { return finalSets[value]; }

  /// Once `last` has been decided; with none, at the end.
  AliasState stateAfter(DecisionId last) const;
  /// The in-place decisions along which `from` and `to` alias, if `moment` were in place too.
  /// With no `moment`, any operand counts. Empty if they are the same or unconnected.
  std::vector<DecisionId> aliasPath(ValueId from, ValueId to, DecisionId moment) const;
  /// The earlier in-place decisions without which an out-of-place one would have been in place.
  std::vector<DecisionId> forcedBy(DecisionId id) const;

  /// The heuristic, or why the order is not that.
  std::string orderText() const;
  /// "in place", "out of place" or "undecided".
  static std::string_view verdictText(const Decision &decision);
  /// The fixed id of the reason in JSON; empty for an ordinary in-place decision.
  static std::string_view reasonId(const Decision &decision);
  /// Why the decision went as it did, as one clause.
  Prose reason(DecisionId id) const;
  Prose describe(const Conflict &conflict) const;

private:
  bool holdsAt(DecisionId id, DecisionId moment) const;
  std::vector<DecisionId> searchAliases(ValueId from, DecisionId moment,
                                        const std::function<bool(ValueId)> &isGoal) const;

  Shared<Analysis> made;
  Shared<Listing> text;
  std::map<Use, DecisionId> byUse;
  /// The decisions in which each value is the operand or one of its aliases.
  Table<ValueId, std::vector<DecisionId>> touching;
  Table<ValueId, AliasSetId> finalSets;
};

} // namespace bufscope
