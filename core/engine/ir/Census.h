// Recognises the ops that allocate, copy and free.
#pragma once

#include "core/engine/ir/Sizes.h"
#include "core/engine/ir/State.h"
#include "core/model/Allocation.h"

namespace bufscope {

struct BufferOp {
  AllocationKind kind;
  /// What is copied; null for an allocation.
  mlir::Value source;
  /// What is allocated or copied into.
  mlir::Value target;
  /// Where the buffers' types have no size, one of these gives it.
  mlir::Value length;
  mlir::Type contents;

  Bytes bytes(const Sizer &sizer) const;
};

/// The number, if `value` is a constant integer. Its op need not be registered.
Bytes constantOf(mlir::Value value);
/// A clone counts as a copy, and so does a `linalg` op on buffers that only copies.
std::optional<BufferOp> asBufferOp(mlir::Operation *op);
/// The buffer that `op` frees, or null.
mlir::Value freedBy(mlir::Operation *op);
/// Whether `op` has an effect other than to free.
bool doesWork(mlir::Operation *op);
/// Adds `op`, without the ops inside it.
void count(mlir::Operation *op, const Sizer &sizer, Totals &totals);

Allocations listAllocations(const State &state);

} // namespace bufscope
