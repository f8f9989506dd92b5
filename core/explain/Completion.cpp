#include "core/explain/Completion.h"

#include <algorithm>

namespace bufscope {
namespace {

std::size_t wordStart(std::string_view text) { return text.find_last_of("(){},= ") + 1; }

std::string_view wordBefore(std::string_view text, std::size_t end) {
  return text.substr(0, end).substr(wordStart(text.substr(0, end)));
}

} // namespace

Completions complete(const PassCatalog &catalog, std::string_view typed) {
  Completions result{.start = wordStart(typed)};
  const std::string_view word = typed.substr(result.start);
  auto offer = [&](const std::string &text, const std::string &description) {
    if (text.find(word) != std::string::npos)
      result.choices.push_back({text, description});
  };
  const std::size_t brace = typed.find_last_of("{}");
  if (brace == std::string_view::npos || typed[brace] == '}') {
    for (const PassCatalog::Entry &entry : catalog.entries)
      if (!word.empty())
        offer(entry.name, entry.description);
  } else if (const PassCatalog::Entry *entry = catalog.find(wordBefore(typed, brace))) {
    const bool isValue = typed[result.start - 1] == '=';
    for (const PassCatalog::Option &option : entry->options) {
      if (!isValue)
        offer(option.name, option.description);
      else if (option.name == wordBefore(typed, result.start - 1))
        for (const std::string &value : option.values)
          offer(value, option.description);
    }
  }
  std::ranges::stable_sort(result.choices, {}, [&](const Completions::Choice &choice) {
    return !choice.text.starts_with(word);
  });
  return result;
}

void addMissingAnchors(const PassCatalog &catalog, Pipeline &pipeline) {
  for (Stage &stage : pipeline.stages)
    if (const PassCatalog::Entry *entry = catalog.find(stage.name);
        entry && stage.anchors.empty() && !entry->anchor.empty())
      stage.anchors.push_back(entry->anchor);
}

} // namespace bufscope
