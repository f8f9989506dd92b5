#include "core/engine/iree/Compile.h"

#include "core/engine/iree/Dumps.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include <thread>

namespace bufscope {
namespace {

using llvm::StringRef;
using mlir::Operation;

constexpr StringRef elimination = "iree-eliminate-empty-tensors";
constexpr StringRef bufferization = "iree-codegen-iree-comprehensive-bufferize";
/// After it, binding fusion hides the offsets, and branches replace `scf.if`.
constexpr StringRef lastOnHost = "iree-stream-reuse-allocations";
/// By then, the copies of a buffer to itself are gone.
constexpr StringRef lastInDispatch = "iree-codegen-cleanup-buffer-alloc-view";

const std::vector<StringRef> &recordedPasses() {
  static const std::vector<StringRef> passes = {"iree-stream-conversion",
                                                "iree-stream-materialize-copy-on-write",
                                                "iree-stream-elide-async-copies",
                                                "iree-stream-emplace-allocations",
                                                "iree-stream-refine-usage",
                                                "iree-stream-schedule-allocation",
                                                "iree-stream-layout-slices",
                                                lastOnHost,
                                                elimination,
                                                bufferization,
                                                lastInDispatch};
  return passes;
}

class Compilation {
public:
  Compilation(Tool &tool, const std::string &input, Transcript &transcript, int stage)
      : tool(tool), transcript(transcript), stage(stage), child(command(input), log) {}

  Status run() {
    transcript.begin({.stage = stage, .pass = "flow"});
    const Result<Done> followed = follow();
    if (transcript.isStopped())
      return Status::Cancelled;
    ToolEnd end = followed ? tool.finish(child, log)
                           : ToolEnd{Status::Failed, {{.message = followed.error().message}}};
    transcript.end(end.status, std::move(end.diagnostics));
    return end.status;
  }

private:
  std::vector<std::string> command(const std::string &input) const {
    const std::string passes = llvm::join(recordedPasses(), ",");
    std::vector<std::string> words = {ireeSibling(tool.program(), "iree-compile"),
                                      input,
                                      "-o",
                                      "/dev/null",
                                      "--mlir-print-ir-before=" + passes,
                                      "--mlir-print-ir-after=" + passes,
                                      "--mlir-print-ir-tree-dir=" + folder,
                                      "--mlir-elide-elementsattrs-if-larger=32"};
    llvm::append_range(words, genericFormFlags());
    llvm::append_range(words, tool.arguments());
    if (llvm::none_of(words, [](StringRef word) { return word.contains("dump-statistics"); }))
      llvm::append_values(words, "--iree-scheduling-dump-statistics-format=json",
                          "--iree-scheduling-dump-statistics-file=" + statistics);
    return words;
  }

  /// Leaves open the phase that the compiler was in when it ended.
  Result<Done> follow() {
    std::size_t taken = 0;
    for (bool hostIsDone = false; !hostIsDone && !transcript.isStopped();) {
      const bool hasEnded = !child.isRunning();
      const DumpTree tree = DumpTree::read(folder);
      hostIsDone = hasEnded || tree.hasDispatches;
      // The last dumps may still be being written.
      const std::vector<PassDumps> passes = tree.hostPasses(/*withLast=*/hostIsDone);
      for (; taken < passes.size(); ++taken) {
        BUFSCOPE_TRY(recorded, record(passes[taken], taken == 0 ? "stream" : ""));
      }
      if (!hostIsDone)
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    transcript.noteStatistic(readStatistic());
    if (transcript.isStopped() || !DumpTree::read(folder).hasDispatches)
      return Done{};
    nextPhase("codegen");
    if (!transcript.isStopped())
      child.wait();
    for (const StringRef pass : {elimination, bufferization, lastInDispatch})
      if (const PassDumps dumps = DumpTree::readDispatches(folder, pass); !dumps.runs.empty()) {
        BUFSCOPE_TRY(recorded, record(dumps, ""));
      }
    return Done{};
  }

  Bytes readStatistic() const {
    const Result<std::string> text = readFile(statistics);
    StringRef number =
        text ? StringRef(*text).split("\"transient-memory-size\":").second.ltrim() : "";
    std::int64_t bytes = 0;
    return number.consumeInteger(10, bytes) ? Bytes() : bytes;
  }

  void nextPhase(const std::string &name) {
    transcript.end();
    transcript.begin({.stage = stage, .pass = name});
  }

  /// What other passes did since the last recorded one counts as the work of the phase.
  Result<Done> record(const PassDumps &dumps, const std::string &opensPhase) {
    BUFSCOPE_TRY(before, compose(dumps, &PassDumps::Run::before));
    transcript.advance(std::move(before));
    if (!opensPhase.empty())
      nextPhase(opensPhase);
    if (llvm::any_of(dumps.runs, [](const PassDumps::Run &run) { return run.after.empty(); }))
      return Done{};
    names.clear();
    BUFSCOPE_TRY(after, compose(dumps, &PassDumps::Run::after));
    transcript.begin({.pass = dumps.pass, .role = ireeRoleOf(dumps.pass)});
    transcript.advance(std::move(after));
    if (names.size() > 1)
      transcript.addFunctions(names);
    double seconds = 0;
    for (const PassDumps::Run &run : dumps.runs)
      seconds += run.seconds;
    transcript.end(Status::Ok, {}, seconds);
    return Done{};
  }

  /// The last state, with the dumped functions in the place of their older selves.
  Result<OwnedOp> compose(const PassDumps &dumps, std::string PassDumps::Run::*side) {
    OwnedOp root;
    llvm::StringMap<llvm::SmallVector<Operation *, 1>> older;
    for (const PassDumps::Run &run : dumps.runs) {
      BUFSCOPE_TRY(text, readFile(run.*side));
      BUFSCOPE_TRY(part, tool.ir().parse(text));
      if (!isFunction(part.get()))
        return std::move(part);
      if (!root) {
        root = transcript.root()->clone();
        root.get()->walk([&](Operation *op) {
          if (isFunction(op) && (op->getParentOp() != root.get()) == dumps.isInDispatch)
            older[symbolName(op)].push_back(op);
        });
      }
      names.emplace_back(symbolName(part.get()), run.seconds);
      auto &same = older[symbolName(part.get())];
      mlir::Block *block =
          same.empty() ? &root.get()->getRegion(0).front() : same.back()->getBlock();
      block->getOperations().insert(same.empty() ? block->end() : same.back()->getIterator(),
                                    part.release());
      if (!same.empty())
        same.pop_back_val()->erase();
    }
    // A function pass meets every function, so those on the host that it did not meet are gone.
    for (const auto &[name, left] : older)
      for (Operation *op : left)
        if (!dumps.isInDispatch && !op->getRegion(0).empty())
          op->erase();
    return root;
  }

  Tool &tool;
  Transcript &transcript;
  int stage;
  std::string folder = tool.newPath();
  std::string log = tool.newPath();
  std::string statistics = tool.newPath();
  Child child;
  std::vector<std::pair<std::string, double>> names;
};

} // namespace

bool isIreeTool(StringRef path) {
  const StringRef name = llvm::sys::path::filename(path);
  return name == "iree-opt" || name == "iree-compile";
}

std::string ireeSibling(StringRef path, StringRef name) {
  return (llvm::sys::path::parent_path(path) + "/" + name).str();
}

bool needsIree(StringRef text) {
  for (const StringRef line : llvm::split(text, '\n'))
    for (const StringRef dialect :
         {"flow.", "stream.", "hal.", "util.", "torch.", "stablehlo.", "vhlo.", "chlo.", "iree_"})
      if (const std::size_t at = line.split("//").first.find(dialect);
          at != StringRef::npos && (at == 0 || StringRef(" \t\"!#").contains(line[at - 1])))
        return true;
  return false;
}

StepRole ireeRoleOf(StringRef pass) {
  if (pass == "iree-stream-elide-async-copies" || pass == "iree-stream-emplace-allocations")
    return StepRole::StreamCopies;
  if (pass == elimination)
    return StepRole::EmptyElimination;
  return pass == bufferization ? StepRole::OneShot : StepRole::Other;
}

std::optional<Stage> ireeAnalysisStage(const Step &step, const Stage &ran) {
  if (ireeRoleOf(step.pass) == StepRole::Other)
    return std::nullopt;
  Stage stage{ran.anchors, bufferization.str(), step.pass == bufferization ? step.options : ""};
  if (ran.name == wholeIreeCompile)
    stage.anchors = {"stream.executable", "builtin.module", "func.func"};
  return stage;
}

Status compileWithIree(Tool &tool, const std::string &input, Transcript &transcript, int stage) {
  return Compilation(tool, input, transcript, stage).run();
}

} // namespace bufscope
