// The worker's client: runs a pipeline on a source, and outlives whatever the passes do.
#pragma once

#include "core/session/Facts.h"
#include "core/session/WorkerProcess.h"

#include <QElapsedTimer>
#include <QObject>
#include <QTimer>

namespace bufscope {

struct RunOptions {
  PipelineWish wish;
  /// The default is the source's own.
  std::optional<int> chunk;
  bool allowUnregisteredDialects = false;
  /// For loading, for each pass, and for each answer.
  double timeoutSeconds = 300;
  std::int64_t opBudget = OpenRequest().opBudget;
  /// The path of another compiler's `*-opt`, and flags for that or for IREE.
  std::string tool;
  std::vector<std::string> toolArguments;
  Plugins plugins;
};

class Session : public QObject {
  Q_OBJECT

public:
  explicit Session(std::vector<Preset> presets, QObject *parent = nullptr);
  ~Session() override;
  Q_DISABLE_COPY_MOVE(Session)

  /// Starts the worker ahead of `open`, so that it loads its libraries meanwhile.
  void warmUp();
  Result<Done> open(Shared<Source> source, RunOptions options);
  /// Keeps the steps of the stages that are the same, and runs the rest.
  void changePipeline(const Pipeline &pipeline);
  /// Stops the running pass, or else the queries that are being answered.
  void cancel();

  const Run &run() const { return *record; }
  const Shared<Source> &source() const { return file; }
  const RunOptions &options() const { return given; }
  const std::vector<Preset> &presets() const { return knownPresets; }
  bool isRunning() const { return file && record->status == Status::Running; }
  bool isBusy() const;
  /// The innermost step that is running, if any.
  StepId runningStep() const;
  /// Seconds since a step last started or ended.
  double secondsInStep() const { return static_cast<double>(stepClock.elapsed()) / 1000; }
  /// Only while a source is open.
  Facts facts() const;
  /// Whether the outcome of `step` is kept here, so that no new worker has to run it again.
  bool hasCheckpoint(StepId step) const { return checkpoints.contains(step); }
  /// 0 while there is no worker.
  qint64 workerId() const { return worker ? worker->processId() : 0; }

Q_SIGNALS:
  /// Steps were dropped, and whatever was derived from the run is out of date.
  void restarted();
  void pipelineChosen();
  void stepChanged(bufscope::StepId step);
  void finished();
  void busyChanged();

private:
  Run &editRun();
  void newChannel();
  void startWorker(bool thenStop);
  void dropWorker();
  void rerunFrom(StepId firstStep);
  StepId firstStepToRerun(std::size_t sameStages) const;
  void sendQueries();
  void watchClock();

  void on(const PipelineChosen &chosen);
  void on(const Step &step);
  void on(Checkpoint checkpoint);
  void on(const Recovered &recovered);
  void on(const RunEnded &ended);
  void on(QueryAnswered answered);
  void onDeath(const WorkerDeath &death);
  /// Ends what the worker was doing, and gives `why` as the reason.
  void interrupt(Status status, const std::string &why, const std::string &details = {});

  std::vector<Preset> knownPresets;
  Shared<Source> file;
  RunOptions given;
  /// Shared with `Facts` snapshots, and so copied before a change while one holds it.
  std::shared_ptr<Run> record = std::make_shared<Run>();
  std::map<StepId, Checkpoint> checkpoints;

  std::unique_ptr<WorkerProcess> worker;
  bool workerIsFresh = false;
  /// It has rebuilt the steps of one that died, and can run no more passes.
  bool workerOnlyAnswers = false;
  bool recovering = false;
  std::shared_ptr<QueryChannel> channel;
  QTimer deadline;
  QElapsedTimer stepClock;
};

} // namespace bufscope
