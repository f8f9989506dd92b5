// Runs a pipeline stage by stage through MLIR's pass manager, and shows each pass to the recorder.
#pragma once

#include "core/engine/pipeline/Recorder.h"

#include <mlir/Pass/PassManager.h>

#include <atomic>
#include <thread>

namespace mlir {
class PassExecutionAction;
} // namespace mlir

namespace bufscope {

class Runner {
public:
  /// Builds the passes and loads the dialects that they need. A pipeline that `cameFromFile` may
  /// not run other programs or write files.
  static Result<std::unique_ptr<Runner>> prepare(mlir::MLIRContext &context, Pipeline pipeline,
                                                 bool cameFromFile);

  /// Runs the stages from `firstStage` on, on the calling thread.
  Status run(Recorder &recorder, std::size_t firstStage);

private:
  bool runStage(std::size_t index);
  void runPass(const mlir::PassExecutionAction &action, llvm::function_ref<void()> body);
  void runShare(const mlir::PassExecutionAction &action, llvm::function_ref<void()> body);
  void runTransformOp(Step step, llvm::ArrayRef<mlir::Operation *> targets,
                      llvm::function_ref<bool()> apply);

  Pipeline pipeline;
  bool cameFromFile = false;
  /// Null for a stage that is switched off.
  std::vector<std::unique_ptr<mlir::PassManager>> managers;

  Recorder *recorder = nullptr;
  std::thread::id thread;
  /// An action handler can skip a pass but not fail it, so the stage is failed afterwards.
  std::atomic<bool> hasRefused = false;
  /// Whether the stage is a single pass, whose run is the stage's own step.
  bool stageIsPass = false;
  /// How many passes, adaptors and transform interpreters are running on the root.
  int passDepth = 0;
  int adaptorDepth = 0;
  int scriptDepth = 0;
  /// Of the ops directly in the root, while nested passes run, which cannot move them.
  llvm::DenseMap<mlir::Operation *, std::uint32_t> places;
};

/// For one of MLIR's own passes.
StepRole roleOf(llvm::StringRef pass);

} // namespace bufscope
