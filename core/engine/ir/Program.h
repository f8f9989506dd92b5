// Hands the part of a state that one function needs to the process that runs it.
#pragma once

#include "core/engine/ir/State.h"
#include "core/model/Result.h"

namespace bufscope {

/// A location that `opOf` reads, and that passes hand on.
mlir::Location locationFor(OpId op, mlir::MLIRContext &context);
OpId opOf(mlir::Location location);

/// As bytecode, in which each op has the location for its id. Functions and globals that `entry`
/// does not reach are left out.
Result<Done> writeProgram(const State &state, llvm::StringRef entry, const std::string &path);

} // namespace bufscope
