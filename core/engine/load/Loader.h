// Parses the input, and tags each of its ops and block arguments.
#pragma once

#include "core/engine/ir/SourceTable.h"
#include "core/engine/ir/State.h"
#include "core/model/Protocol.h"

#include <llvm/Support/MemoryBuffer.h>

#include <memory>
#include <optional>

namespace bufscope {

/// A context in which every upstream dialect, extension and pass is registered.
std::unique_ptr<mlir::MLIRContext> makeContext();

struct Loaded {
  /// Null if the input was refused; the diagnostics say why.
  OwnedOp root;
  /// The pipeline that a crash reproducer carries.
  std::string embeddedPipeline;
};

/// `file` is the whole file, of which `input` selects a part. Fills `source`.
Loaded load(mlir::MLIRContext &context, llvm::MemoryBufferRef file, const Input &input,
            SourceTable &source);

/// The same as `Loaded::embeddedPipeline`, for text that only another compiler can parse.
std::string reproducerPipeline(llvm::StringRef text, mlir::MLIRContext &context);

} // namespace bufscope
