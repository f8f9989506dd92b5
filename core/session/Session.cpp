#include "core/session/Session.h"

#include "core/session/Large.h"
#include "core/session/Programs.h"
#include "core/session/QueryChannel.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace bufscope {
namespace {

constexpr int shownStackFrames = 12;

/// The notes of LLVM's crash report, and the innermost frames that have a name.
std::string crashDetails(const std::string &output) {
  static const QRegularExpression note(R"(^\d+\.\t(.*)$)");
  static const QRegularExpression frame(R"(^\d+ +\S+ +0x[0-9a-f]+ (.+?)(\(.*)? \+ \d+$)");
  QStringList lines;
  int frames = 0;
  for (const QString &line : QString::fromStdString(output).split('\n')) {
    if (const auto match = note.match(line); match.hasMatch())
      lines << match.captured(1);
    else if (line.startsWith("LLVM ERROR") || line.contains("Assertion"))
      lines << line;
    else if (const auto call = frame.match(line);
             call.hasMatch() && !line.contains("llvm::sys::") && frames++ < shownStackFrames)
      lines << "at " + call.captured(1);
  }
  return lines.join('\n').toStdString();
}

} // namespace

Session::Session(std::vector<Preset> presets, QObject *parent)
    : QObject(parent), knownPresets(std::move(presets)) {
  deadline.setSingleShot(true);
  deadline.setTimerType(Qt::PreciseTimer);
  connect(&deadline, &QTimer::timeout, this, [this] {
    interrupt(Status::TimedOut, "did not finish within the time limit of " +
                                    QString::number(given.timeoutSeconds).toStdString() + " s");
  });
  stepClock.start();
  newChannel();
}

Session::~Session() { channel->close(); }

Run &Session::editRun() {
  if (record.use_count() > 1)
    record = makeLarge<Run>(*record);
  return *record;
}

Facts Session::facts() const { return {channel, record, file, given.chunk.value_or(0)}; }

bool Session::isBusy() const { return isRunning() || channel->hasPending(); }

StepId Session::runningStep() const {
  for (std::size_t index = isRunning() ? record->steps.size() : 0; index-- > 0;)
    if (record->steps[StepId(index)].status == Status::Running)
      return StepId(index);
  return {};
}

void Session::newChannel() {
  if (channel)
    channel->close();
  channel = std::make_shared<QueryChannel>(
      [this] { QMetaObject::invokeMethod(this, &Session::sendQueries, Qt::QueuedConnection); });
}

void Session::warmUp() {
  if (worker && workerIsFresh)
    return;
  worker = std::make_unique<WorkerProcess>(WorkerProcess::Listener{
      [this](Event event) { std::visit([this](auto &typed) { on(std::move(typed)); }, event); },
      [this](const WorkerDeath &death) { onDeath(death); }});
  workerIsFresh = true;
}

Result<Done> Session::open(Shared<Source> source, RunOptions options) {
  const int chunk = options.chunk.value_or(source->defaultChunk());
  const auto count = static_cast<int>(source->chunks().size());
  if (chunk < 0 || chunk >= count)
    return Error{"there is no chunk " + std::to_string(chunk) + " in " +
                 source->name().toStdString() + ": its chunks are 0 to " +
                 std::to_string(count - 1)};
  file = std::move(source);
  given = std::move(options);
  given.chunk = chunk;
  record = makeLarge<Run>();
  makeLarge<decltype(checkpoints)>(std::exchange(checkpoints, {})).reset();
  newChannel();
  startWorker(/*thenStop=*/false);
  Q_EMIT restarted();
  return Done{};
}

void Session::startWorker(bool thenStop) {
  warmUp();
  workerIsFresh = false;
  workerOnlyAnswers = thenStop;
  recovering = !record->steps.empty();
  OpenRequest request{.input = file->input(given.chunk.value_or(0)),
                      .wish = given.wish,
                      .presets = knownPresets,
                      .recovery = {record->steps, checkpoints, thenStop},
                      .opBudget = given.opBudget,
                      .tools = {given.tool, given.toolArguments,
                                findIreeProgram("iree-opt").toStdString(),
                                worker->folder().toStdString()},
                      .plugins = given.plugins};
  if (QFileInfo(file->name()).isDir())
    request.input.folder = file->name().toStdString();
  request.input.allowUnregisteredDialects = given.allowUnregisteredDialects;
  if (recovering && !record->pipeline.stages.empty())
    request.wish.pipeline = record->pipeline;
  worker->send(request);
  watchClock();
}

void Session::dropWorker() {
  worker.reset();
  recovering = false;
  channel->markAllUnsent();
}

StepId Session::firstStepToRerun(std::size_t sameStages) const {
  for (const Step &step : record->steps)
    if (!step.parent && step.stage >= 0 &&
        (std::cmp_greater_equal(step.stage, sameStages) ||
         (step.status != Status::Ok && step.status != Status::Skipped)))
      return step.id;
  return record->steps.nextId();
}

void Session::changePipeline(const Pipeline &pipeline) {
  if (!file)
    return;
  const auto &before = record->pipeline.stages;
  const auto same = std::ranges::mismatch(before, pipeline.stages).in1 - before.begin();
  const bool workerIsIdle =
      worker && !workerIsFresh && !workerOnlyAnswers && !recovering && !isBusy();
  if (!workerIsIdle)
    dropWorker();
  Run &run = editRun();
  given.wish.pipeline = run.pipeline = pipeline;
  run.preset.clear();
  run.reason = "your choice";
  newChannel();
  rerunFrom(firstStepToRerun(static_cast<std::size_t>(same)));
}

void Session::rerunFrom(StepId firstStep) {
  Run &run = editRun();
  run.steps.resize(firstStep.index());
  run.status = Status::Running;
  run.refusal.clear();
  checkpoints.erase(checkpoints.lower_bound(firstStep), checkpoints.end());
  if (worker && !run.steps.empty())
    worker->send(RerunRequest{run.pipeline, firstStep});
  else
    startWorker(/*thenStop=*/false);
  watchClock();
  Q_EMIT restarted();
}

void Session::cancel() {
  if (isBusy())
    interrupt(Status::Cancelled, "was cancelled");
}

void Session::sendQueries() {
  if (!channel->hasUnsent())
    return;
  if (record->steps.empty() && !isRunning())
    channel->failPending({"no input is open"});
  else if (!worker)
    startWorker(/*thenStop=*/true);
  else if (!recovering && !record->steps.empty())
    for (QueryRequest &request : channel->takeUnsent())
      worker->send(std::move(request));
  // While a pass runs, the clock is that pass's.
  if (!isRunning())
    watchClock();
}

void Session::watchClock() {
  constexpr double longestTimer = 2e9;
  stepClock.restart();
  if (isBusy())
    deadline.start(static_cast<int>(std::min(given.timeoutSeconds * 1000, longestTimer)));
  else
    deadline.stop();
  Q_EMIT busyChanged();
}

void Session::on(const PipelineChosen &chosen) {
  Run &run = editRun();
  run.pipeline = chosen.pipeline;
  run.preset = chosen.preset;
  run.reason = chosen.reason;
  run.allowsUnregisteredDialects = chosen.allowsUnregisteredDialects;
  run.tool = chosen.tool;
  given.wish.cameFromFile = chosen.cameFromFile;
  Q_EMIT pipelineChosen();
}

void Session::on(const Step &step) {
  editRun().steps.put(step.id, step);
  if (step.function.empty()) {
    watchClock();
    sendQueries();
  }
  Q_EMIT stepChanged(step.id);
}

void Session::on(Checkpoint checkpoint) {
  const StepId step = checkpoint.steps.front().id;
  checkpoints[step] = std::move(checkpoint);
}

void Session::on(const Recovered &recovered) {
  recovering = false;
  if (recovered.firstLost && isRunning()) {
    dropWorker();
    newChannel();
    rerunFrom(StepId(0));
    return;
  }
  watchClock();
  sendQueries();
}

void Session::on(const RunEnded &ended) {
  if (workerOnlyAnswers) {
    // The input no longer loads, so nothing can be recovered.
    dropWorker();
    channel->failPending({"the input cannot be loaded again"});
    return;
  }
  editRun().status = ended.status;
  editRun().refusal = ended.refusal;
  watchClock();
  sendQueries();
  Q_EMIT finished();
}

void Session::on(QueryAnswered answered) {
  const bool isLast = answered.isLast;
  channel->deliver(std::move(answered));
  if (isLast && !isRunning())
    watchClock();
}

void Session::onDeath(const WorkerDeath &death) {
  const std::string details = crashDetails(death.output);
  const std::string why = "crashed (" + death.cause + ")";
  if (isRunning() && death.output.find(queryCrashNote) != std::string::npos) {
    dropWorker();
    channel->failPending({"the compiler " + why + " " + details, Error::Kind::Crashed});
    newChannel();
    rerunFrom(firstStepToRerun(record->pipeline.stages.size()));
    return;
  }
  interrupt(Status::Crashed, why, details);
}

void Session::interrupt(Status status, const std::string &why, const std::string &details) {
  dropWorker();
  if (!isRunning()) {
    if (status == Status::Cancelled)
      channel->cancel();
    else
      channel->failPending({"the compiler " + why + (details.empty() ? "" : " " + details),
                            status == Status::Crashed ? Error::Kind::Crashed : Error::Kind::Other});
    watchClock();
    return;
  }
  const StepId innermost = runningStep();
  const double seconds = secondsInStep();
  Run &run = editRun();
  run.status = status;
  std::vector<Diagnostic> report = {{.message = "the pass " + why}};
  if (!details.empty())
    report.push_back({.severity = Severity::Note, .message = details});
  if (!innermost) {
    const std::string loader =
        given.tool.empty() ? "loading the input " : "loading the input in " + given.tool + " ";
    report.front().message = (run.steps.empty() ? loader : "the run ") + why;
    run.refusal = report;
  }
  for (StepId id = innermost; id; id = run.steps[id].parent) {
    Step &step = run.steps[id];
    step.status = status;
    step.seconds = seconds;
    if (id == innermost)
      step.diagnostics = report;
  }
  for (StepId id = innermost; id; id = record->steps[id].parent)
    Q_EMIT stepChanged(id);
  watchClock();
  sendQueries();
  Q_EMIT finished();
}

} // namespace bufscope
