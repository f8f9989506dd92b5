// What a reduced module must still show, and the pipeline under which it must.
#pragma once

#include "core/compare/Origins.h"
#include "core/reduce/Reducer.h"

namespace bufscope {

/// Whether two stacks, innermost frame first, end in one function or one call apart. What freed
/// memory happens to hold decides whether a function crashes on it, or the next one that it calls.
bool isSameCrash(const QStringList &frames, const QStringList &others);

struct Target {
  /// Refuses what cannot be reduced.
  static Result<Target> of(const Finding &finding, const Facts &facts, const Origins &origins,
                           const ReduceRequest &request, const std::vector<Preset> &presets);

  /// The step of `trial` after which to look for it; none if the trial did not end as it must.
  StepId stepIn(const Run &trial) const;
  /// Whether `finding` of `run` is this, apart from where it is.
  bool matches(const Finding &finding, const Run &run) const;
  /// Comments that make bufscope run the pipeline, and give the command that does without it.
  std::string header(const Run &run) const;

  /// "copy of 1 MiB [not-writable]".
  std::string title;
  /// All that must stay the same, in one text.
  std::string signature;
  /// The same for a copy that any conflict causes; else empty. Where an operand has several, which
  /// of them MLIR reports can change from run to run.
  std::string anyConflict;
  bool takesAnyConflict = false;
  /// A step failed, crashed, or failed and was skipped.
  bool isFault = false;
  /// Of a crash.
  QStringList frames;
  /// The op of the input that it must stay with. None for a fault, which may move.
  OpId op;
  /// The ops of the input that its explanation names.
  std::vector<OpId> seeds;
  /// For a finding at a step other than the findings step.
  StepName chosenStep;
  /// False if it is in a whole compile that fails later.
  bool mustFinish = true;
  Pipeline pipeline;
  RunOptions options;
};

} // namespace bufscope
