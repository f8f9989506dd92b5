// Makes a smaller module from the input, and keeps its functions whole around what is left.
#pragma once

#include "core/engine/ir/State.h"
#include "core/model/Cut.h"

namespace bufscope {

/// Works on a copy of `input`, which may be of unknown dialects. `names` gains the new arguments.
Result<SharedOp> applyCuts(mlir::Operation *input, const CutQuery &query, SourceTable &names);

} // namespace bufscope
