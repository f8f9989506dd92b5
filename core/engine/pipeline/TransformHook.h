// Makes the bufferization ops of a transform script visible as steps.
#pragma once

#include "core/model/Run.h"

#include <mlir/IR/Operation.h>

#include <functional>

namespace bufscope {

/// While it lives, a bufferization op that a transform script applies on this thread is handed to
/// `around`, which must call `apply` to run it. That returns whether it succeeded.
///
/// MLIR reports nothing while it interprets a script, so the ops' `apply` methods are wrapped.
class TransformHook {
public:
  using Around = std::function<void(Step step, llvm::ArrayRef<mlir::Operation *> targets,
                                    llvm::function_ref<bool()> apply)>;

  TransformHook(mlir::MLIRContext &context, Around around);
  ~TransformHook();
  TransformHook(const TransformHook &) = delete;
  TransformHook &operator=(const TransformHook &) = delete;

private:
  Around around;
};

} // namespace bufscope
