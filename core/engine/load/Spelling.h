// Gives the input's ops their tags, and writes down their names and places.
#pragma once

#include "core/engine/ir/SourceTable.h"

namespace bufscope {

/// Says what the input called its values, and where its ops stand.
class Spelling {
public:
  virtual ~Spelling() = default;
  virtual SourcePos posOf(mlir::Operation *op) const = 0;
  /// Without `%`; empty if the input gave none.
  virtual std::string nameOf(mlir::OpResult result) const = 0;
  virtual std::string nameOf(mlir::BlockArgument argument) const = 0;
};

void tagAll(mlir::Operation *root, const Spelling &spelling, SourceTable &source);

} // namespace bufscope
