// Two runs side by side: what appeared and went, matched by origin, and where they part.
#pragma once

#include "core/compare/Snapshot.h"

namespace bufscope {

/// An entry of each side; one is null for what appeared or went.
struct Delta {
  enum class Kind : std::uint8_t { Appeared, Changed, Went, Same };
  Kind kind = Kind::Same;
  const Entry *before = nullptr;
  const Entry *after = nullptr;
  /// Its origin in the later input, if that is still there.
  OpId op;

  const Entry &either() const { return after ? *after : *before; }
  /// In bytes times trips; unknown if a size is.
  Bytes growth() const;
  /// "copy of 4 KiB", or for a change "copy of 4 KiB, was clone of 2 KiB".
  std::string text() const;
};

std::string_view kindId(Delta::Kind kind);

/// The steps after which something first differs. One is null if only the other side ran a step.
struct Divergence {
  const Milestone *before = nullptr;
  const Milestone *after = nullptr;
  /// Whether they agree again at the end.
  bool heals = false;

  explicit operator bool() const { return before || after; }
};

struct Comparison {
  Shared<Snapshot> before;
  Shared<Survey> after;
  /// Copies before allocs, each in the order of `Delta::Kind` and then costliest first.
  std::vector<Delta> changes;
  std::vector<Delta> same;
  /// In the IR, names apart; and in the allocs and copies, or in whether a step failed.
  Divergence ir;
  Divergence counts;

  /// The heaps of a function on both sides; one may be null. A function that was renamed is paired
  /// through its buffers.
  std::vector<std::pair<const Heap *, const Heap *>> heaps;
};

Shared<Comparison> compare(Shared<Snapshot> before, Shared<Survey> after);

struct Measurement {
  std::string name;
  std::string before;
  std::string after;
  /// Empty if there is none.
  std::string change;
};

/// Allocs, copies, their bytes and the peak, in words.
std::vector<Measurement> figuresOf(const Comparison &comparison);
/// Where the runs part. The sides are called `before` and `after`, whose steps are links.
Prose describeDivergence(const Comparison &comparison, const std::string &before,
                         const std::string &after);
/// "1 copy appeared, 2 allocs went".
std::string changesText(const std::vector<Delta> &changes);

} // namespace bufscope
