#include "core/reduce/Neighbours.h"

#include <algorithm>

namespace bufscope {

bool mayCut(const Listing &listing, OpId op) {
  const OpInfo &info = listing.ops[op];
  // The body of a named linalg op is not in the text.
  if (!info.parent || info.firstLine == listing.ops[info.parent].firstLine)
    return false;
  const std::string_view name = info.name;
  const bool endsBlock = info.end == listing.ops[info.parent].end || name.ends_with("yield") ||
                         name.ends_with("return") || name.ends_with(".condition") ||
                         name.ends_with(".br") || name.ends_with("_br");
  // A module ends in no terminator, and the parallel inserts have none after them.
  return !endsBlock || info.function == op || !info.function || name.ends_with("insert_slice");
}

std::vector<OpId> byDistance(const Listing &listing, const std::vector<OpId> &seeds) {
  Table<OpId, std::vector<OpId>> links;
  links.resize(listing.ops.size());
  for (const OpId op : listing.ops.ids()) {
    const OpInfo &info = listing.ops[op];
    // What an op's body uses, the op uses.
    if (info.parent && info.function && info.parent != info.function && info.function != op) {
      links[op].push_back(info.parent);
      links[info.parent].push_back(op);
    }
    // The return would make neighbours of all that the function computes.
    if (info.name.ends_with("return"))
      continue;
    for (const ValueId operand : info.operands) {
      const OpId maker = listing.values[operand].owner;
      if (maker == info.function)
        continue;
      links[op].push_back(maker);
      // Nor are two ops related by sharing a constant index.
      if (!listing.values[operand].type.empty() || !listing.ops[maker].operands.empty())
        links[maker].push_back(op);
    }
  }
  std::vector<OpId> order;
  std::vector<bool> seen(listing.ops.size());
  auto reach = [&](OpId op) {
    if (!seen[op.index()] && listing.ops[op].function != op)
      order.push_back(op);
    seen[op.index()] = true;
  };
  std::ranges::for_each(seeds, reach);
  for (std::size_t next = 0; next < order.size();)
    std::ranges::for_each(links[order[next++]], reach);
  return order;
}

std::vector<Cut> cutsAround(const Listing &listing, std::span<const OpId> ops) {
  std::vector<bool> kept(listing.ops.size());
  for (const OpId op : ops) {
    std::fill(kept.begin() + op.toInt(), kept.begin() + listing.ops[op].end.toInt(), true);
    for (OpId around = op; around; around = listing.ops[around].parent)
      kept[around.index()] = true;
  }
  std::vector<Cut> cuts;
  for (const OpId op : listing.ops.ids())
    if (!kept[op.index()] && mayCut(listing, op) && kept[listing.ops[op].parent.index()])
      cuts.push_back({Cut::Kind::Remove, op});
  return cuts;
}

} // namespace bufscope
