// Sizes of tensors and buffers under a module's data layout, and trip counts of loops.
#pragma once

#include "core/model/Allocation.h"

#include <mlir/IR/BuiltinTypes.h>
#include <mlir/Interfaces/DataLayoutInterfaces.h>

namespace bufscope {

/// Caches what it learns, so one thread uses one.
class Sizer {
public:
  explicit Sizer(mlir::Operation *scope) : layout(mlir::DataLayout::closest(scope)) {}

  /// The distance between two elements of an array.
  Bytes elementBytes(mlir::Type element) const;
  /// The elements of a tensor or buffer, whatever lies between them.
  Bytes logicalBytes(mlir::Type type) const;
  /// What must be allocated for a buffer, with the gaps of a strided layout.
  Bytes spannedBytes(mlir::Type type) const;

private:
  mlir::DataLayout layout;
};

/// Unknown if either is, or if the product overflows.
Bytes times(Bytes left, Bytes right);
/// The constant number of times that the body of `loop` runs.
std::optional<std::int64_t> tripCount(mlir::Operation *loop);
/// Whether branches can lead from `block` back to it.
bool isInCycle(mlir::Block *block);
Trips tripsAround(mlir::Operation *op);

} // namespace bufscope
