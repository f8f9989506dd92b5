// What a file's comments say about how to compile it. Only passes and their options are taken.
#pragma once

#include "core/model/Pipeline.h"

#include <llvm/ADT/StringRef.h>

#include <optional>

namespace bufscope {

struct FileHints {
  /// From `// preset:` and `// pipeline:` lines.
  std::string preset;
  std::string pipeline;
  /// The words of the first `// RUN:` command, with its continuations.
  std::vector<std::string> runCommand;

  /// A header is the comments before the first op. That of `chunk` wins over that of `file`.
  static FileHints read(llvm::StringRef file, llvm::StringRef chunk);
  bool allowsUnregisteredDialects() const;
  /// The passes of the command's `*-opt` stages, or why they cannot be used.
  Result<Pipeline> runPipeline(bool mustBeKnown) const;
};

} // namespace bufscope
