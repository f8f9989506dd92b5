#include "core/engine/iree/Compile.h"

#include "core/engine/external/Replay.h"
#include "core/engine/ir/Tags.h"
#include "core/engine/iree/Dumps.h"
#include "core/engine/iree/IreeRun.h"
#include "core/engine/iree/Ops.h"

#include <llvm/ADT/StringExtras.h>
#include <mlir/IR/BuiltinOps.h>

#include <thread>

namespace bufscope {
namespace {

using namespace iree;
using llvm::StringRef;
using mlir::Operation;

/// It follows the conversion of the input, and is dumped only to mark that.
constexpr StringRef firstInFlow = "iree-abi-wrap-entry-points";
/// After it, binding fusion hides the offsets, and branches replace `scf.if`.
constexpr StringRef lastOnHost = "iree-stream-reuse-allocations";
/// By then, the copies of a buffer to itself are gone.
constexpr StringRef lastInDispatch = "iree-codegen-cleanup-buffer-alloc-view";
constexpr std::chrono::milliseconds patience(10);

std::string recordedPasses() {
  return llvm::join_items(",", firstInFlow, conversion, "iree-stream-materialize-copy-on-write",
                          elision, emplacement, "iree-stream-refine-usage",
                          "iree-stream-schedule-allocation", "iree-stream-layout-slices",
                          lastOnHost, elimination, bufferization, lastInDispatch);
}

/// Those on the host, or those inside executables. Declarations do not count.
std::vector<Operation *> functionsIn(Operation *root, bool inDispatches) {
  std::vector<Operation *> functions;
  root->walk<mlir::WalkOrder::PreOrder>([&](Operation *op) {
    if (!isFunction(op))
      return mlir::WalkResult::advance();
    if ((op->getParentOp() != root) == inDispatches && !op->getRegion(0).empty())
      functions.push_back(op);
    return mlir::WalkResult::skip();
  });
  return functions;
}

class Compilation {
public:
  Compilation(Tool &tool, const std::string &input, Transcript &transcript, int stage)
      : tool(tool), transcript(transcript), stage(stage), child(command(input), log) {}

  Status run() {
    transcript.begin({.stage = stage, .pass = std::string(inputPhase)});
    const Result<Done> followed = follow();
    if (transcript.isStopped())
      return Status::Cancelled;
    ToolEnd end = followed ? tool.finish(child, log)
                           : ToolEnd{Status::Failed, {{.message = followed.error().message}}};
    transcript.end(end.status, std::move(end.diagnostics));
    return end.status;
  }

private:
  struct Composed {
    OwnedOp root;
    /// The functions that were dumped, with the time that the pass took on each.
    std::vector<std::pair<std::string, double>> functions;
  };

  std::vector<std::string> command(const std::string &input) const {
    std::vector<std::string> flags = genericFormFlags();
    llvm::append_values(flags, "--mlir-print-ir-before=" + recordedPasses(),
                        "--mlir-print-ir-after=" + recordedPasses());
    if (llvm::none_of(tool.arguments(),
                      [](StringRef word) { return word.contains("dump-statistics"); }))
      llvm::append_values(flags, "--iree-scheduling-dump-statistics-format=json",
                          "--iree-scheduling-dump-statistics-file=" + statistics);
    return ireeCompileCommand(tool, input, folder, std::move(flags));
  }

  /// Leaves open the phase that the compiler was in when it ended.
  Result<Done> follow() {
    BUFSCOPE_TRY(host, followHost());
    if (transcript.isStopped() || transcript.openStep().pass != streamPhase)
      return Done{};
    const std::size_t expected =
        functionsIn(transcript.root()->get(), /*inDispatches=*/true).size();
    // A compile that has failed by now did so on the host.
    if (!child.isRunning() && !DumpTree::read(folder).hasDispatches)
      return Done{};
    transcript.openStep().statistic = readStatistic();
    transcript.openStep().isMilestone = true;
    nextPhase(codegenPhase);
    while (!transcript.isStopped() && child.isRunning() &&
           DumpTree::readDispatches(folder, lastInDispatch).finishedRuns() < expected)
      std::this_thread::sleep_for(5 * patience);
    for (const StringRef pass : {elimination, bufferization, lastInDispatch})
      if (const PassDumps dumps = DumpTree::readDispatches(folder, pass); !dumps.runs.empty()) {
        BUFSCOPE_TRY(recorded, record(dumps));
      }
    transcript.openStep().isMilestone = true;
    transcript.end();
    transcript.begin(
        {.stage = stage, .pass = "rest of codegen, and HAL", .fidelity = Fidelity::Unrecorded});
    return Done{};
  }

  Result<Done> followHost() {
    std::size_t taken = 0;
    for (bool isDone = false; !isDone && !transcript.isStopped();) {
      const bool hasEnded = !child.isRunning();
      const DumpTree tree = DumpTree::read(folder);
      isDone = hasEnded || tree.hasDispatches || hasMadeLastDecision(tree);
      // The last dumps may still be being written.
      const std::vector<PassDumps> passes = tree.hostPasses(/*withLast=*/isDone);
      for (; taken < passes.size(); ++taken) {
        BUFSCOPE_TRY(recorded, record(passes[taken]));
      }
      if (!isDone)
        std::this_thread::sleep_for(patience);
    }
    return Done{};
  }

  bool hasMadeLastDecision(const DumpTree &tree) const {
    const std::vector<PassDumps> passes = tree.hostPasses(/*withLast=*/true);
    return !passes.empty() && passes.back().pass == lastOnHost &&
           transcript.openStep().pass == streamPhase &&
           passes.back().finishedRuns() == passes.back().runs.size() &&
           passes.back().runs.size() ==
               functionsIn(transcript.root()->get(), /*inDispatches=*/false).size();
  }

  Bytes readStatistic() const {
    const Result<std::string> text = readFile(statistics);
    StringRef number =
        text ? StringRef(*text).split("\"transient-memory-size\":").second.ltrim() : "";
    std::int64_t bytes = 0;
    return number.consumeInteger(10, bytes) ? Bytes() : bytes;
  }

  void nextPhase(std::string_view name) {
    transcript.end();
    transcript.begin({.stage = stage, .pass = std::string(name)});
  }

  /// What other passes did since the last recorded one counts as the work of the phase.
  Result<Done> record(const PassDumps &dumps) {
    if (dumps.pass != firstInFlow && transcript.openStep().pass == inputPhase)
      nextPhase(flowPhase);
    BUFSCOPE_TRY(before, compose(dumps, &PassDumps::Run::before));
    transcript.advance(std::move(before.root));
    if (dumps.pass == firstInFlow) {
      nextPhase(flowPhase);
      return Done{};
    }
    if (transcript.openStep().pass == flowPhase)
      nextPhase(streamPhase);
    if (llvm::any_of(dumps.runs, [](const PassDumps::Run &run) { return run.after.empty(); }))
      return Done{};
    BUFSCOPE_TRY(after, compose(dumps, &PassDumps::Run::after));
    transcript.begin({.pass = dumps.pass, .role = ireeRoleOf(dumps.pass)});
    const auto known =
        dumps.pass == bufferization ? traceBufferization(after.root.get()) : Lineage::Forerunners();
    transcript.advance(std::move(after.root), known);
    if (after.functions.size() > 1)
      transcript.addFunctions(after.functions);
    double seconds = 0;
    for (const PassDumps::Run &run : dumps.runs)
      seconds += run.seconds;
    transcript.end(Status::Ok, {}, seconds);
    return Done{};
  }

  /// The ops of a tiled dispatch share a few locations, which cannot tell what was made for which.
  Lineage::Forerunners traceBufferization(Operation *after) {
    const SharedOp before = transcript.root();
    llvm::StringMap<Operation *> costly;
    for (Operation *function : functionsIn(after, /*inDispatches=*/true))
      function->walk([&](Operation *op) {
        if (!keyOf(op) && costsMemory(op))
          costly[symbolName(function)] = function;
      });
    Lineage::Forerunners known;
    if (costly.empty())
      return known;
    const mlir::OwningOpRef module =
        mlir::ModuleOp::create(mlir::UnknownLoc::get(after->getContext()));
    for (Operation *function : functionsIn(before->get(), /*inDispatches=*/true))
      if (costly.contains(symbolName(function)))
        module.get().push_back(function->clone());
    const Result<OwnedOp> replayed =
        replay(tool, module.get(), {{"func.func"}, bufferization.str()});
    if (!replayed)
      return known;
    const Numbering ops(module.get());
    for (Operation *twin : functionsIn(replayed->get(), /*inDispatches=*/false))
      pairWithReplay(costly[symbolName(twin)], twin, ops, known);
    return known;
  }

  /// The last state, with the dumped functions in the place of their older selves.
  Result<Composed> compose(const PassDumps &dumps, std::string PassDumps::Run::*side) {
    Composed made;
    llvm::StringMap<llvm::SmallVector<Operation *, 1>> older;
    for (const PassDumps::Run &run : dumps.runs) {
      BUFSCOPE_TRY(text, readFile(run.*side));
      BUFSCOPE_TRY(part, tool.ir().parse(text));
      if (!isFunction(part.get()))
        return Composed{std::move(part)};
      if (!made.root) {
        made.root = transcript.root()->get()->clone();
        for (Operation *function : functionsIn(made.root.get(), dumps.isInDispatch))
          older[symbolName(function)].push_back(function);
      }
      if (part.get()->getRegion(0).empty())
        continue;
      made.functions.emplace_back(symbolName(part.get()), run.seconds);
      auto &same = older[symbolName(part.get())];
      mlir::Block *block =
          same.empty() ? &made.root.get()->getRegion(0).front() : same.back()->getBlock();
      block->getOperations().insert(same.empty() ? block->end() : same.back()->getIterator(),
                                    part.release());
      if (!same.empty())
        same.pop_back_val()->erase();
    }
    // A function pass meets every function, so those on the host that it did not meet are gone.
    if (!dumps.isInDispatch)
      for (const auto &[name, left] : older)
        for (Operation *function : left)
          function->erase();
    return made;
  }

  Tool &tool;
  Transcript &transcript;
  int stage;
  std::string folder = tool.newPath();
  std::string log = tool.newPath();
  std::string statistics = tool.newPath();
  Child child;
};

} // namespace

StepRole ireeRoleOf(StringRef pass) {
  if (pass == elision || pass == emplacement)
    return StepRole::StreamCopies;
  if (pass == elimination)
    return StepRole::EmptyElimination;
  return pass == bufferization ? StepRole::OneShot : StepRole::Other;
}

std::vector<std::string> ireeCompileCommand(const Tool &tool, const std::string &input,
                                            const std::string &folder,
                                            std::vector<std::string> flags) {
  flags.insert(flags.begin(),
               {ireeSibling(tool.program(), "iree-compile"), input, "-o", "/dev/null",
                "--mlir-print-ir-tree-dir=" + folder, "--mlir-elide-elementsattrs-if-larger=32",
                "--mlir-elide-resource-strings-if-larger=32"});
  llvm::append_range(flags, tool.arguments());
  return flags;
}

Status compileWithIree(Tool &tool, const std::string &input, Transcript &transcript, int stage) {
  return Compilation(tool, input, transcript, stage).run();
}

} // namespace bufscope
