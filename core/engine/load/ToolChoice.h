// Decides whether another compiler is to run, which one, and with what pipeline.
#pragma once

#include "core/engine/load/FileHints.h"
#include "core/model/Protocol.h"

namespace bufscope {

/// Whether the user or the file's header asks for one. If not, the input may still need IREE.
bool asksForTool(const OpenRequest &request, const FileHints &hints);

/// A file can name a preset and passes, but never the program or its flags.
Result<PipelineChosen> chooseTool(const OpenRequest &request, const FileHints &hints,
                                  llvm::StringRef text);

/// Refuses the passes that a file may not ask of another compiler.
Result<Done> checkForFile(const Pipeline &pipeline);

} // namespace bufscope
