// Takes apart what `--mlir-print-ir-after-all` and its kin have printed: a log, or a folder.
#pragma once

#include "core/engine/dumps/Scope.h"

#include <llvm/Support/MemoryBuffer.h>

#include <functional>

namespace bufscope {

struct Dump {
  enum class Moment : std::uint8_t { Before, After, Failed };
  Moment moment = Moment::After;
  std::string pass;
  std::string options;
  /// Null if the dump is cut off.
  ScopePtr scope;
  /// That of its header; 0 in a folder.
  int line = 0;
  /// In a folder: how far below the top op it is.
  std::optional<std::size_t> depth;
  std::size_t bytes = 0;
};

class DumpListener {
public:
  virtual ~DumpListener() = default;
  /// Returns whether to go on.
  virtual bool onDump(Dump dump) = 0;
  /// A line that is part of no dump.
  virtual void onOther(llvm::StringRef text, int line) = 0;
};

/// How many dumps `text` has: 0, 1, or 2 for any more.
int countDumps(llvm::StringRef text);
void readLog(llvm::StringRef text, DumpListener &listener);

/// The dumps point into these.
using DumpFiles = std::vector<std::unique_ptr<llvm::MemoryBuffer>>;
Result<Done> readFolder(const std::string &folder, DumpFiles &files, DumpListener &listener);

} // namespace bufscope
