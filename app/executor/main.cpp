// bufscope-executor JOB OUTCOME: lowers one state of the IR, and runs it or compiles it for a GPU.
#include "app/executor/Lowering.h"
#include "app/executor/Native.h"
#include "core/engine/load/Loader.h"
#include "core/runtime/MemoryFile.h"

#include <llvm/TargetParser/Host.h>

#include <unistd.h>

int main(int argc, char **argv) {
  using namespace bufscope;
  const Result<Mapping> file = argc == 3 ? Mapping::of(argv[1]) : Error{};
  const std::optional<Job> job = file ? unpack<Job>(file->bytes()) : std::nullopt;
  if (!job) {
    llvm::errs() << "bufscope-executor is started by 'bufscope run', and is of no use alone\n";
    return 2;
  }
  // What a program prints before it is killed should not be lost.
  static_cast<void>(std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ));
  const Deliver deliver = [&](const Outcome &done) {
    return overwrite(argv[2], pack(done)) ? 0 : 1;
  };

  const std::unique_ptr<mlir::MLIRContext> context = makeContext();
  Outcome outcome;
  Lowering lowering(*context, *job, outcome);
  if (lowering && job->task == Job::Task::Describe)
    outcome.functions = describeFunctions(lowering.module());
  if (lowering && job->task == Job::Task::PrepareForIree) {
    dropUnreached(lowering);
    outcome.code = textForIree(lowering.module());
  }
  if (job->task != Job::Task::RunOnCpu && !lowering.isForGpu())
    _exit(deliver(outcome));
  lowerToLlvm(lowering);

  EntryPoint entry = nullptr;
  auto keep = [&](auto compiled, auto &place) {
    if (compiled)
      place = std::move(*compiled);
    else
      lowering.fail(compiled.error().message);
  };
  lowering.step("compile with LLVM", [&] {
    if (lowering.isForGpu())
      keep(compileToSharedObject(lowering.module(), outcome.program.entry), outcome.code);
    else
      keep(compileForHost(lowering.module(), outcome.program.entry), entry);
  });
  if (!entry)
    _exit(deliver(outcome));
  const Program program = std::exchange(outcome.program, {.isWatched = outcome.program.isWatched});
  outcome.device = llvm::sys::getHostCPUName();
  Device host;
  invoke(entry, program, job->call, host, outcome, deliver);
}
