#include "core/model/Analysis.h"

#include <map>

namespace bufscope {

Leaders::Leaders(std::size_t valueCount) {
  while (leaders.size() < valueCount)
    leaders.add(leaders.nextId());
}

ValueId Leaders::of(ValueId value) {
  while (leaders[value] != value)
    value = leaders[value] = leaders[leaders[value]];
  return value;
}

void Leaders::unite(ValueId left, ValueId right) {
  const ValueId first = of(left);
  const ValueId second = of(right);
  leaders[std::max(first, second)] = std::min(first, second);
}

Table<ValueId, ValueId> Leaders::all() && {
  for (const ValueId value : leaders.ids())
    leaders[value] = of(value);
  return std::move(leaders);
}

void uniteAliases(Analysis &analysis, std::size_t valueCount) {
  Leaders leaders(valueCount);
  for (const Decision &decision : analysis.decisions)
    if (decision.inPlace())
      for (const Alias &alias : decision.aliases)
        leaders.unite(decision.value, alias.value);
  std::map<ValueId, std::vector<ValueId>> sets;
  for (std::size_t index = 0; index < valueCount; ++index)
    sets[leaders.of(ValueId(index))].emplace_back(index);
  for (auto &[leader, members] : sets)
    if (members.size() > 1)
      analysis.aliasSets.add(std::move(members));
}

} // namespace bufscope
