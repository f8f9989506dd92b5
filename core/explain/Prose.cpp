#include "core/explain/Prose.h"

#include <algorithm>

namespace bufscope {

Prose &Prose::operator<<(std::string_view text) {
  if (!text.empty())
    parts.push_back({.text = std::string(text)});
  return *this;
}

Prose &Prose::operator<<(const Ref &ref) {
  const bool isNamed = ref.label.starts_with('%') || ref.label.starts_with('@');
  const std::string line =
      isNamed || !ref.pos ? "" : " (line " + std::to_string(ref.pos.line) + ")";
  parts.push_back({.text = ref.label + line, .ref = ref});
  return *this;
}

Prose &Prose::operator<<(const std::vector<Ref> &refs) {
  constexpr std::size_t longest = 6;
  const std::size_t shown = refs.size() > longest ? longest - 1 : refs.size();
  for (std::size_t index = 0; index < shown; ++index) {
    if (index > 0)
      *this << (index + 1 == refs.size() ? " and " : ", ");
    *this << refs[index];
  }
  if (shown < refs.size())
    *this << " and " + std::to_string(refs.size() - shown) + " more";
  return *this;
}

Prose &Prose::operator<<(const Prose &other) {
  parts.insert(parts.end(), other.parts.begin(), other.parts.end());
  return *this;
}

Prose &Prose::link(const std::string &text, StepId step) {
  parts.push_back({.text = text, .step = step});
  return *this;
}

std::string Prose::plain() const {
  std::string text;
  for (const Span &span : parts)
    text += span.text;
  return text;
}

std::vector<std::string> Prose::sourceNames() const {
  std::vector<std::string> names;
  for (const Span &span : parts)
    if (const std::string &name = span.ref.sourceName;
        !name.empty() && std::ranges::find(names, name) == names.end())
      names.push_back(name);
  return names;
}

Ref refTo(const Listing &listing, OpId op) {
  const OpInfo &info = listing.ops[op];
  return {
      .state = listing.state, .op = op, .label = info.label, .opName = info.name, .pos = info.pos};
}

Ref refTo(const Listing &listing, ValueId value) {
  Ref ref = refTo(listing, listing.values[value].owner);
  ref.value = value;
  ref.label = listing.values[value].name;
  return ref;
}

} // namespace bufscope
