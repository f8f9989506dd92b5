#include "core/engine/causes/Anchor.h"

#include "core/engine/Foreign.h"

#include <mlir/Interfaces/SubsetOpInterface.h>

namespace bufscope {

std::optional<Anchor> Anchor::of(mlir::Operation *op) {
  if (auto insert = llvm::dyn_cast_or_null<mlir::SubsetInsertionOpInterface>(op))
    return Anchor{op, &insert.getSourceOperand(), &insert.getDestinationOperand(),
                  insert.getValuesNeededToBuildSubsetExtraction()};
  if (foreign::isStore(op))
    return Anchor{op, &op->getOpOperand(0), &op->getOpOperand(1), op->getOperands().drop_front()};
  return std::nullopt;
}

} // namespace bufscope
