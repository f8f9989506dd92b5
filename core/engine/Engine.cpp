#include "core/engine/Engine.h"

#include "core/engine/Answers.h"
#include "core/engine/dumps/Indexer.h"
#include "core/engine/inplace/Options.h"
#include "core/engine/iree/IreeRun.h"
#include "core/engine/load/Loader.h"
#include "core/engine/load/PipelineChoice.h"
#include "core/engine/load/Plugins.h"
#include "core/engine/load/ToolChoice.h"
#include "core/engine/pipeline/Runner.h"

#include <llvm/Support/PrettyStackTrace.h>
#include <mlir/Bytecode/BytecodeReader.h>

#include <shared_mutex>

namespace bufscope {
namespace {

bool hasDialect(mlir::Operation *root, llvm::StringRef dialect) {
  return root
      ->walk([&](mlir::Operation *op) {
        return op->getName().getDialectNamespace() == dialect ? mlir::WalkResult::interrupt()
                                                              : mlir::WalkResult::advance();
      })
      .wasInterrupted();
}

Error passesOnDumps() {
  return {"passes cannot run on saved dumps; save one step as a file of its own, with 'bufscope ir "
          "FILE --step N' or by exporting it, and open that"};
}

} // namespace

class Engine::Workings {
public:
  explicit Workings(EventSink send) : send(std::move(send)) {}

  void serve(OpenRequest request) {
    const Stopwatch clock;
    const Input &input = request.input;
    auto opened = llvm::MemoryBuffer::getFile(input.path);
    if (!opened)
      return refuse({"cannot read the input: " + opened.getError().message()});
    const llvm::MemoryBuffer &file = **opened;
    const llvm::StringRef text = file.getBuffer();
    const llvm::StringRef chunk = text.slice(input.begin, input.end);
    const llvm::StringRef whole = text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
    const FileHints hints = mlir::isBytecode(file) ? FileHints() : FileHints::read(whole, chunk);
    if (const Result<Done> added = loadPlugins(request.plugins, *context); !added)
      return refuse(added.error());
    const int dumpCount = mlir::isBytecode(file) ? 0 : countDumps(whole);
    if (dumpCount > 1 || !input.folder.empty())
      return serveDumps(std::move(request), std::move(*opened), whole);
    if (asksForTool(request, hints))
      return serveWithTool(std::move(request), hints, chunk);
    context->allowUnregisteredDialects(input.allowUnregisteredDialects ||
                                       hints.allowsUnregisteredDialects());
    DiagnosticCapture diagnostics(source);
    Loaded loaded = load(*context, file, input, source);
    // One dump is an input like any other, unless messages are mixed in.
    if (!loaded.root && dumpCount > 0 && (!needsIree(chunk) || request.tools.iree.empty()))
      return serveDumps(std::move(request), std::move(*opened), whole);
    if (!loaded.root && request.wish.preset.empty() && needsIree(chunk))
      return serveWithTool(std::move(request), hints, chunk);
    if (!loaded.root)
      return send(RunEnded{Status::Failed, diagnostics.take()});

    Result<PipelineChosen> chosen = choosePipeline(
        request, hints, {std::bind_front(hasDialect, loaded.root.get()), loaded.embeddedPipeline});
    if (chosen) {
      chosen->allowsUnregisteredDialects = context->allowsUnregisteredDialects();
      cameFromFile = chosen->cameFromFile;
      if (request.recovery.steps.empty())
        send(*chosen);
    }
    // Dialects load before the input is announced, since no query may run while they do.
    auto runner = chosen ? prepare(chosen->pipeline) : chosen.error();
    history.emplace(*context, source, request.opBudget);
    answers.emplace(*history);
    recorder.emplace(std::move(loaded.root), *history, source, send);
    recorder->recover(std::move(request.recovery));
    recorder->recordInput(clock.seconds());
    run(*recorder, runner, 0);
  }

  void serve(const RerunRequest &request) {
    std::unique_lock alone(gate);
    if (!answers || (!tool && (!recorder || !history)))
      return refuse(dumps ? passesOnDumps() : Error{"no input is open"});
    const int lastStage =
        (tool ? tool->history() : *history).step(StepId(request.firstStep.index() - 1)).stage;
    answers->forgetFrom(request.firstStep);
    if (recorder) {
      recorder->rewind(request.firstStep);
      auto runner = prepare(request.pipeline);
      alone.unlock();
      return run(*recorder, runner, lastStage + 1);
    }
    tool->rewind(request.firstStep);
    alone.unlock();
    runInTool(request.pipeline, lastStage + 1);
  }

  void serve(const QueryRequest &request) {
    const std::shared_lock together(gate);
    const std::string note(queryCrashNote);
    const llvm::PrettyStackTraceString crashNote(note.c_str());
    const std::optional<Query> query = decode<Query>(request.query);
    const std::string answer =
        encode<Answer>(query && answers ? answers->answer(*query) : Error{"no input is open"});
    constexpr std::size_t partSize = std::size_t{1} << 18U;
    for (std::size_t at = 0; at < answer.size(); at += partSize)
      send(QueryAnswered{request.id, answer.substr(at, partSize), at + partSize >= answer.size()});
  }

private:
  void serveWithTool(OpenRequest request, const FileHints &hints, llvm::StringRef chunk) {
    Result<PipelineChosen> chosen =
        chooseTool(request, hints, chunk, reproducerPipeline(chunk, *context));
    if (!chosen)
      return refuse(chosen.error());
    cameFromFile = chosen->cameFromFile;
    source.fileName = request.input.name;
    tool = isIreeTool(chosen->tool.path)
               ? std::make_unique<IreeRun>(*chosen, request.tools.folder, source)
               : std::make_unique<ToolRun>(*chosen, request.tools.folder, source);
    // Blank lines keep a chunk's line numbers true.
    std::vector<Diagnostic> refusal =
        tool->load(std::string(request.input.linesBefore, '\n') + chunk.str(), request.opBudget);
    if (!refusal.empty())
      return send(RunEnded{Status::Failed, std::move(refusal)});
    chosen->tool.version = tool->version();
    if (request.recovery.steps.empty())
      send(*chosen);
    answers.emplace(tool->history(), tool.get(), &tool->dumps());
    tool->recordInput(std::move(request.recovery), send);
    runInTool(chosen->pipeline, 0);
  }

  void serveDumps(OpenRequest request, std::unique_ptr<llvm::MemoryBuffer> file,
                  llvm::StringRef log) {
    files.push_back(std::move(file));
    if (request.wish.pipeline || !request.wish.preset.empty())
      return refuse(passesOnDumps());
    context->allowUnregisteredDialects();
    // No dialect may load while a query runs.
    context->loadAllAvailableDialects();
    History &record = history.emplace(*context, source, request.opBudget);
    DumpedStates &states = dumps.emplace(record, embeddedDumpParser(*context));
    answers.emplace(record, nullptr, &states);
    if (request.recovery.steps.empty())
      send(PipelineChosen{.reason = "read from saved dumps"});
    Journal journal(record, std::move(request.recovery), send);
    Indexer indexer(journal, states);
    Result<Done> read = Done{};
    if (request.input.folder.empty())
      readLog(log, indexer);
    else
      read = readFolder(request.input.folder, files, indexer);
    const Result<Status> status = read ? indexer.finish() : read.error();
    journal.finishRecovery();
    if (!status)
      refuse(status.error());
    else if (!journal.isStopped())
      send(RunEnded{*status, {}});
  }

  void runInTool(const Pipeline &pipeline, std::size_t firstStage) {
    if (const Result<Done> allowed = cameFromFile ? checkForFile(pipeline) : Done{}; !allowed)
      return refuse(allowed.error());
    if (const Result<Done> allowed = checkScripts(tool->history().ir(StateId(0))->get(), pipeline);
        !allowed)
      return refuse(allowed.error());
    if (const std::optional<Status> status = tool->run(pipeline, firstStage))
      send(RunEnded{*status, {}});
  }

  Result<std::unique_ptr<Runner>> prepare(const Pipeline &pipeline) {
    BUFSCOPE_TRY(runner, Runner::prepare(*context, pipeline, cameFromFile));
    // The pass itself does not check its heuristic, and its behaviour is then undefined.
    for (const Stage &stage : pipeline.stages)
      if (stage.enabled && stage.name == "one-shot-bufferize") {
        BUFSCOPE_TRY(options, OneShotOptions::parse(stage.options));
      }
    return std::move(runner);
  }

  void run(Recorder &into, Result<std::unique_ptr<Runner>> &runner, std::size_t firstStage) {
    const Status status = runner ? (*runner)->run(into, firstStage) : Status::Failed;
    into.finishRecovery();
    runner ? send(RunEnded{status, {}}) : refuse(runner.error());
  }

  void refuse(const Error &error) { send(RunEnded{Status::Failed, {{.message = error.message}}}); }

  EventSink send;
  std::unique_ptr<mlir::MLIRContext> context = makeContext();
  SourceTable source;
  bool cameFromFile = false;
  std::optional<History> history;
  std::unique_ptr<ToolRun> tool;
  DumpFiles files;
  std::optional<DumpedStates> dumps;
  std::optional<Answers> answers;
  std::optional<Recorder> recorder;
  /// Queries share it; a rerun takes it alone while it changes the history and the context.
  std::shared_mutex gate;
};

Engine::Engine(EventSink send) : workings(std::make_unique<Workings>(std::move(send))) {
  llvm::setBugReportMsg("");
  llvm::EnablePrettyStackTrace();
}

Engine::~Engine() = default;

void Engine::handle(Request request) {
  std::thread([this, request = std::move(request)]() mutable {
    std::visit([this](auto &typed) { workings->serve(std::move(typed)); }, request);
  }).detach();
}

} // namespace bufscope
