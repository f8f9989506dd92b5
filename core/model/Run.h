// The record of one run of a pipeline: its steps and what each changed.
#pragma once

#include "core/model/Diagnostic.h"
#include "core/model/Ids.h"
#include "core/model/Pipeline.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bufscope {

/// Counts of static ops. Bytes leave out what has no static size, which `unsized*` count.
struct Totals {
  std::int64_t ops = 0;
  std::int64_t allocs = 0;
  std::int64_t allocas = 0;
  std::int64_t copies = 0;
  std::int64_t frees = 0;
  std::int64_t allocatedBytes = 0;
  std::int64_t copiedBytes = 0;
  std::int64_t unsizedAllocs = 0;
  std::int64_t unsizedCopies = 0;
  std::int64_t llvmOps = 0;

  Totals &operator+=(const Totals &other);
  Totals operator-(const Totals &other) const;
  bool operator==(const Totals &) const = default;
  void serialize(auto &archive) {
    archive(ops, allocs, allocas, copies, frees, allocatedBytes, copiedBytes, unsizedAllocs,
            unsizedCopies, llvmOps);
  }
};

enum class Status : std::uint8_t {
  Running,
  Ok,
  Failed,
  /// An optional stage failed, and the run went on without it.
  Skipped,
  Crashed,
  TimedOut,
  Cancelled
};

/// The fixed id of a status in JSON.
std::string_view statusId(Status status);
inline bool isFault(Status status) { return status != Status::Running && status != Status::Ok; }
/// What such a step did cannot be done again to look at it, since that would not end either.
inline bool wasCutOff(Status status) {
  return status == Status::Crashed || status == Status::TimedOut || status == Status::Cancelled;
}

/// The steps about which bufscope knows more than their effect.
enum class StepRole : std::uint8_t { Other, OneShot, EmptyElimination, StreamCopies };

/// How much is known of what a step did.
enum class Fidelity : std::uint8_t {
  /// Its ops are followed from the input.
  Followed,
  /// There is a dump of its IR, but nothing ties those ops to the ones before.
  Dumped,
  /// It ran, but its IR was not kept.
  Unrecorded
};

/// The way from the root to an op: at each level, its position among the ops directly inside.
using OpPath = std::vector<std::uint32_t>;

struct Step {
  StepId id;
  StepId parent;
  int depth = 0;
  /// The stage of the pipeline that this step belongs to; -1 for the input.
  int stage = -1;
  std::string pass;
  /// As written in the pipeline. A pass inside another has them only if it has a role.
  std::string options;
  /// Set on the children of a function pass.
  std::string function;
  StepRole role = StepRole::Other;
  /// For a step with a role, the ops that it ran on.
  std::vector<OpPath> targets;
  Fidelity fidelity = Fidelity::Followed;
  /// Its findings are worth showing while the run goes on.
  bool isMilestone = false;

  Status status = Status::Running;
  bool changed = false;
  double seconds = 0;
  StateId before;
  /// The same as `before` for a step that did not finish.
  StateId after;
  /// What a failed pass left behind. It may not be valid IR.
  StateId remains;
  Totals totalsBefore;
  Totals totalsAfter;
  /// A hash of the IR's structure after the step that is equal across processes.
  std::uint64_t shape = 0;
  std::vector<Diagnostic> diagnostics;
  /// For IREE's stream phase: its own `transient-memory-size`.
  std::optional<std::int64_t> statistic;

  /// The pass, or `@name` for one function's share of a pass.
  std::string title() const { return function.empty() ? pass : "@" + function; }
  void serialize(auto &archive) {
    archive(id, parent, depth, stage, pass, options, function, role, targets, fidelity, isMilestone,
            status, changed, seconds, before, after, remains, totalsBefore, totalsAfter, shape,
            diagnostics, statistic);
  }
};

using Steps = Table<StepId, Step>;

/// One state becoming the next. A pass that runs other passes can make several.
struct Transition {
  StepId step;
  StateId before;
  StateId after;
};

/// The other compiler that runs the passes. All is empty for the embedded MLIR.
struct ToolUsed {
  std::string path;
  std::vector<std::string> arguments;
  /// Such as "IREE 3.14.0".
  std::string version;

  explicit operator bool() const { return !path.empty(); }
  void serialize(auto &archive) { archive(path, arguments, version); }
};

/// A step by its pass, which is the same in runs whose steps are numbered differently.
struct StepName {
  /// Empty if no step was chosen.
  std::string pass;
  /// How often that pass ran before.
  int turn = 0;
};

struct Run {
  Pipeline pipeline;
  /// The preset that the pipeline came from, if any.
  std::string preset;
  /// Why this pipeline was used, such as "the file's RUN line".
  std::string reason;
  bool allowsUnregisteredDialects = false;
  ToolUsed tool;
  Status status = Status::Running;
  /// Why the input or the pipeline was refused. There are no steps beyond the input then.
  std::vector<Diagnostic> refusal;
  Steps steps;

  /// The last top-level step.
  StepId lastStep() const;
  /// The innermost step that ended the run, if one did.
  StepId faultyStep() const;
  /// The compiler's first error in `step`, or in the steps around it; null if there is none.
  const Diagnostic *errorOf(StepId step) const;
  /// The last step that still has buffers and copies, before any lowering to loops or LLVM.
  StepId findingsStep() const;
  /// The same, once the run has ended. Until then, the last milestone that it has passed, if any.
  StepId settledStep() const;
  /// Whether the steps were read from saved dumps, and no pass was run.
  bool isFromDumps() const {
    return !steps.empty() && steps[StepId(0)].fidelity == Fidelity::Dumped;
  }
  std::vector<StepId> stepsWith(StepRole role) const;
  /// Empty for no step. A step on one function has the name of its pass's whole step.
  StepName nameOf(StepId step) const;
  /// None if the pass did not run that often.
  StepId stepNamed(const StepName &name) const;
  /// The steps whose decisions users see: One-Shot, IREE's passes that remove copies, and an
  /// elimination that failed in its analysis.
  std::vector<StepId> decidingSteps() const;
  /// The deciding step that `step` is, else the last one before it, else the first one after it.
  StepId decidingStepFor(StepId step) const;
  /// Every change from the input to the last state, in order, as far as it is known as well as the
  /// input is.
  std::vector<Transition> transitions() const;
  /// The innermost step that made `state`.
  StepId stepThatMade(StateId state) const;
  /// The stages that ran up to and including that of `step`, less the skipped ones before it.
  Pipeline pipelineUpTo(StepId step) const;
};

} // namespace bufscope
