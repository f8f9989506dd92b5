// What the operands of IREE's ops mean. The ops are known here only by name, in generic form.
#pragma once

#include "core/engine/ir/Census.h"

namespace bufscope::iree {

inline bool is(mlir::Operation *op, llvm::StringRef name) {
  return op && op->getName().getStringRef() == name;
}

bool isResource(mlir::Type type);
inline bool isResource(mlir::Value value) { return isResource(value.getType()); }
/// Such as "transient", or "*" while it is open.
std::string lifetimeOf(mlir::Value resource);
Bytes constantOf(mlir::Value value);
/// The value that gives the size of `resource`; null if unknown.
mlir::Value sizeOf(mlir::Value resource);
/// The operands of one of the groups that `operandSegmentSizes` marks off.
mlir::OperandRange segment(mlir::Operation *op, unsigned index);

/// The operand whose memory `result` is, after the op has written it. Null if there is none.
mlir::OpOperand *writtenInto(mlir::OpResult result);
bool isWritten(mlir::OpOperand &use);
/// The values that are the memory of `use`, or a part of it, further on.
llvm::SmallVector<mlir::Value, 2> viewsOf(mlir::OpOperand &use);

std::optional<BufferOp> asBufferOp(mlir::Operation *op);
/// Whether `op` stores its first operand, a tensor, into its second, a binding.
bool isStore(mlir::Operation *op);
bool isLoad(mlir::Operation *op);

} // namespace bufscope::iree
