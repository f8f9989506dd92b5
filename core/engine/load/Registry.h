// What MLIR's pass registry knows.
#pragma once

#include "core/model/Pipeline.h"

#include <mlir/Pass/PassManager.h>

namespace bufscope {

PassCatalog readCatalog();

/// The stage for the `mlir-opt` flag `--name=options`, nested as `mlir-opt` would nest it.
Result<Stage> stageForFlag(llvm::StringRef name, llvm::StringRef options);

/// Adds `stage` to a pass manager for modules.
Result<Done> addStage(mlir::OpPassManager &manager, const Stage &stage);

} // namespace bufscope
