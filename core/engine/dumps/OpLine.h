// What can be told about an op from its printed line alone, whatever its dialect.
#pragma once

#include "core/model/Allocation.h"

#include <llvm/ADT/StringRef.h>

namespace bufscope {

struct OpLine {
  /// `text` starts at the line, and may go on past it. None if no op starts there.
  static std::optional<OpLine> read(llvm::StringRef text);

  /// Such as `%a, %b:2`.
  llvm::StringRef results;
  llvm::StringRef name;
  /// The rest of the line.
  llvm::StringRef rest;
  std::optional<AllocationKind> kind;

  bool opensRegion() const { return rest.ends_with("{"); }
  bool isGeneric() const { return rest.starts_with("\""); }
  bool isFunction() const;
  bool isModule() const { return name.ends_with("module"); }
  /// The symbol that it defines, without `@`, or what a function with none is called.
  llvm::StringRef symbol() const;
  /// The first buffer type on the line.
  llvm::StringRef bufferType() const;
  Bytes bytes() const;
  Totals totals() const;
};

/// Takes the first line off `text`, and returns it without its line break.
llvm::StringRef takeLine(llvm::StringRef &text);
inline std::size_t indentOfLine(llvm::StringRef line) {
  return line.size() - line.ltrim(' ').size();
}
/// Some code, split at its first `loc(...)` that is not in a string.
struct AroundLocation {
  explicit AroundLocation(llvm::StringRef code);

  llvm::StringRef before;
  /// What is between the brackets.
  llvm::StringRef location;
  llvm::StringRef after;
};
/// The length of the name at the start of `text`.
std::size_t nameLength(llvm::StringRef text);

} // namespace bufscope
