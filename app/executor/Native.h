// From the LLVM dialect to machine code.
#pragma once

#include "core/runtime/Invoke.h"

#include <llvm/ADT/StringRef.h>

namespace mlir {
class Operation;
}

namespace bufscope {

inline constexpr llvm::StringRef kernelPrefix = "bufscope_kernel_";
/// A function named so is called on all cores, with its last two arguments set to the number of
/// the part to do and the count of parts.
inline constexpr llvm::StringRef sharedKernelPrefix = "bufscope_kernel_shared_";

/// For this machine's processor. The code stays until the process ends.
Result<EntryPoint> compileForHost(mlir::Operation *module, const Signature &entry);
/// The host's side of a GPU program, as a shared object for any processor of this architecture.
Result<std::string> compileToSharedObject(mlir::Operation *module, const Signature &entry);

} // namespace bufscope
