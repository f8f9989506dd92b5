// How a search makes and measures one candidate; declared in `Search.h`.
#include "core/explain/Words.h"
#include "core/fixes/Edits.h"
#include "core/fixes/FixWords.h"
#include "core/fixes/Search.h"

namespace bufscope {
namespace {

/// How often a rewrite is repeated for the places that the last round uncovered.
constexpr int mostRepeats = 4;

std::pair<std::size_t, std::string> keyOf(const Variant &variant) {
  return {std::hash<std::string_view>()(variant.source->bytes()), variant.pipeline.text()};
}

} // namespace

bool Candidate::isBetterThan(const Candidate &other) const {
  return cost && worthOf(other.cost, *cost) != Worth::None &&
         (!other.cost || cost->rank() < other.cost->rank());
}

Search::Search(SideRuns &runs, Setting setting)
    : runs(runs), given(std::move(setting)), root{.source = given.facts.sharedSource()} {
  known[keyOf(variantOf(root))] = read(given.facts, Wanted::RewritesToo);
  start = root = measured(root);
  for (std::size_t index = 0; index < given.tweaks.size(); ++index)
    if (given.tweaks[index].isRequired)
      start.tweaks.insert(index);
  if (variantOf(start).pipeline == variantOf(root).pipeline)
    start.tweaks.clear();
  else if (root.cost)
    root.cost->faults.insert("call-without-analysis");
  start = measured(start);
}

Variant Search::variantOf(const Candidate &candidate) const {
  Variant variant{candidate.source, given.facts.run().pipeline};
  for (const std::size_t index : candidate.tweaks)
    given.tweaks[index].apply(variant.pipeline.stages);
  return variant;
}

std::vector<Change> Search::changesOf(const Candidate &candidate) const {
  std::vector<Change> changes = candidate.rewrites;
  for (const std::size_t index : candidate.tweaks)
    changes.push_back(given.tweaks[index].change);
  return changes;
}

bool Search::changesContract(const Move &move) const {
  return (move.kind && !describe(Rewrite{.kind = *move.kind}).contract.empty()) ||
         std::ranges::any_of(move.tweaks, [&](std::size_t index) {
           return !given.tweaks[index].change.contract.empty();
         });
}

Search::Trial Search::read(const Facts &facts, Wanted wanted) const {
  const Run &run = facts.run();
  Trial trial;
  if (Result<Cost> cost = measureCost(facts, given.written, given.function)) {
    trial = {std::move(*cost), facts.step(run.findingsStep()).shape};
  } else if (const Diagnostic *error = run.errorOf(run.faultyStep())) {
    trial.ending =
        std::hash<std::string>()(facts.step(run.faultyStep()).pass + error->message +
                                 std::string(facts.source().lines()[error->pos.line - 1]));
  }
  if (wanted == Wanted::Cost)
    return trial;
  trial.rewrites = std::make_shared<Rewrites>();
  // Tracing a pass that crashed or hung would do so again.
  if (facts.source().isBytecode() || !run.refusal.empty() ||
      (run.status != Status::Ok && run.status != Status::Failed))
    return trial;
  if (const auto found = facts.get(RewritesQuery{facts.source().input(facts.chunk()).path,
                                                 run.findingsStep(), run.faultyStep()}))
    trial.rewrites = *found;
  return trial;
}

Search::Trial Search::trial(const Candidate &candidate, Wanted wanted) {
  const Variant variant = variantOf(candidate);
  const auto key = keyOf(variant);
  std::unique_lock lock(mutex);
  if (const auto old = known.find(key);
      old != known.end() && (wanted == Wanted::Cost || old->second.rewrites))
    return old->second;
  lock.unlock();
  const Result<Shared<Facts>> facts =
      given.deadline.hasExpired() ? Error{}
                                  : runs.run(variant.source, variant.within(given.options),
                                             SideRuns::Start::FromCheckpoint, given.deadline);
  if (!facts || (*facts)->run().status == Status::Cancelled) {
    isCutShort = true;
    return {.rewrites = std::make_shared<Rewrites>()};
  }
  Trial trial = read(**facts, wanted);
  given.progress("searching: " + counted(++trialCount, "candidate", "candidates") + " run");
  lock.lock();
  return known[key] = std::move(trial);
}

Candidate Search::measured(Candidate candidate, Wanted wanted) {
  Trial outcome = trial(candidate, wanted);
  candidate.cost = std::move(outcome.cost);
  candidate.ending = outcome.ending;
  return candidate;
}

std::vector<const Rewrite *> Search::rewritesOf(const Candidate &candidate, const Move &move,
                                                Shared<Rewrites> &keeper) {
  keeper = trial(candidate, Wanted::RewritesToo).rewrites;
  std::vector<const Rewrite *> chosen;
  for (const Rewrite &rewrite : keeper->items)
    if (rewrite.kind == move.kind &&
        (given.function.empty() || rewrite.function == given.function ||
         rewrite.kind == RewriteKind::ReadOnlyArgument))
      chosen.push_back(&rewrite);
  if (!move.place)
    return chosen;
  return *move.place < chosen.size() ? std::vector{chosen[*move.place]} : decltype(chosen)();
}

std::optional<Candidate> Search::rewritten(const Candidate &base, const Move &move) {
  Shared<Rewrites> keeper;
  const std::vector<const Rewrite *> rewrites = rewritesOf(base, move, keeper);
  if (rewrites.empty())
    return std::nullopt;
  const Edited edited = applyRewrites(base.source->bytes(), rewrites);
  const Result<Shared<Source>> source = base.source->edited(edited.bytes);
  if (!source)
    return std::nullopt;
  Candidate next{*source, base.rewrites, base.tweaks, move};
  next.tweaks.insert(move.tweaks.begin(), move.tweaks.end());
  Change change = describe(*edited.applied.front());
  auto same = std::ranges::find(next.rewrites, change.id, &Change::id);
  change.places = 0;
  (same == next.rewrites.end() ? next.rewrites.emplace_back(change) : *same).places +=
      std::ssize(edited.applied);
  return measured(std::move(next), move.place ? Wanted::Cost : Wanted::RewritesToo);
}

std::optional<Candidate> Search::attempt(const Candidate &base, const Move &move) {
  Candidate tweaked = base;
  tweaked.move = move;
  tweaked.tweaks.insert(move.tweaks.begin(), move.tweaks.end());
  std::optional<Candidate> next = move.kind ? rewritten(base, move) : measured(tweaked);
  for (int round = 0; next && move.kind && !move.place && round < mostRepeats; ++round) {
    std::optional<Candidate> again = rewritten(*next, move);
    if (!again || (next->cost ? !again->isBetterThan(*next) : again->ending == next->ending))
      break;
    next = std::move(again);
  }
  if (!next || !next->isBetterThan(base) || move.tweaks.size() + (move.kind ? 1 : 0) < 2)
    return next;
  if (move.kind && !next->isBetterThan(measured(tweaked)))
    return std::nullopt;
  std::set<std::size_t> added = move.tweaks;
  std::erase_if(added, [&](std::size_t index) { return base.tweaks.contains(index); });
  return pruned(std::move(*next), added);
}

Candidate Search::pruned(Candidate candidate, const std::set<std::size_t> &suspects) {
  for (const std::size_t index : suspects) {
    Candidate without = candidate;
    without.tweaks.erase(index);
    without.move.tweaks.erase(index);
    if (start.tweaks.contains(index))
      continue;
    without = measured(std::move(without));
    if (without.cost && without.cost->rank() <= candidate.cost->rank())
      candidate = std::move(without);
  }
  return candidate;
}

} // namespace bufscope
