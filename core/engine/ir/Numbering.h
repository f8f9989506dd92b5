// The ids of the ops and values in one piece of IR. A clone gets the same ids as its original.
#pragma once

#include "core/model/Analysis.h"
#include "core/model/Run.h"

#include <llvm/ADT/DenseMap.h>
#include <mlir/IR/Operation.h>

namespace bufscope {

class Numbering {
public:
  explicit Numbering(mlir::Operation *root);

  mlir::Operation *root() const { return ops[OpId(0)]; }
  mlir::Operation *operator[](OpId id) const { return ops[id]; }
  mlir::Value operator[](ValueId id) const { return values[id]; }
  mlir::OpOperand &operator[](Use use) const { return ops[use.op]->getOpOperand(use.operand); }
  OpId idOf(mlir::Operation *op) const { return opIds.lookup(op); }
  ValueId idOf(mlir::Value value) const { return valueIds.lookup(value); }
  Use idOf(mlir::OpOperand &operand) const {
    return {idOf(operand.getOwner()), static_cast<int>(operand.getOperandNumber())};
  }
  const Table<OpId, mlir::Operation *> &allOps() const { return ops; }
  const Table<ValueId, mlir::Value> &allValues() const { return values; }

private:
  Table<OpId, mlir::Operation *> ops;
  Table<ValueId, mlir::Value> values;
  llvm::DenseMap<mlir::Operation *, OpId> opIds;
  llvm::DenseMap<mlir::Value, ValueId> valueIds;
};

/// The arguments of all blocks directly inside `op`.
llvm::SmallVector<mlir::BlockArgument> argumentsOf(mlir::Operation *op);
/// The defining op, or for a block argument the op around its block.
mlir::Operation *ownerOf(mlir::Value value);
/// Of another compiler's ops, only the name tells.
bool isFunction(mlir::Operation *op);
/// The innermost function that is or contains `op`.
mlir::Operation *functionAround(mlir::Operation *op);
/// The symbol name of `op`, without `@`; empty if it has none or is null. A function with no
/// symbol goes by its kind.
std::string symbolName(mlir::Operation *op);
std::string typeText(mlir::Type type);
/// Without its type.
std::string attributeText(mlir::Attribute attribute);

OpPath pathTo(mlir::Operation *op, mlir::Operation *root);
/// Null if there is no op at `path`.
mlir::Operation *opAtPath(mlir::Operation *root, const OpPath &path);

} // namespace bufscope
