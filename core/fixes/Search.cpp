#include "core/fixes/Search.h"

#include <QtConcurrentMap>

namespace bufscope {
namespace {

/// Up to this many places of one rewrite are also tried one by one.
constexpr std::size_t mostSinglePlaces = 4;
/// Of the moves that gain nothing, this many are followed by a second one.
constexpr std::size_t mostSideSteps = 3;
/// How many errors, one behind the other, are repaired.
constexpr int mostRepairs = 3;

void sortBestFirst(std::vector<Candidate> &candidates) {
  std::ranges::stable_sort(candidates, [](const Candidate &left, const Candidate &right) {
    return left.cost && (!right.cost || left.cost->rank() < right.cost->rank());
  });
}

} // namespace

std::vector<Move> Search::movesFrom(const Candidate &base) {
  const Pipeline pipeline = variantOf(base).pipeline;
  std::vector<Move> moves;
  auto add = [&](Move move, const std::vector<std::string> &partners) {
    moves.push_back(move);
    Candidate together = base;
    together.tweaks.insert(move.tweaks.begin(), move.tweaks.end());
    for (std::size_t index = 0; index < given.tweaks.size(); ++index) {
      if (std::ranges::count(partners, given.tweaks[index].change.id) == 0)
        continue;
      const Pipeline without = variantOf(together).pipeline;
      if (together.tweaks.insert(index).second && variantOf(together).pipeline != without)
        move.tweaks.insert(index);
    }
    if (move != moves.back())
      moves.push_back(std::move(move));
  };
  Shared<Rewrites> all = trial(base, Wanted::RewritesToo).rewrites;
  std::set<RewriteKind> kinds;
  for (const Rewrite &rewrite : all->items)
    kinds.insert(rewrite.kind);
  for (const RewriteKind kind : kinds) {
    add({kind}, partnersOf(kind));
    const std::size_t places = rewritesOf(base, {kind}, all).size();
    for (std::size_t place = 0; places > 1 && places <= mostSinglePlaces && place < places; ++place)
      moves.push_back({kind, place});
  }
  for (std::size_t index = 0; index < given.tweaks.size(); ++index) {
    Candidate next = base;
    if (next.tweaks.insert(index).second && variantOf(next).pipeline != pipeline)
      add({.tweaks = {index}}, given.tweaks[index].partners);
  }
  return moves;
}

std::vector<Candidate> Search::explore(const Candidate &base, const std::vector<Move> &moves) {
  QThreadPool cores;
  const auto outcomes = QtConcurrent::blockingMapped<std::vector<std::optional<Candidate>>>(
      &cores, moves, [&](const Move &move) { return attempt(base, move); });
  std::vector<Candidate> candidates;
  for (const std::optional<Candidate> &outcome : outcomes)
    if (outcome)
      candidates.push_back(*outcome);
  sortBestFirst(candidates);
  return candidates;
}

std::vector<Candidate> Search::explore(const Candidate &base, const Filter &isAllowed) {
  std::vector<Move> moves = movesFrom(base);
  std::erase_if(moves, std::not_fn(isAllowed));
  return explore(base, moves);
}

/// A move after which the pipeline fails in another way may have cured the first error.
std::vector<Candidate> Search::repair(const Candidate &base, const std::vector<Candidate> &tried,
                                      int depth) {
  if (tried.empty() || tried.front().cost || depth == mostRepairs)
    return tried;
  std::set<std::size_t> seen{0, base.ending, start.ending};
  for (const Candidate &further : tried) {
    if (changesContract(further.move) || !seen.insert(further.ending).second)
      continue;
    std::vector<Candidate> repaired =
        repair(further, explore(further, movesFrom(further)), depth + 1);
    if (!repaired.empty() && repaired.front().cost)
      return repaired;
  }
  return tried;
}

const std::vector<Candidate> &Search::singles() {
  if (std::exchange(hasExplored, true))
    return firstMoves;
  firstMoves = explore(start, movesFrom(start));
  if (!start.cost)
    firstMoves = repair(start, firstMoves, 1);
  // What adds nothing to the required tweaks is no fix of its own.
  if (!start.tweaks.empty() && start.cost) {
    std::erase_if(firstMoves, [&](const Candidate &other) { return !other.isBetterThan(start); });
    firstMoves.push_back(start);
  }
  return firstMoves;
}

/// Some changes gain nothing until another has been made. First all that do no harm are tried at
/// once, and then each move after those few that change the IR.
std::optional<Candidate> Search::crossPlateau(const Candidate &base,
                                              const std::vector<Candidate> &tried,
                                              const Filter &isAllowed) {
  std::set<Move> harmful;
  Move together;
  std::vector<const Candidate *> sideSteps;
  std::set<std::size_t> seen{base.ending};
  std::set<RewriteKind> kinds;
  for (const Candidate &candidate : tried) {
    // A rewrite removes a cause, so what it costs may be the work of another one.
    if (!candidate.cost || (!candidate.move.kind && base.isBetterThan(candidate))) {
      harmful.insert(candidate.move);
      continue;
    }
    if (!candidate.move.kind)
      together.tweaks.insert(candidate.move.tweaks.begin(), candidate.move.tweaks.end());
    if (candidate.move.kind ? kinds.insert(*candidate.move.kind).second
                            : seen.insert(candidate.ending).second)
      sideSteps.push_back(&candidate);
  }
  std::ranges::stable_partition(sideSteps,
                                [](const Candidate *c) { return c->move.kind.has_value(); });
  sideSteps.resize(std::min(sideSteps.size(), mostSideSteps));
  if (std::optional<Candidate> all = attempt(base, together); all && all->isBetterThan(base))
    return all;
  for (const Candidate *side : sideSteps) {
    const std::vector<Candidate> next = explore(
        *side, [&](const Move &move) { return isAllowed(move) && !harmful.contains(move); });
    if (!next.empty() && next.front().isBetterThan(base))
      return next.front();
  }
  return std::nullopt;
}

std::vector<Candidate> Search::combine(const std::set<Move> &banned) {
  const Filter isAllowed = [&](const Move &move) {
    return (given.changesContracts || !changesContract(move)) &&
           std::ranges::none_of(banned, [&](const Move &bad) {
             return bad.kind ? bad.kind == move.kind
                             : std::ranges::includes(move.tweaks, bad.tweaks);
           });
  };
  Candidate best = start;
  Candidate clean = start;
  auto advance = [&](const std::optional<Candidate> &next) {
    if (!next || !next->isBetterThan(best))
      return false;
    best = *next;
    if (worthOf(root.cost, *best.cost) == Worth::Gain)
      clean = best;
    return true;
  };
  std::vector<Candidate> tried = singles();
  std::erase_if(tried, [&](const Candidate &single) { return !isAllowed(single.move); });
  // The ranks fall with each round, so the rounds come to an end.
  while (!tried.empty()) {
    // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): `advance` changes `best`.
    const Candidate base = best;
    for (const Candidate &other : tried)
      if (other.isBetterThan(base) && worthOf(root.cost, *other.cost) == Worth::Gain &&
          other.isBetterThan(clean))
        clean = other;
    if (advance(tried.front())) {
      for (const Candidate &other : std::span(tried).subspan(1))
        if (base.cost && other.isBetterThan(base) && !other.move.place)
          advance(attempt(best, other.move));
    } else if (!base.cost || !advance(crossPlateau(base, tried, isAllowed))) {
      break;
    }
    const bool isFree = best.cost->rank() == Cost().rank();
    tried = isFree ? std::vector<Candidate>() : explore(best, isAllowed);
  }

  std::vector<Candidate> found;
  for (const Candidate &candidate : {clean, best}) {
    if (!candidate.cost || worthOf(root.cost, *candidate.cost) == Worth::None ||
        (!found.empty() && !candidate.isBetterThan(found.back())))
      continue;
    // A later change to the pipeline can make the earlier ones to the source needless.
    const Candidate unedited = measured({.source = root.source, .tweaks = candidate.tweaks});
    const bool needsEdits = !unedited.cost || unedited.cost->rank() > candidate.cost->rank();
    found.push_back(pruned(needsEdits ? candidate : unedited, candidate.tweaks));
  }
  return found;
}

} // namespace bufscope
