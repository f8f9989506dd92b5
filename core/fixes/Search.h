// Tries rewrites and tweaks, alone and together, by running the real pipeline on each.
#pragma once

#include "core/execute/Check.h"
#include "core/fixes/Fix.h"
#include "core/fixes/Tweaks.h"
#include "core/session/SideRuns.h"

#include <mutex>

namespace bufscope {

/// One step of a search. Its rewrites are derived anew for the source that it is applied to.
struct Move {
  std::optional<RewriteKind> kind;
  /// One of the rewrites of that kind; by default all.
  std::optional<std::size_t> place;
  /// Indexes into the tweaks.
  std::set<std::size_t> tweaks;

  auto operator<=>(const Move &) const = default;
};

struct Candidate {
  Shared<Source> source;
  /// What has been done to the source.
  std::vector<Change> rewrites;
  std::set<std::size_t> tweaks;
  /// The last one that led here.
  Move move;

  /// None if the pipeline failed.
  std::optional<Cost> cost;
  /// Equal for two runs that ended in the same IR, or in the same error.
  std::size_t ending = 0;

  bool isBetterThan(const Candidate &other) const;
};

class Search {
public:
  struct Setting {
    /// Of the run to improve on.
    Facts facts;
    std::vector<Tweak> tweaks;
    WrittenFunctions written;
    /// For the trials.
    RunOptions options;
    std::string function;
    bool changesContracts = false;
    QDeadlineTimer deadline;
    Progress progress;
  };

  Search(SideRuns &runs, Setting setting);

  const Candidate &original() const { return root; }
  /// Each move on the original, whether it helps or not, and whether it changes a contract or not.
  const std::vector<Candidate> &singles();
  /// The best combination that uses none of `banned`; and before it, if that is a trade-off, the
  /// best that is not.
  std::vector<Candidate> combine(const std::set<Move> &banned);

  Variant variantOf(const Candidate &candidate) const;
  std::vector<Change> changesOf(const Candidate &candidate) const;
  bool changesContract(const Move &move) const;
  std::int64_t trials() const { return trialCount; }
  bool wasCutShort() const { return isCutShort; }

private:
  struct Trial {
    std::optional<Cost> cost;
    std::size_t ending = 0;
    /// Null until they are asked for.
    Shared<Rewrites> rewrites;
  };
  enum class Wanted : bool { Cost, RewritesToo };
  using Filter = std::function<bool(const Move &)>;

  Trial read(const Facts &facts, Wanted wanted) const;
  Trial trial(const Candidate &candidate, Wanted wanted);
  Candidate measured(Candidate candidate, Wanted wanted = Wanted::Cost);
  std::vector<const Rewrite *> rewritesOf(const Candidate &candidate, const Move &move,
                                          Shared<Rewrites> &keeper);
  std::optional<Candidate> rewritten(const Candidate &base, const Move &move);
  std::optional<Candidate> attempt(const Candidate &base, const Move &move);
  Candidate pruned(Candidate candidate, const std::set<std::size_t> &suspects);

  std::vector<Move> movesFrom(const Candidate &base);
  /// Best first.
  std::vector<Candidate> explore(const Candidate &base, const std::vector<Move> &moves);
  std::vector<Candidate> explore(const Candidate &base, const Filter &isAllowed);
  std::vector<Candidate> repair(const Candidate &base, const std::vector<Candidate> &tried,
                                int depth);
  std::optional<Candidate> crossPlateau(const Candidate &base, const std::vector<Candidate> &tried,
                                        const Filter &isAllowed);

  SideRuns &runs;
  Setting given;
  Candidate root;
  /// The original with the tweaks that are required.
  Candidate start;
  std::vector<Candidate> firstMoves;
  bool hasExplored = false;

  std::mutex mutex;
  /// By the hash of the source, and the pipeline.
  std::map<std::pair<std::size_t, std::string>, Trial> known;
  std::atomic<std::int64_t> trialCount = 0;
  std::atomic<bool> isCutShort = false;
};

} // namespace bufscope
