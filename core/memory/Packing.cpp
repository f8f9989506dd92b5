#include "core/memory/Packing.h"

#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <numeric>

namespace bufscope {
namespace {

/// With more neighbours than this, a buffer goes on top, which keeps the time near linear.
constexpr std::size_t mostNeighbours = 2000;

std::size_t lengthOf(const Claim &claim) {
  return claim.time.last.index() - claim.time.first.index() + 1;
}

/// Finds the placed claims that overlap a time. Those of a similar length are kept together, sorted
/// by their start, so that only a short run of each group can overlap.
class Placed {
public:
  explicit Placed(const std::vector<Claim> &claims) : claims(claims) {}

  void add(std::size_t index) {
    groups.at(std::bit_width(lengthOf(claims[index])))
        .emplace(claims[index].time.first.index(), index);
  }

  /// Returns false, and gives up, if there are too many.
  bool overlapping(Interval time, std::vector<std::size_t> &found) const {
    found.clear();
    for (std::size_t bits = 0; bits < groups.size(); ++bits) {
      const auto &group = groups.at(bits);
      const std::size_t earliest =
          time.first.index() - std::min(time.first.index(), std::size_t{1} << bits);
      for (auto entry = group.lower_bound(earliest);
           entry != group.end() && entry->first <= time.last.index(); ++entry) {
        if (claims[entry->second].time.overlaps(time))
          found.push_back(entry->second);
        if (found.size() > mostNeighbours)
          return false;
      }
    }
    return true;
  }

private:
  const std::vector<Claim> &claims;
  std::array<std::multimap<std::size_t, std::size_t>, 33> groups;
};

Packing packInOrder(const std::vector<Claim> &claims, const Table<ArmId, Arm> &arms,
                    const std::vector<std::size_t> &order) {
  Packing packing{.offsets = std::vector<std::int64_t>(claims.size())};
  Placed placed(claims);
  std::vector<std::size_t> neighbours;
  for (const std::size_t index : order) {
    const Claim &claim = claims[index];
    std::int64_t offset = packing.size;
    if (placed.overlapping(claim.time, neighbours)) {
      std::ranges::sort(neighbours, {}, [&](std::size_t other) { return packing.offsets[other]; });
      offset = 0;
      for (const std::size_t other : neighbours)
        if (packing.offsets[other] < plus(offset, claim.bytes) &&
            !areExclusive(arms, claim.arm, claims[other].arm))
          offset = std::max(offset, plus(packing.offsets[other], claims[other].bytes));
    }
    packing.offsets[index] = offset;
    packing.size = std::max(packing.size, plus(offset, claim.bytes));
    placed.add(index);
  }
  return packing;
}

} // namespace

Packing pack(const std::vector<Claim> &claims, const Table<ArmId, Arm> &arms,
             std::int64_t lowerBound) {
  using Weight = std::function<double(const Claim &)>;
  const std::array<Weight, 4> weights = {
      [](const Claim &claim) { return static_cast<double>(claim.bytes); },
      [](const Claim &claim) {
        return static_cast<double>(claim.bytes) * static_cast<double>(lengthOf(claim));
      },
      [](const Claim &claim) { return static_cast<double>(lengthOf(claim)); },
      [](const Claim &claim) { return -static_cast<double>(claim.time.first.index()); }};
  std::optional<Packing> best;
  std::vector<std::size_t> bestOrder;
  auto attempt = [&](const std::vector<std::size_t> &order) {
    Packing packing = packInOrder(claims, arms, order);
    if (!best || packing.size < best->size) {
      best = packing;
      bestOrder = order;
    }
    return packing;
  };
  for (const Weight &weight : weights) {
    std::vector<std::size_t> order(claims.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(),
                             [&](std::size_t index) { return weight(claims[index]); });
    attempt(order);
    if (best->size <= lowerBound)
      return *best;
  }
  // What sticks out above the bound was placed too late, so it goes first in the next round.
  constexpr std::size_t effort = 200'000;
  Packing last = *best;
  std::vector<std::size_t> order = bestOrder;
  for (std::size_t round = 0;
       round < std::min<std::size_t>(32, effort / claims.size()) && best->size > lowerBound;
       ++round) {
    std::ranges::stable_partition(order, [&](std::size_t index) {
      return plus(last.offsets[index], claims[index].bytes) > lowerBound;
    });
    last = attempt(order);
  }
  return *best;
}

} // namespace bufscope
