// Completes pass names, options and option values in a pipeline that is being typed.
#pragma once

#include "core/model/Pipeline.h"

namespace bufscope {

struct Completions {
  struct Choice {
    std::string text;
    std::string description;
  };
  /// Where the word that a choice replaces begins.
  std::size_t start = 0;
  std::vector<Choice> choices;
};

/// `typed` is the text before the cursor.
Completions complete(const PassCatalog &catalog, std::string_view typed);

/// Nests each stage that cannot run on a module under the op that it needs.
void addMissingAnchors(const PassCatalog &catalog, Pipeline &pipeline);

} // namespace bufscope
