// Turns pass runs into steps and states.
#pragma once

#include "core/engine/ir/Diagnostics.h"
#include "core/engine/pipeline/History.h"
#include "core/engine/pipeline/Tracker.h"
#include "core/model/Protocol.h"

#include <chrono>
#include <functional>

namespace bufscope {

using EventSink = std::function<void(const Event &)>;

/// Seconds since it was made.
class Stopwatch {
public:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start).count(); }

private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start = Clock::now();
};

/// One pass on one op below the root. Several run at once, so they become steps only afterwards.
struct Share {
  /// Has its pass, options, role, function, status, time and totals.
  Step step;
  OpPath path;
  /// The op as the pass left it. Null if it is unchanged, or if the open step is this pass itself.
  SharedOp result;
  bool isOfOpenStep = false;
};

/// Everything but `addShare` is for the pipeline's thread, while no other thread touches the IR.
class Recorder {
public:
  Recorder(OwnedOp root, History &history, const SourceTable &source, EventSink send);

  mlir::Operation *root() const { return live.get(); }
  /// Steps that `recovery` holds are rebuilt in silence from here on.
  void recover(Recovery recovery);
  void recordInput(double loadSeconds);
  /// Forgets the steps from `firstStep` on, and puts the IR back as it was before that one.
  void rewind(StepId firstStep);

  /// Records `body`, which returns whether it succeeded, as a step inside the open one.
  /// A step that is not `replaceable` must run even if a checkpoint holds its outcome.
  void record(Step step, bool replaceable, llvm::function_ref<bool()> body);
  /// Records a stage, and undoes it if it is optional and fails. Returns whether to go on.
  /// One that `onlyRunsPasses` changes nothing itself, so the IR is not searched between them.
  bool recordStage(Step step, bool optional, bool onlyRunsPasses, llvm::function_ref<bool()> body);
  /// Records `body`, which runs nested passes and does nothing else.
  void recordShares(llvm::function_ref<void()> body);
  void addShare(Share share);

  /// Ends recovery, if it is not over yet. If no more passes are to run after it, or if it went
  /// astray at `firstLost`, this never returns: the worker then only answers queries.
  void finishRecovery(StepId firstLost = {});

private:
  struct Frame {
    Step step;
    Stopwatch clock;
    double overheadAtStart = 0;
    /// Time of inner steps that have, or could have had, a checkpoint of their own.
    double innerSeconds = 0;
    StateId firstState;
    StepId lastChild;
    bool optional = false;
  };

  bool recordFrame(Step step, bool replaceable, bool optional, llvm::function_ref<bool()> body);
  void place(Step &step) const;
  void catchUp();
  /// Whether the open step can have changed the IR since it was last captured.
  bool mayHaveChanged() const;
  void capture(StepId madeBy);
  void restore(StateId state);
  void flushShares(bool nothingElseRan);
  void recordGroup(std::vector<Share> &group, StepId capturedAs);
  void recordChildren(const Step &parent, const std::vector<Share> &shares);
  void close(Frame &frame, bool succeeded);
  void blameLastChild(const Frame &frame);
  void publish(const Step &step);
  void handOut(const Frame &frame);
  bool takeCheckpoint(StepId id);
  bool hasRecoveredEnough() const;

  OwnedOp live;
  History &history;
  const SourceTable &source;
  EventSink send;
  Tracker tracker;
  StateId current;
  Totals currentTotals;
  std::vector<Frame> frames;
  /// Time spent on recording, which no step is charged for.
  double overhead = 0;
  double slowSeconds = 0;
  bool stageOnlyRunsPasses = false;

  std::mutex sharesMutex;
  std::vector<Share> shares;

  std::optional<Recovery> recovery;
};

} // namespace bufscope
