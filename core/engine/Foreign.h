// All that the engine asks about the dialects of other compilers. For an op or a type of which
// nothing is known, each answer is "no". IREE's answers are in the folder `iree`.
#pragma once

#include "core/engine/ir/Census.h"
#include "core/model/Evidence.h"
#include "core/model/Memory.h"

namespace bufscope {
class Inquiry;
}

namespace bufscope::foreign {

/// Whether values of `type` are buffers, though it is no `memref`.
bool isBuffer(mlir::Type type);
Bytes bytesOf(mlir::Value buffer);
/// The values that are the memory of `use`, or a part of it, further on.
llvm::SmallVector<mlir::Value, 2> viewsOf(mlir::OpOperand &use);
std::optional<BufferOp> bufferOpOf(mlir::Operation *op);
std::optional<AllocationKind> allocationKindOf(llvm::StringRef opName);
bool isCast(mlir::Operation *op);
/// Whether `op` makes a tensor of the handle that stands for an argument of the input.
bool importsArgument(mlir::Operation *op);
/// Whether `op` stores its first operand, a tensor, into its second, a buffer.
bool isStore(mlir::Operation *op);
bool isLoad(mlir::Operation *op);
/// What to call a function that has no name; empty if `opName` is no such op.
llvm::StringRef namelessFunction(llvm::StringRef opName);

/// The phase that `pass` opens when it runs during `phase`; empty if that one goes on.
std::string_view phaseOpenedBy(llvm::StringRef pass, std::string_view phase);
/// Whether `pass` runs One-Shot only on functions that have no tensor arguments.
bool bufferizesKernels(llvm::StringRef pass);

/// None if `op` is not of such a dialect.
std::optional<Causes::Item> explain(Inquiry &inquiry, const State &state, mlir::Operation *op,
                                    const Allocation &allocation);
/// Adds the inputs that are written in place, and the launches, as of `state`.
void addRemarks(Inquiry &inquiry, const State &state, Causes &causes);
/// None if the error is not one that is known here.
std::optional<Failure> traceFailure(Inquiry &inquiry, const Step &step);
void addMemory(const State &ir, bool inFull, MemoryFacts &facts);

} // namespace bufscope::foreign
