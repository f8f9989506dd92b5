// Changes to the source and the pipeline that the real passes have shown to help.
#pragma once

#include "core/fixes/Cost.h"
#include "core/session/Session.h"

namespace bufscope {

/// One thing to do, in however many places.
struct Change {
  /// A short fixed id, such as `move-read`.
  std::string id;
  std::string text;
  /// What callers would notice; empty if nothing.
  std::string contract;
  bool isInSource = false;
  std::int64_t places = 1;
};

/// A source with the pipeline to run on it.
struct Variant {
  Shared<Source> source;
  Pipeline pipeline;

  /// `options`, with this pipeline.
  RunOptions within(RunOptions options) const {
    options.wish.pipeline = pipeline;
    return options;
  }
};

/// What became of executing a fix beside the original.
struct Proof {
  enum class Outcome : std::uint8_t { Equal, NotExecuted, Differs };
  Outcome outcome = Outcome::NotExecuted;
  /// What was compared, or why nothing was, or what differs.
  std::string text;
};

struct Fix {
  std::vector<Change> changes;
  Variant variant;
  bool changesPipeline = false;
  /// Whether the source's `// pipeline:` line has the new pipeline.
  bool recordsPipeline = false;
  /// For `mlir-opt`: without the optional passes that failed.
  std::string pipelineText;
  Cost after;
  Worth worth = Worth::Gain;
  Proof proof;

  bool changesContract() const {
    return std::ranges::any_of(changes, [](const Change &c) { return !c.contract.empty(); });
  }
};

struct FixReport {
  Shared<Source> source;
  /// None if the pipeline failed.
  std::optional<Cost> before;
  /// If the pipeline as it is was executed, and changes a result: how.
  std::string miscompilation;
  /// Best first.
  std::vector<Fix> fixes;
  /// Those that change a contract, if such were not admitted. They are not executed.
  std::vector<Fix> withheld;
  /// Those that helped, and gave other results than the original.
  std::vector<Fix> refuted;
  /// How often the pipeline was run.
  std::int64_t trials = 0;
  bool ranOutOfTime = false;
  double searchSeconds = 0;
  double executionSeconds = 0;
};

} // namespace bufscope
