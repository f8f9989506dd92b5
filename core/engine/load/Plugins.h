// Loads out-of-tree dialects and passes, as `mlir-opt` does.
#pragma once

#include "core/model/Protocol.h"

#include <mlir/IR/MLIRContext.h>

namespace bufscope {

Result<Done> loadPlugins(const Plugins &plugins, mlir::MLIRContext &context);

} // namespace bufscope
