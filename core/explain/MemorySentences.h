// Sentences about the lives of buffers, and what is wrong with them.
#pragma once

#include "core/explain/Sentences.h"
#include "core/memory/Sharing.h"
#include "core/session/Facts.h"

namespace bufscope {

enum class Detail : bool { PeaksOnly, Full };

Result<Shared<MemoryPlan>> planMemory(const Facts &facts, StateId state,
                                      const MemoryOptions &options, Detail detail);

/// An error if a binding is for nothing that a size depends on, which is most likely a slip.
Result<Done> checkBindings(const MemoryPlan &plan);
/// "%n, dim(%x, 0)"; empty if all sizes can be evaluated.
std::string unboundText(const MemoryPlan &plan);

struct Hazard {
  /// A fault in the program, as opposed to a mere cost.
  bool isFault = false;
  std::string title;
  Account account;
  Bytes bytes;
  /// The step that made the buffer.
  StepId step;
  SourcePos pos;
};

/// Leaks, double frees, uses after free, late frees, allocations in loops, and stack trouble.
class Hazards {
public:
  Hazards(const MemoryPlan &plan, const Run &run);
  std::vector<Hazard> in(const FunctionPlan &function) const;
  /// Without leaks, unless something was meant to free buffers by then.
  std::vector<Hazard> newsIn(const FunctionPlan &function) const;

private:
  const MemoryOptions &options;
  const Run &run;
  /// The last step that placed frees.
  StepId deallocation;
};

/// "%acc", or "@f, while called".
std::string bufferName(const Buffer &buffer);
/// "1 MiB", "4·%n·%m", or "800 B × 50,000".
std::string bufferSizeText(const FunctionPlan &plan, BufferId id);
/// "Peak 4 MiB · packed 2 MiB · lower bound 2 MiB".
std::string figuresText(const FunctionPlan &plan, const Pool &pool);
/// Who frees it, and where.
Prose describeOwner(const Buffer &buffer);
/// Allocated, first written, last used, freed.
Prose describeLife(const FunctionPlan &plan, BufferId id);
Prose describeReuse(const FunctionPlan &plan, BufferId id);
Prose describe(const FunctionPlan &plan, const SharingVerdict &verdict);
/// Why it is allocated on every trip; empty if it is in no loop.
Prose describeHold(const Buffer &buffer);

/// What IREE's own statistic says, and why it differs from a peak. Empty if there is none.
std::string statisticText(const Run &run);

} // namespace bufscope
