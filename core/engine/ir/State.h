// One recorded version of the IR, ready for questions. It never changes, so threads may share it.
#pragma once

#include "core/engine/ir/Numbering.h"
#include "core/engine/ir/SourceTable.h"
#include "core/model/Listing.h"

#include <mlir/IR/OwningOpRef.h>

#include <map>
#include <memory>
#include <mutex>

namespace bufscope {

using OwnedOp = mlir::OwningOpRef<mlir::Operation *>;
using SharedOp = std::shared_ptr<const OwnedOp>;

inline SharedOp sharedClone(mlir::Operation *op) { return std::make_shared<OwnedOp>(op->clone()); }

class State : public Numbering {
public:
  State(StateId id, SharedOp ir, const SourceTable &source);

  StateId id() const { return stateId; }
  const SourceTable &source() const { return table; }
  /// Null if the op has not been made yet, or is gone.
  mlir::Operation *find(OpKey key) const { return byKey.lookup(packed(key)); }

  const std::string &nameOf(ValueId value) const;
  /// `%q` for the op that the user wrote as `%q = ...`, `@f` for a symbol, else the op's name.
  std::string labelOf(mlir::Operation *op) const;
  SourcePos posOf(mlir::Operation *op) const;
  Ref ref(mlir::Operation *op) const;
  Ref ref(mlir::Value value) const;

private:
  static std::uint64_t packed(OpKey key) { return (key.madeBy.index() << 32U) | key.serial; }

  StateId stateId;
  SharedOp owned;
  const SourceTable &table;
  llvm::DenseMap<std::uint64_t, mlir::Operation *> byKey;
  mutable std::once_flag named;
  mutable Table<ValueId, std::string> names;
};

} // namespace bufscope
