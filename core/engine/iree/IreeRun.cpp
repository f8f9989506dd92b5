#include "core/engine/iree/IreeRun.h"

#include "core/engine/dumps/Indexer.h"
#include "core/engine/external/Replay.h"
#include "core/engine/iree/Compile.h"
#include "core/engine/iree/Conversion.h"
#include "core/engine/iree/Decisions.h"
#include "core/engine/iree/Ops.h"
#include "core/model/IreeDialects.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace bufscope {

using llvm::StringRef;

bool isIreeTool(StringRef path) {
  const StringRef name = llvm::sys::path::filename(path);
  return name == "iree-opt" || name == "iree-compile";
}

std::string ireeSibling(StringRef path, StringRef name) {
  return (llvm::sys::path::parent_path(path) + "/" + name).str();
}

bool needsIree(StringRef text) {
  for (const StringRef line : llvm::split(text, '\n'))
    for (const StringRef dialect : ireeDialects)
      if (const std::size_t at = line.split("//").first.find(dialect);
          at != StringRef::npos && (at == 0 || StringRef(" \t\"!#").contains(line[at - 1])))
        return true;
  return false;
}

std::string IreeRun::version() {
  return "IREE" + versionOf(ireeSibling(tool().program(), "iree-compile"));
}

Status IreeRun::runStage(const Stage &stage, int index, std::string &input) {
  if (stage.name == wholeIreeCompile)
    return compileWithIree(tool(), input, transcript(), index);
  return stage.name == everyIreePass ? listEveryPass(index, input)
                                     : ToolRun::runStage(stage, index, input);
}

Status IreeRun::listEveryPass(int index, const std::string &input) {
  transcript().moveTo(StateId(0), history().step(StepId(0)).totalsAfter);
  transcript().begin({.stage = index, .pass = "every pass", .fidelity = Fidelity::Dumped});
  const std::string folder = tool().newPath();
  const std::string log = tool().newPath();
  Child child(ireeCompileCommand(tool(), input, folder,
                                 {"--mlir-print-ir-after-all", "--mlir-print-ir-after-change",
                                  "--mlir-print-debuginfo"}),
              log);
  ToolEnd end = tool().finish(child, log);
  Indexer indexer(transcript(), dumps());
  const Result<Done> read = readFolder(folder, dumpFiles, indexer);
  if (const Result<Status> indexed = read ? indexer.finish() : read.error();
      !indexed && end.status == Status::Ok)
    end = {Status::Failed, {{.message = indexed.error().message}}};
  transcript().end(end.status, std::move(end.diagnostics));
  return end.status;
}

StepRole IreeRun::roleInTool(StringRef pass) const {
  const StepRole role = ireeRoleOf(pass);
  return role == StepRole::Other ? ToolRun::roleInTool(pass) : role;
}

Stage IreeRun::analysisStage(const Step &step, const Stage &ran) const {
  if (ireeRoleOf(step.pass) == StepRole::Other)
    return ToolRun::analysisStage(step, ran);
  Stage stage{ran.anchors, iree::bufferization.str(),
              step.pass == iree::bufferization ? step.options : ""};
  if (ran.name == wholeIreeCompile)
    stage.anchors = {"stream.executable", "builtin.module", "func.func"};
  return stage;
}

Result<Analysis> IreeRun::analyze(const State &before, const Step &step) {
  if (step.role != StepRole::StreamCopies)
    return ToolRun::analyze(before, step);
  BUFSCOPE_TRY(after, history().state(step.after));
  return readStreamDecisions(before, *after, step);
}

Result<Conversion> IreeRun::convert(Inquiry &inquiry) {
  const Steps &steps = inquiry.run().steps;
  const auto step = std::ranges::find_if(steps, [](const Step &one) {
    return one.pass == iree::conversion && one.status == Status::Ok &&
           one.fidelity == Fidelity::Followed;
  });
  if (step == steps.end())
    return Error{iree::conversion.str() + " has not run to its end as a step of its own"};
  const Result<OwnedOp> replayed = replay(tool(), history().ir(step->before)->get(),
                                          {.name = step->pass, .options = step->options});
  return iree::readConversion(inquiry, *step, replayed ? replayed->get() : nullptr);
}

} // namespace bufscope
