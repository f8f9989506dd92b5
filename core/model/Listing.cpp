#include "core/model/Listing.h"

#include <algorithm>
#include <cstdlib>
#include <tuple>

namespace bufscope {

Lines::Lines(std::string text) : content(std::move(text)) {
  for (std::size_t at = 0; at < content.size();) {
    starts.push_back(at);
    at = std::min(content.find('\n', at), content.size()) + 1;
  }
}

std::string_view Lines::operator[](int line) const {
  if (line < 0 || line >= count())
    return {};
  const std::size_t start = starts[line];
  const std::size_t end = line + 1 < count() ? starts[line + 1] : content.size();
  std::string_view result = std::string_view(content).substr(start, end - start);
  while (result.ends_with('\n') || result.ends_with('\r'))
    result.remove_suffix(1);
  return result;
}

std::span<const Mention> Listing::mentionsOn(int line) const {
  const auto first = std::ranges::lower_bound(mentions, line, {}, &Mention::line);
  return {first, std::ranges::upper_bound(first, mentions.end(), line, {}, &Mention::line)};
}

OpId Listing::opAt(int line) const {
  // Ops that are not printed, such as implicit terminators, have their predecessor's first line.
  auto found = std::ranges::upper_bound(ops, line, {}, &OpInfo::firstLine);
  if (found == ops.begin())
    return {};
  found = std::ranges::lower_bound(ops, (found - 1)->firstLine, {}, &OpInfo::firstLine);
  OpId op(found - ops.begin());
  while (op && ops[op].lastLine < line)
    op = ops[op].parent;
  return op;
}

OpId Listing::findFunction(std::string_view name) const {
  for (const OpId id : ops.ids())
    if (ops[id].function == id && std::string_view(ops[id].label).substr(1) == name)
      return id;
  return {};
}

std::string Listing::functionName(OpId op) const {
  const OpId function = ops[op].function;
  return function ? ops[function].label.substr(1) : std::string();
}

OpId Listing::counterpart(const OpInfo &other) const {
  auto distance = [&](const OpInfo &op) {
    return std::tuple(op.key != other.key || op.name != other.name,
                      !other.source || op.source != other.source, op.label != other.label,
                      std::abs(op.pos.line - other.pos.line));
  };
  const auto best = std::ranges::min_element(ops, {}, distance);
  return best == ops.end() ? OpId() : OpId(best - ops.begin());
}

ValueId Listing::counterpart(const Listing &other, ValueId value) const {
  const std::set<ValueId> found = counterparts(other, {&value, 1});
  return found.empty() ? ValueId() : *found.begin();
}

std::set<ValueId> Listing::counterparts(const Listing &other,
                                        std::span<const ValueId> wanted) const {
  auto signOf = [](const Listing &listing, ValueId id) {
    const ValueInfo &value = listing.values[id];
    return std::pair(listing.ops[value.owner].source, std::string_view(value.name));
  };
  std::set<std::pair<OpKey, std::string_view>> signs;
  for (const ValueId id : wanted)
    signs.insert(signOf(other, id));
  std::set<ValueId> found;
  for (const ValueId id : values.ids())
    if (!signs.empty() && signs.erase(signOf(*this, id)) > 0)
      found.insert(id);
  return found;
}

int Listing::definitionLine(ValueId value) const {
  const OpInfo &owner = ops[values[value].owner];
  for (auto mention = std::ranges::lower_bound(mentions, owner.firstLine, {}, &Mention::line);
       mention != mentions.end() && mention->line <= owner.lastLine; ++mention)
    if (mention->value == value && mention->isDefinition)
      return mention->line;
  return owner.firstLine;
}

} // namespace bufscope
