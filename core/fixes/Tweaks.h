// The changes to a pipeline that are worth a try.
#pragma once

#include "core/fixes/Fix.h"

#include <functional>

namespace bufscope {

struct Tweak {
  Change change;
  /// Leaves the stages as they are if it has nothing to do.
  std::function<void(std::vector<Stage> &)> apply;
  /// The ids of others, without which it often gains nothing.
  std::vector<std::string> partners;
  /// With what it removes, MLIR succeeds or crashes by chance, so no other trial says anything.
  bool isRequired = false;
};

/// Those that suit the run, in the order in which they are to be applied. None of them takes out a
/// pass that bufferizes or frees, or sets an option that only silences an error.
Result<std::vector<Tweak>> tweaksFor(const Facts &facts);

/// The ids of the tweaks that a rewrite often needs.
std::vector<std::string> partnersOf(RewriteKind kind);

} // namespace bufscope
