// Which buffers could be one and the same.
#pragma once

#include "core/memory/Plan.h"

namespace bufscope {

enum class Fit : std::uint8_t { Fits, DoesNotFit, LayoutsDiffer, DependsOnRunTime };

/// "fits", "does not fit", "layouts differ" or "depends on run-time sizes".
std::string_view fitText(Fit fit);
/// Whether the contents of `taker` could go into the memory of `donor`.
Fit fitOf(const FunctionPlan &plan, BufferId taker, BufferId donor);
/// By argument index; none for an argument that is no buffer.
std::vector<BufferId> argumentBuffers(const FunctionPlan &plan);

struct Reuse {
  BufferId donor;
  BufferId taker;
  /// What the taker no longer has to allocate.
  std::int64_t savedBytes = 0;
  /// The op that last reads the donor writes the taker over it.
  bool isInPlace = false;
};

/// A way to hand each dead temporary on to at most one later one, which can all be done together.
std::vector<Reuse> reuseTemporaries(const FunctionPlan &plan);

enum class Sharing : std::uint8_t {
  Same,
  ReadOnly,
  SpacesDiffer,
  NeededTogether,
  OneAfterTheOther,
  InPlace,
  NeverTogether
};

struct SharingVerdict {
  Sharing sharing = Sharing::Same;
  /// The one that is needed first, and the other.
  BufferId donor;
  BufferId taker;
  Fit fit = Fit::Fits;
};

SharingVerdict judgeSharing(const FunctionPlan &plan, BufferId left, BufferId right);

} // namespace bufscope
