// Edits that give an op another destination.
#pragma once

#include "core/engine/fixes/Spelled.h"

namespace bufscope {

/// The tensor that `tensor` is a slice, a reshape or a cast of; else itself.
mlir::Value viewedTensor(mlir::Value tensor);
/// The destination that `result` is computed in, or null.
mlir::OpOperand *destinationOf(mlir::Value result);
/// Whether it stands for a `memref` that may be written, where someone may look for the result.
bool fillsGivenBuffer(mlir::OpOperand &destination);
/// Whether the op sets every element of this destination, and reads none.
bool overwrites(mlir::OpOperand &destination);
/// An input of an element-wise op that nothing needs afterwards, and that can hold its result.
mlir::Value deadInputFor(mlir::OpOperand &destination);

/// Each edit is none if it does not apply to that operand. New names never clash with each other.
class Destinations {
public:
  Destinations(const Spelled &text, const SourceTable &source) : text(text), source(source) {}

  /// A `tensor.empty`. An element-wise `linalg.generic` that reads the old one gets it as an input.
  std::optional<Edits> fresh(mlir::OpOperand &destination);
  /// A fill of its own, in place of a constant whose elements are all the same.
  std::optional<Edits> filled(mlir::OpOperand &destination);
  /// A fill or a broadcast of its own, in place of one that other ops or other trips use too.
  std::optional<Edits> unshared(mlir::OpOperand &destination);
  /// Uses `value` instead, and erases the old operand's op if nothing else needs it.
  std::optional<Edits> redirect(mlir::OpOperand &operand, mlir::Value value) const;

private:
  /// Ops to be put above one op.
  struct Prelude {
    mlir::Operation *user;
    std::vector<std::string> lines;
  };
  /// Adds `op`, and returns the name of its result, which starts with `role`.
  std::string define(Prelude &prelude, const std::string &role, const std::string &op);
  std::string defineEmpty(Prelude &prelude, mlir::Value like);
  std::optional<Edits> finish(const Prelude &prelude, mlir::OpOperand &operand,
                              const std::string &name) const;
  std::optional<Edits> passAsInput(mlir::OpOperand &destination);
  std::string newName(const std::string &role, mlir::Operation *user);

  const Spelled &text;
  const SourceTable &source;
  llvm::StringSet<> given;
};

} // namespace bufscope
