// Which ops of a block may move up without a change in what the program does.
#pragma once

#include <mlir/IR/Operation.h>

namespace bufscope {

/// The ops that have to move, in their order, so that all of `wanted` come before `target`: those
/// around them in its block, and what they depend on. None if that is not allowed.
std::optional<llvm::SmallVector<mlir::Operation *>>
planHoist(llvm::ArrayRef<mlir::Operation *> wanted, mlir::Operation *target);

} // namespace bufscope
