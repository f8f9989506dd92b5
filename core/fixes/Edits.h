// Applies edits to the user's text, and shows what they changed.
#pragma once

#include "core/fixes/Fix.h"

namespace bufscope {

struct Edited {
  std::string bytes;
  /// A rewrite is left out if it touches text that an earlier one changes.
  std::vector<const Rewrite *> applied;
};

Edited applyRewrites(std::string_view bytes, const std::vector<const Rewrite *> &rewrites);

/// Puts `pipeline` in the chunk's `// pipeline:` line, which is added if there is none. None for
/// bytecode, and where the line would count for other chunks too.
std::optional<std::string> withPipelineLine(const Source &source, int chunk,
                                            const std::string &pipeline);

/// The changed lines with `context` lines around them, as `diff -u` prints them after its header.
std::string unifiedDiff(const Source &before, const Source &after, int context = 2);

} // namespace bufscope
