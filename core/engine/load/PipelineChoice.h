// Decides which pipeline to run, and says why.
#pragma once

#include "core/engine/load/FileHints.h"
#include "core/engine/load/Loader.h"

namespace bufscope {

Result<PipelineChosen> choosePipeline(const OpenRequest &request, const FileHints &hints,
                                      const Loaded &loaded);

} // namespace bufscope
