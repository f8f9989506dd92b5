// Locations that carry an op's identity, so that it can be followed across passes.
//
// A tag wraps the location that the op had. Passes hand locations on to the ops that they create,
// so the tags inside a tag are the op's ancestors, and the innermost location is the original.
#pragma once

#include "core/model/Ids.h"

#include <mlir/IR/Location.h>
#include <mlir/IR/Operation.h>

namespace bufscope {

mlir::Location tagged(OpKey key, mlir::Location inner);
/// The key of `location` if it is itself a tag.
OpKey ownKey(mlir::Location location);
inline OpKey keyOf(mlir::Operation *op) { return ownKey(op->getLoc()); }
/// The tags in `location` from the outside in. Of fused locations, the first with a tag counts.
llvm::SmallVector<OpKey, 4> lineage(mlir::Location location);
/// The op or block argument of the input that `location` descends from.
OpKey sourceKey(mlir::Location location);

/// Gives every op and block argument under `root` its original location back.
void stripTags(mlir::Operation *root);
/// Bytecode cannot hold tags. These two turn them into name locations, and back.
void spellOutTags(mlir::Operation *root);
void readBackTags(mlir::Operation *root);

} // namespace bufscope
