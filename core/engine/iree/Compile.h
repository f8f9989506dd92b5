// Steps through a whole `iree-compile`, by way of its dumps around the passes that decide.
#pragma once

#include "core/engine/external/Tool.h"
#include "core/engine/external/Transcript.h"

namespace bufscope {

inline constexpr std::string_view defaultIreePreset = "iree-cpu";

bool isIreeTool(llvm::StringRef path);
/// The path of IREE's program `name`, which lies beside `path`.
std::string ireeSibling(llvm::StringRef path, llvm::StringRef name);
/// Whether `text` has ops, types or attributes of a dialect that IREE reads and MLIR does not.
bool needsIree(llvm::StringRef text);

StepRole ireeRoleOf(llvm::StringRef pass);
/// For a step inside a dispatch: the pass that can analyse its input. `ran` is its stage.
std::optional<Stage> ireeAnalysisStage(const Step &step, const Stage &ran);

/// Records the phases flow, stream and codegen as steps of `stage`.
Status compileWithIree(Tool &tool, const std::string &input, Transcript &transcript, int stage);

} // namespace bufscope
