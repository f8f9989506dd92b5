// What a step did to the places of allocs and frees, to signatures, and to the peak.
#pragma once

#include "core/explain/MemorySentences.h"

namespace bufscope {

struct PlacementChange {
  /// A fixed id: `alloc-moved`, `alloc-stayed`, `free-placed`, `free-moved`, `to-stack`, `added`,
  /// `removed`, `owner`, `signature`, `call` or `return`.
  std::string kind;
  std::string function;
  Ref subject;
  Bytes bytes;
  Prose text;
};

struct Placement {
  Bytes peakBefore;
  Bytes peakAfter;
  std::vector<PlacementChange> changes;
};

/// With no `function`, for all of them and their highest peak.
Result<Placement> placementAt(const Facts &facts, StepId step, const MemoryOptions &options,
                              const std::string &function = {});

struct StepFigures {
  StepId step;
  Bytes peak;
  Bytes copiedBytes;
};

/// For the input, and for each step that changed the IR.
Result<std::vector<StepFigures>> figuresAcrossSteps(const Facts &facts,
                                                    const MemoryOptions &options,
                                                    const std::string &function = {});

} // namespace bufscope
