// Notices when the IR under the passes has changed, and keeps each op's identity up to date.
#pragma once

#include "core/model/Run.h"

#include <mlir/IR/Operation.h>

#include <vector>

namespace bufscope {

struct Measure {
  /// Differs whenever the IR has changed. It hashes addresses, so it holds in one process only.
  std::uint64_t fingerprint = 0;
  /// See `Step::shape`.
  std::uint64_t shape = 0;
  Totals totals;
};

/// Only reads, so it may run on several functions at once.
Measure measure(mlir::Operation *root);

class Tracker {
public:
  /// Starts anew from `root`, whose ops are all tagged.
  void reset(mlir::Operation *root);
  /// Tags the ops that appeared since the last call as made by `step`. Returns whether anything
  /// has changed.
  bool update(mlir::Operation *root, StepId step);
  const Measure &latest() const { return measured; }

private:
  /// What was last seen under a key. The op may have been freed since.
  struct Sighting {
    mlir::Operation *op = nullptr;
    mlir::TypeID name;
    std::uint64_t content = 0;
    bool isScalar = false;
    std::uint32_t round = 0;
    /// Null if the op has never been seen.
    mlir::LocationAttr tag;
  };

  Sighting &sighting(OpKey key);
  void see(mlir::Operation *op, std::uint64_t content);
  bool seeAgain(mlir::Operation *op, std::uint64_t content);
  bool inheritsIdentity(mlir::Operation *op);
  void adopt(llvm::ArrayRef<mlir::Operation *> strangers, StepId step);

  /// By the step that made the op, then by serial.
  std::vector<std::vector<Sighting>> sightings;
  std::uint32_t round = 0;
  Measure measured;
};

} // namespace bufscope
