#include "core/explain/Decisions.h"

#include "core/explain/StreamSentences.h"
#include "core/session/Large.h"

#include <array>
#include <deque>

namespace bufscope {
namespace {

std::vector<ValueId> membersWith(const Table<ValueId, ValueId> &leaders, ValueId value) {
  std::vector<ValueId> members;
  for (const ValueId other : leaders.ids())
    if (leaders[other] == leaders[value])
      members.push_back(other);
  return members;
}

} // namespace

std::vector<ValueId> AliasState::aliasesOf(ValueId value) const {
  return membersWith(aliasLeader, value);
}

std::vector<ValueId> AliasState::equivalentsOf(ValueId value) const {
  return membersWith(equivalenceLeader, value);
}

Result<Shared<Decisions>> Decisions::of(const Facts &facts, StepId oneShot) {
  const Step &step = facts.step(oneShot);
  // Analysing again what hung or crashed would only hang or crash again.
  if (step.status != Status::Ok && step.status != Status::Failed && step.status != Status::Skipped)
    return Error{"step " + std::to_string(oneShot.toInt()) + " did not finish its analysis"};
  BUFSCOPE_TRY(listing, facts.get(ListingQuery{.state = step.before}));
  BUFSCOPE_TRY(analysis, facts.get(AnalysisQuery{oneShot}));
  return makeLarge<const Decisions>(analysis, listing);
}

Decisions::Decisions(Shared<Analysis> analysis, Shared<Listing> listing)
    : made(std::move(analysis)), text(std::move(listing)) {
  touching.resize(text->values.size());
  finalSets.resize(text->values.size());
  for (const DecisionId id : made->decisions.ids()) {
    const Decision &decision = made->decisions[id];
    byUse[decision.use] = id;
    touching[decision.value].push_back(id);
    for (const Alias &alias : decision.aliases)
      touching[alias.value].push_back(id);
  }
  for (const AliasSetId set : made->aliasSets.ids())
    for (const ValueId member : made->aliasSets[set])
      finalSets[member] = set;
}

DecisionId Decisions::find(Use use) const {
  const auto found = byUse.find(use);
  return found == byUse.end() ? DecisionId() : found->second;
}

std::vector<DecisionId> Decisions::onOp(OpId op) const {
  std::vector<DecisionId> ids;
  for (auto at = byUse.lower_bound({op, 0}); at != byUse.end() && at->first.op == op; ++at)
    ids.push_back(at->second);
  return ids;
}

bool Decisions::holdsAt(DecisionId id, DecisionId moment) const {
  const Verdict verdict = (*this)[id].verdict;
  return verdict == Verdict::Required || (verdict == Verdict::InPlace && (!moment || id <= moment));
}

AliasState Decisions::stateAfter(DecisionId last) const {
  Leaders aliases(text->values.size());
  Leaders equivalents = aliases;
  for (const DecisionId id : made->decisions.ids()) {
    if (!holdsAt(id, last))
      continue;
    for (const Alias &alias : (*this)[id].aliases) {
      aliases.unite((*this)[id].value, alias.value);
      if (alias.equivalent)
        equivalents.unite((*this)[id].value, alias.value);
    }
  }
  return {std::move(aliases).all(), std::move(equivalents).all()};
}

std::vector<DecisionId> Decisions::searchAliases(ValueId from, DecisionId moment,
                                                 const std::function<bool(ValueId)> &isGoal) const {
  struct Arrival {
    ValueId from;
    DecisionId through;
  };
  std::map<ValueId, Arrival> reached{{from, {}}};
  for (std::deque<ValueId> frontier{from}; !frontier.empty(); frontier.pop_front()) {
    const ValueId value = frontier.front();
    if (isGoal(value)) {
      std::vector<DecisionId> path;
      for (Arrival step = reached[value]; step.through; step = reached[step.from])
        path.insert(path.begin(), step.through);
      return path;
    }
    for (const DecisionId id : touching[value]) {
      if (moment && id != moment && !holdsAt(id, moment))
        continue;
      auto visit = [&](ValueId next) {
        if (reached.try_emplace(next, Arrival{value, id}).second)
          frontier.push_back(next);
      };
      visit((*this)[id].value);
      for (const Alias &alias : (*this)[id].aliases)
        visit(alias.value);
    }
  }
  return {};
}

std::vector<DecisionId> Decisions::aliasPath(ValueId from, ValueId to, DecisionId moment) const {
  return searchAliases(from, moment, [&](ValueId value) { return value == to; });
}

std::vector<DecisionId> Decisions::forcedBy(DecisionId id) const {
  const Decision &decision = (*this)[id];
  std::vector<DecisionId> causes;
  auto add = [&](const std::vector<DecisionId> &path) {
    causes.insert(causes.end(), path.begin(), path.end());
  };
  if (decision.conflict) {
    add({find(decision.conflict->write)});
    add(aliasPath(decision.value, valueOf(decision.conflict->write), id));
    add(aliasPath(decision.value, valueOf(decision.conflict->read), id));
  } else if (decision.outOfPlace()) {
    if (!decision.notWritable.empty())
      add(aliasPath(decision.value, decision.notWritable.front(), id));
    // An operand that is only viewed or passed on is out of place for a write further along.
    add(decision.writes ? std::vector<DecisionId>()
                        : searchAliases(decision.value, id, [&](ValueId value) {
                            const auto writer =
                                std::ranges::find_if(touching[value], [&](DecisionId other) {
                                  return (*this)[other].value == value && (*this)[other].writes &&
                                         holdsAt(other, id);
                                });
                            if (writer != touching[value].end())
                              causes.push_back(*writer);
                            return writer != touching[value].end();
                          }));
  }
  std::erase_if(causes, [&](DecisionId cause) { return !cause || cause == id; });
  std::ranges::sort(causes);
  causes.erase(std::ranges::unique(causes).begin(), causes.end());
  return causes;
}

std::string Decisions::orderText() const {
  if (made->skipped)
    return "none: copy-before-write skips the analysis";
  return made->orderKnown ? made->heuristic : "order unknown";
}

std::string_view Decisions::verdictText(const Decision &decision) {
  if (decision.inPlace())
    return "in place";
  return decision.outOfPlace() ? "out of place" : "undecided";
}

std::string_view Decisions::reasonId(const Decision &decision) {
  constexpr std::array ids = {
      "",        "required", "read-after-write", "not-writable", "parallel-region",
      "unknown", "undecided"};
  return decision.kept ? causeId(*decision.kept)
                       : ids.at(static_cast<std::size_t>(decision.verdict));
}

Prose Decisions::describe(const Conflict &conflict) const {
  const Ref write = refTo(*text, conflict.write.op);
  const Ref definition = refTo(*text, conflict.definition);
  if (conflict.read.op == conflict.write.op)
    return say(write, " would overwrite ", definition, ", which it still has to read");
  return say(write, " would overwrite ", definition, ", which ", refTo(*text, conflict.read.op),
             " reads later");
}

Prose Decisions::reason(DecisionId id) const {
  const Decision &decision = (*this)[id];
  if (decision.conflict)
    return describe(*decision.conflict);
  if (decision.kept)
    return bufscope::describe(*decision.kept);
  std::vector<Ref> readOnly;
  readOnly.reserve(decision.notWritable.size());
  for (const ValueId value : decision.notWritable)
    readOnly.push_back(refTo(*text, value));
  switch (decision.verdict) {
  case Verdict::Required:
    return "the op requires it";
  case Verdict::NotWritable:
    return say(readOnly, readOnly.size() == 1 ? " is" : " are", " not writable");
  case Verdict::ParallelRegion:
    return "the threads of a parallel region would all write one buffer";
  case Verdict::Unexplained:
    return "unknown";
  case Verdict::Undecided:
    return made->failed ? "the analysis stopped before this operand"
                        : "what the pass did with it is unknown";
  default:
    return {};
  }
}

} // namespace bufscope
