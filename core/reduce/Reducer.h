// Shrinks the input for as long as the real passes still give a chosen finding.
#pragma once

#include "core/explain/Findings.h"
#include "core/session/SideRuns.h"

#include <atomic>

namespace bufscope {

/// Shared between a reduction and whoever watches it.
struct ReduceProgress {
  std::atomic<int> trials = 0;
  /// In the smallest module so far.
  std::atomic<int> ops = 0;
  /// Set it to have the smallest module so far.
  std::atomic<bool> stop = false;
};

struct ReduceRequest {
  /// The options of the run.
  RunOptions options;
  MemoryOptions memory;
  /// The step of the report that has the finding.
  StepId step;
  double seconds = 300;
  /// Called on the thread that reduces.
  std::function<void()> onShrink;
  std::shared_ptr<ReduceProgress> progress = std::make_shared<ReduceProgress>();
};

struct Reduction {
  /// A file that names its own pipeline.
  std::string text;
  Pipeline pipeline;
  /// What it keeps, and how that is explained there.
  std::string title;
  std::string explanation;
  int opsBefore = 0;
  int ops = 0;
  int trials = 0;
  /// False if it was stopped while there were cuts left to try.
  bool isComplete = true;

  /// "8,123 ops became 6, in 14 trials."
  std::string summary() const;
};

/// `finding` is one of the run that `facts` are about. Each trial is a run of `runs`.
Result<Reduction> reduce(const Facts &facts, const Finding &finding, const ReduceRequest &request,
                         SideRuns &runs);

} // namespace bufscope
