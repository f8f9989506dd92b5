#include "core/engine/ir/Buffers.h"

#include <mlir/IR/TypeUtilities.h>
#include <mlir/Interfaces/FunctionInterfaces.h>
#include <mlir/Interfaces/ViewLikeInterface.h>

namespace bufscope {

mlir::Value underlyingBuffer(mlir::Value view) {
  while (auto op = view.getDefiningOp<mlir::ViewLikeOpInterface>())
    view = op.getViewSource();
  return view;
}

bool isFunctionArgument(mlir::Value value) {
  const auto argument = llvm::dyn_cast<mlir::BlockArgument>(value);
  return argument && argument.getOwner()->isEntryBlock() &&
         llvm::isa<mlir::FunctionOpInterface>(argument.getOwner()->getParentOp());
}

bool isTensor(mlir::Value value) { return llvm::isa<mlir::TensorType>(value.getType()); }

bool isBuffer(mlir::Value value) { return llvm::isa<mlir::BaseMemRefType>(value.getType()); }

bool canHold(mlir::Value buffer, mlir::Value tensor) {
  return isTensor(tensor) &&
         mlir::succeeded(mlir::verifyCompatibleShape(buffer.getType(), tensor.getType())) &&
         mlir::getElementTypeOrSelf(buffer) == mlir::getElementTypeOrSelf(tensor);
}

} // namespace bufscope
