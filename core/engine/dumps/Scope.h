// Dumped IR as a tree of the ops on which a pass can run, so that the dump of one function can take
// the place of its older self. It never changes, and only points into the dumps' text.
#pragma once

#include "core/engine/dumps/OpLine.h"

#include <llvm/ADT/StringMap.h>

#include <memory>
#include <set>

namespace bufscope {

struct Scope;
using ScopePtr = std::shared_ptr<const Scope>;
/// At each level, the position among the parts.
using ScopePath = std::vector<std::size_t>;

struct Scope {
  /// Reads one dump off the start of `text`, whose first line is `line`. With 0, no lines are
  /// counted. Null if the text ends, or the next dump starts, before this one is whole.
  static ScopePtr read(llvm::StringRef &text, int &line);
  /// A module around `function`.
  static ScopePtr around(ScopePtr function);

  /// Either some lines of this op's own, or an op inside it.
  struct Part {
    llvm::StringRef text;
    int firstLine = 0;
    ScopePtr inner;
  };

  OpLine op;
  llvm::StringRef symbol;
  std::size_t indent = 0;
  std::vector<Part> parts;
  /// A module's dump has aliases where that of a function spells the attributes out.
  std::shared_ptr<const llvm::StringMap<std::string>> aliases;
  /// Both are of the whole, and after that of the op's own lines.
  Totals totals;
  std::size_t hash = 0;
  Totals ownTotals;
  std::size_t ownHash = 0;

  const Scope &at(const ScopePath &path) const;
  struct Match {
    /// None if there is no older self.
    std::optional<ScopePath> path;
    /// Several functions have its name, and it equals none of them.
    bool isGuess = false;
  };
  /// Where the older self of `dump` is. Of ops with one name, those that the same pass has `taken`
  /// already come last.
  Match locate(const Scope &dump, const std::set<ScopePath> &taken = {}) const;
  /// With no `path`, `dump` is added.
  ScopePtr with(const std::optional<ScopePath> &path, ScopePtr dump) const;
  /// Each of `functions` in the place of the one of its name directly inside, or added. Gives back
  /// those that they replace, or null.
  ScopePtr withFunctions(std::vector<ScopePtr> &functions) const;

  struct Text {
    std::string text;
    /// For each line: where it starts in the file of dumps, less its indentation here.
    std::vector<SourcePos> origins;
  };
  Text render() const;
};

inline constexpr llvm::StringRef dumpHeader = "// -----// IR Dump ";

} // namespace bufscope
