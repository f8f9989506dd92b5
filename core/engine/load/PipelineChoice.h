// Decides which pipeline to run, and says why.
#pragma once

#include "core/engine/load/FileHints.h"
#include "core/model/Protocol.h"

namespace bufscope {

/// What the choice depends on, besides the user's wish and the file's comments.
struct Circumstances {
  std::function<bool(llvm::StringRef)> hasDialect;
  /// The pipeline that a crash reproducer carries.
  std::string embeddedPipeline;
  std::string_view fallback = defaultPreset;
  /// False for another compiler, whose passes cannot be told from its other flags.
  bool knowsAllPasses = true;
};

Result<PipelineChosen> choosePipeline(const OpenRequest &request, const FileHints &hints,
                                      const Circumstances &given);

} // namespace bufscope
