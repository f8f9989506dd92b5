// One module on its way from the user's IR to the LLVM dialect, and the stages of that way.
#pragma once

#include "core/engine/ir/Program.h"
#include "core/runtime/Job.h"

#include <mlir/IR/Builders.h>
#include <mlir/IR/BuiltinOps.h>

namespace bufscope {

/// Keeps the record of steps. After the first error, further steps do nothing.
class Lowering {
public:
  /// Parses the job's IR. Each op gets a location that `opOf` reads.
  Lowering(mlir::MLIRContext &context, const Job &job, Outcome &outcome);

  explicit operator bool() const { return outcome.status == Status::Ok; }
  mlir::ModuleOp module() const { return *root; }
  /// Whether there is an op whose name starts with `prefix`.
  bool has(llvm::StringRef prefix) const;
  void fail(const std::string &message, mlir::Operation *at = nullptr);

  void step(llvm::StringRef name, llvm::function_ref<void()> work);
  void run(std::initializer_list<llvm::StringRef> passes);
  /// Leaves the module as it was if the pass fails.
  void attempt(llvm::StringRef pass);
  /// Calls a function of Hooks.cpp, all of whose arguments and results are indices.
  mlir::Operation *callHook(mlir::OpBuilder &builder, mlir::Location location, llvm::StringRef name,
                            llvm::ArrayRef<mlir::OpFoldResult> arguments, int results = 0) const;

  bool isForGpu() const { return job.task == Job::Task::CompileForCuda; }

  const Job &job;
  Outcome &outcome;

private:
  bool runOn(mlir::ModuleOp target, llvm::StringRef pass);

  mlir::OwningOpRef<mlir::ModuleOp> root;
  mlir::ScopedDiagnosticHandler handler;
  std::string complaint;
  OpId complaintAt;
  std::uint64_t lastText = 0;
};

std::optional<Element> elementOf(mlir::Type type);
/// None if the layout is not strided.
std::optional<Strided> layoutOf(mlir::MemRefType type);
std::vector<Signature> describeFunctions(mlir::ModuleOp module);

/// What the entry does not reach need not be something that can be lowered.
void dropUnreached(Lowering &lowering);
/// Turns the tensors that are left into buffers, as the job's `finish` says.
void bufferizeRest(Lowering &lowering);
/// Adds the calls to the tracer. The first must come before `bufferizeRest`, which drops its ops.
void watchRestrictBuffers(Lowering &lowering);
void watchBuffers(Lowering &lowering);
/// Takes globals out of the code, so that LLVM never sees a weight.
void extractGlobals(Lowering &lowering);
void expandSoftmax(mlir::ModuleOp module);
/// Moves each linalg op into a function, which for a GPU launches a kernel. Equal ops share one.
void outlineKernels(Lowering &lowering);
/// IREE's newer MLIR no longer has `linalg.add` and its like, so they become generics.
std::string textForIree(mlir::ModuleOp module);
/// Runs all of these but the last, and the passes down to the LLVM dialect.
void lowerToLlvm(Lowering &lowering);

} // namespace bufscope
