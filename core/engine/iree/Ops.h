// The names of IREE's passes, and what the operands of its ops mean.
// The ops are known here only by name, in generic form.
#pragma once

#include "core/engine/ir/Census.h"

namespace bufscope::iree {

inline constexpr std::string_view inputPhase = "input conversion";
inline constexpr std::string_view flowPhase = "flow";
inline constexpr std::string_view streamPhase = "stream";
inline constexpr std::string_view codegenPhase = "codegen";
inline constexpr std::string_view halPhase = "HAL";

inline constexpr llvm::StringRef conversion = "iree-stream-conversion";
inline constexpr llvm::StringRef elision = "iree-stream-elide-async-copies";
inline constexpr llvm::StringRef emplacement = "iree-stream-emplace-allocations";
inline constexpr llvm::StringRef elimination = "iree-eliminate-empty-tensors";
inline constexpr llvm::StringRef bufferization = "iree-codegen-iree-comprehensive-bufferize";

inline bool is(mlir::Operation *op, llvm::StringRef name) {
  return op && op->getName().getStringRef() == name;
}

bool isResource(mlir::Type type);
inline bool isResource(mlir::Value value) { return isResource(value.getType()); }
/// Such as "transient", or "*" while it is open.
std::string lifetimeOf(mlir::Value resource);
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

/// The name of the function that `op` launches; empty if it is no dispatch.
std::string launchedBy(mlir::Operation *op);

} // namespace bufscope::iree
