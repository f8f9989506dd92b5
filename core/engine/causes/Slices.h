// Compares the slices that ops extract and insert.
#pragma once

#include "core/engine/causes/Decided.h"
#include "core/model/Evidence.h"

#include <mlir/Interfaces/SubsetOpInterface.h>

namespace bufscope {

/// The value whose buffer `value` would be if nothing were out of place.
mlir::Value idealRoot(const Decided &decided, mlir::Value value);

/// The `tensor.extract_slice` whose result `value` is, or was computed in; or null.
mlir::Operation *sliceBehind(const Decided &decided, mlir::Value value);

/// None if `extract` takes exactly what `insert` replaces, or if they cannot be compared.
std::optional<Mismatch> findMismatch(const Decided &decided, mlir::Operation *extract,
                                     mlir::SubsetInsertionOpInterface insert);

/// The written and the read slice, if neither this read nor any other of the old contents can
/// overlap with the write.
std::vector<Ref> disjointSlices(const Decided &decided, mlir::OpOperand &write,
                                mlir::OpOperand &read);

} // namespace bufscope
