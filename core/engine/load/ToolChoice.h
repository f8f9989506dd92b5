// Decides whether another compiler is to run, which one, and with what pipeline.
#pragma once

#include "core/engine/load/FileHints.h"
#include "core/model/Protocol.h"

#include <mlir/IR/Operation.h>

namespace bufscope {

/// Whether the user or the file's header asks for one. If not, the input may still need IREE.
bool asksForTool(const OpenRequest &request, const FileHints &hints);

/// A file can name a preset and passes, but never the program or its flags.
Result<PipelineChosen> chooseTool(const OpenRequest &request, const FileHints &hints,
                                  llvm::StringRef text, const std::string &embeddedPipeline);

/// Refuses the passes that a file may not ask of another compiler.
Result<Done> checkForFile(const Pipeline &pipeline);
/// The same for the passes that transform scripts in `input` name, whoever chose the pipeline.
Result<Done> checkScripts(mlir::Operation *input, const Pipeline &pipeline);

} // namespace bufscope
