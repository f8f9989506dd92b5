// States as bytecode: to hand them out of the worker, or to keep them in less memory.
#pragma once

#include "core/engine/ir/State.h"

namespace bufscope {

/// Complete with weights and tags, for another process to read.
std::string exportState(mlir::Operation *root);
OwnedOp importState(llvm::StringRef bytecode, mlir::MLIRContext &context);

/// Refers to the context's attributes by address, so it copies no weights and is for this process.
std::string packState(mlir::Operation *root);
OwnedOp unpackState(llvm::StringRef bytecode, mlir::MLIRContext &context);

} // namespace bufscope
