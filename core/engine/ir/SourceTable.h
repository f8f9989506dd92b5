// The names and places that the user's text gave its ops and values.
#pragma once

#include "core/model/Diagnostic.h"

#include <llvm/ADT/StringSet.h>
#include <mlir/IR/Operation.h>

#include <string>
#include <vector>

namespace bufscope {

struct SourceValue {
  /// Without `%`. The results of `%end:2` are `end#0` and `end#1`. Empty if never spelled.
  std::string name;
  mlir::Type type;
  bool isUsed = true;
};

/// An op or a block argument of the input.
struct SourceEntry {
  SourcePos pos;
  /// The op's results, or the argument itself.
  llvm::SmallVector<SourceValue, 1> values;
  /// For a block argument: the op around it, and which of that op's blocks it belongs to.
  OpKey owner;
  unsigned block = 0;
  /// For an op: how many of the following entries are the arguments of its blocks.
  unsigned argumentCount = 0;
};

struct SourceTable {
  std::string fileName;
  /// Indexed by the serial of a key from step 0.
  std::vector<SourceEntry> entries;
  /// Every name that the user defined, without `%` and `#n`.
  llvm::StringSet<> names;
  /// Whether the input spelled out locations, which exports must then keep.
  bool hasOwnLocations = false;

  const SourceEntry *find(OpKey key) const {
    return key.isFromSource() && key.serial < entries.size() ? &entries[key.serial] : nullptr;
  }
  SourcePos posOf(OpKey key) const {
    const SourceEntry *entry = find(key);
    return entry ? entry->pos : SourcePos();
  }
};

} // namespace bufscope
