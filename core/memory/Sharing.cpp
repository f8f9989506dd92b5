#include "core/memory/Sharing.h"

#include <algorithm>

namespace bufscope {

std::string_view fitText(Fit fit) {
  constexpr std::array texts = {"fits", "does not fit", "layouts differ",
                                "depends on run-time sizes"};
  return texts.at(static_cast<std::size_t>(fit));
}

Fit fitOf(const FunctionPlan &plan, BufferId taker, BufferId donor) {
  const Bytes needed = plan.size(taker);
  const Bytes offered = plan.size(donor);
  if (plan[taker].memorySpace != plan[donor].memorySpace ||
      (needed && offered && *needed > *offered))
    return Fit::DoesNotFit;
  if (plan[taker].layout != plan[donor].layout)
    return Fit::LayoutsDiffer;
  const bool isSameSize = !plan[taker].bytes.isUnknown() && plan[taker].bytes == plan[donor].bytes;
  return (needed && offered) || isSameSize ? Fit::Fits : Fit::DependsOnRunTime;
}

std::vector<BufferId> argumentBuffers(const FunctionPlan &plan) {
  std::vector<BufferId> byIndex;
  for (const BufferId id : plan.facts().buffers.ids())
    if (const int index = plan[id].argumentIndex; index >= 0) {
      byIndex.resize(index + 1);
      byIndex[index] = id;
    }
  return byIndex;
}

std::vector<Reuse> reuseTemporaries(const FunctionPlan &plan) {
  std::vector<Reuse> reuses;
  for (const Pool &pool : plan.pools()) {
    std::vector<BufferId> byStart;
    std::ranges::copy_if(pool.buffers, std::back_inserter(byStart), [&](BufferId id) {
      const Buffer &buffer = plan[id];
      return buffer.storage == Storage::Heap && buffer.callee.empty() && buffer.needed &&
             plan.size(id) && buffer.layout.empty() && !buffer.escapes;
    });
    std::vector<BufferId> byEnd = byStart;
    std::ranges::stable_sort(byStart, {}, [&](BufferId id) { return plan[id].needed.first; });
    std::ranges::stable_sort(byEnd, {}, [&](BufferId id) { return plan[id].needed.last; });
    // A buffer that took another's memory hands on all of that, not only the part it used.
    std::map<BufferId, std::int64_t> capacity;
    std::set<std::pair<std::int64_t, BufferId>> dead;
    std::set<BufferId> handedOn;
    auto next = byEnd.begin();
    for (const BufferId taker : byStart) {
      for (; next != byEnd.end() && plan[*next].needed.last < plan[taker].needed.first; ++next)
        if (!plan[*next].isReturned && !handedOn.contains(*next))
          dead.emplace(capacity[*next], *next);
      const std::int64_t size = plan.size(taker).value_or(0);
      const auto inPlace = std::ranges::find_if(plan[taker].inPlaceDonors, [&](BufferId id) {
        return capacity.contains(id) && !handedOn.contains(id);
      });
      const bool isInPlace = inPlace != plan[taker].inPlaceDonors.end();
      const auto smallest = dead.lower_bound({size, BufferId()});
      capacity[taker] = size;
      if (!isInPlace && smallest == dead.end())
        continue;
      const BufferId donor = isInPlace ? *inPlace : dead.extract(smallest).value().second;
      handedOn.insert(donor);
      capacity[taker] = capacity[donor];
      reuses.push_back({donor, taker, size, isInPlace});
    }
  }
  return reuses;
}

SharingVerdict judgeSharing(const FunctionPlan &plan, BufferId left, BufferId right) {
  if (plan[right].needed.first < plan[left].needed.first)
    std::swap(left, right);
  const Buffer &first = plan[left];
  const Buffer &second = plan[right];
  auto verdict = [&](Sharing sharing) {
    return SharingVerdict{sharing, left, right, fitOf(plan, right, left)};
  };
  if (left == right)
    return verdict(Sharing::Same);
  if (first.storage == Storage::Constant || second.storage == Storage::Constant)
    return verdict(Sharing::ReadOnly);
  if (first.memorySpace != second.memorySpace)
    return verdict(Sharing::SpacesDiffer);
  if (areExclusive(plan.facts().arms, first.arm, second.arm))
    return verdict(Sharing::NeverTogether);
  if (std::ranges::find(second.inPlaceDonors, left) != second.inPlaceDonors.end())
    return verdict(Sharing::InPlace);
  return verdict(first.needed.overlaps(second.needed) ? Sharing::NeededTogether
                                                      : Sharing::OneAfterTheOther);
}

} // namespace bufscope
