// Steps through a whole `iree-compile`, by way of its dumps around the passes that decide.
#pragma once

#include "core/engine/external/Tool.h"
#include "core/engine/external/Transcript.h"

namespace bufscope {

StepRole ireeRoleOf(llvm::StringRef pass);

/// Compiles `input` to nothing but the dumps that `flags` ask for, which go into `folder`.
std::vector<std::string> ireeCompileCommand(const Tool &tool, const std::string &input,
                                            const std::string &folder,
                                            std::vector<std::string> flags);

/// Records the phases of the compile as steps of `stage`.
Status compileWithIree(Tool &tool, const std::string &input, Transcript &transcript, int stage);

} // namespace bufscope
