#include "core/compare/Comparison.h"

#include "core/explain/Diff.h"

#include <deque>

namespace bufscope {
namespace {

auto traitsOf(const Entry &entry) {
  // With no size to go by, only the same type is sure to be no larger.
  return std::tuple(movesBytes(entry.kind) ? AllocationKind::Copy : entry.kind, entry.bytes,
                    entry.bytes ? "" : entry.type, entry.trips.known, entry.trips.open);
}

/// What two entries must have in common to be paired.
enum class Need : std::uint8_t { Nothing, Size, SizeAndCause };

class Matcher {
public:
  Matcher(const Snapshot &before, const Survey &after) {
    std::set<Origin> origins;
    for (const Entry &entry : before.entries) {
      left.push_back(&entry);
      if (!entry.origin.op.empty())
        origins.insert(entry.origin);
    }
    for (const Entry &entry : after.entries)
      right.push_back(&entry);
    found = after.origins->find(origins);
    for (const auto &[origin, op] : found)
      claimed.insert(op);
    for (std::vector<const Entry *> *side : {&left, &right})
      std::ranges::stable_sort(*side, {}, &Entry::time);
  }

  std::vector<Delta> run() && {
    auto byOrigin = [&](const Entry &entry, bool isBefore) {
      const OpId op = isBefore ? opFor(entry) : entry.op;
      return op ? std::to_string(op.index()) : "";
    };
    pairInTurn(byOrigin, Need::SizeAndCause);
    // One allocation of IREE's holds many tensors, so its lifetime says more than its origin.
    pairInTurn([](const Entry &entry, bool) {
      const bool isSlab = entry.kind == AllocationKind::Alloc && entry.type.starts_with("!stream.");
      return isSlab ? entry.cause + "@" + entry.function : "";
    });
    pairInTurn(byOrigin);
    // An op that was not recognised may be one that no other stands for, and that reads the same
    // or has the same name. Buffers with no origin at all meet here too.
    for (const auto sign : {&Origin::form, &Origin::name})
      pairInTurn([&](const Entry &entry, bool isBefore) {
        const bool isSpokenFor =
            isBefore ? static_cast<bool>(opFor(entry)) : claimed.contains(entry.op);
        const Origin &origin = entry.origin;
        const bool isTelling =
            sign == &Origin::form || origin.name.empty() || isChosenName(origin.name);
        return isSpokenFor || !isTelling ? "" : origin.op + origin.*sign + "@" + origin.function;
      });
    for (const Entry *entry : left)
      changes.push_back({Delta::Kind::Went, entry, nullptr});
    for (const Entry *entry : right)
      changes.push_back({Delta::Kind::Appeared, nullptr, entry});
    for (Delta &change : changes)
      change.op = change.after ? change.after->op : opFor(*change.before);
    return std::move(changes);
  }

private:
  OpId opFor(const Entry &entry) const {
    const auto known = found.find(entry.origin);
    return known == found.end() ? OpId() : known->second;
  }

  /// Pairs the copies, and the buffers, that have the same key: first those that are alike.
  void pairInTurn(auto keyOf, Need least = Need::Nothing) {
    for (const Need need : {Need::SizeAndCause, Need::Size, Need::Nothing}) {
      if (need < least)
        return;
      auto fullKey = [&](const Entry &entry, bool isBefore) {
        return std::tuple(keyOf(entry, isBefore), movesBytes(entry.kind),
                          traitsOf(need == Need::Nothing ? Entry() : entry),
                          need == Need::SizeAndCause && !entry.isConflict ? entry.cause : "");
      };
      std::map<decltype(fullKey(Entry(), true)), std::deque<const Entry **>> waiting;
      for (const Entry *&entry : right)
        if (auto key = fullKey(*entry, false); !std::get<0>(key).empty())
          waiting[std::move(key)].push_back(&entry);
      for (const Entry *&entry : left) {
        const auto partners = waiting.find(fullKey(*entry, true));
        if (partners == waiting.end() || partners->second.empty())
          continue;
        changes.push_back({need == Need::SizeAndCause ? Delta::Kind::Same : Delta::Kind::Changed,
                           std::exchange(entry, nullptr),
                           std::exchange(*partners->second.front(), nullptr)});
        partners->second.pop_front();
      }
      std::erase(left, nullptr);
      std::erase(right, nullptr);
    }
  }

  std::vector<const Entry *> left;
  std::vector<const Entry *> right;
  std::map<Origin, OpId> found;
  std::set<OpId> claimed;
  std::vector<Delta> changes;
};

/// Goes through both trails with like passes side by side, until `agree` fails.
Divergence firstDifference(const std::vector<Milestone> &before,
                           const std::vector<Milestone> &after, auto agree) {
  if (before.empty() || after.empty())
    return {};
  auto tokensOf = [](const std::vector<Milestone> &trail) {
    std::vector<std::size_t> tokens;
    tokens.reserve(trail.size());
    for (const Milestone &milestone : trail)
      tokens.push_back(std::hash<std::string>()(milestone.pass));
    return tokens;
  };
  const Milestone *left = &before.front();
  const Milestone *right = &after.front();
  for (const DiffRow &row : alignTokens(tokensOf(before), tokensOf(after))) {
    const Divergence here{row.before < 0 ? nullptr : left = &before[row.before],
                          row.after < 0 ? nullptr : right = &after[row.after],
                          agree(before.back(), after.back())};
    if (!agree(*left, *right))
      return here;
  }
  return {};
}

bool haveSameCounts(const Milestone &before, const Milestone &after) {
  auto countsOf = [](const Milestone &milestone) {
    Totals totals = milestone.totals;
    totals.ops = totals.llvmOps = totals.frees = 0;
    return std::pair(totals, isFault(milestone.status) && milestone.status != Status::Skipped);
  };
  return countsOf(before) == countsOf(after);
}

void pairHeaps(Comparison &comparison) {
  std::map<std::string_view, const Heap *> earlier;
  for (const Heap &heap : comparison.before->heaps)
    earlier[heap.function] = &heap;
  auto take = [&](std::string_view name) {
    const auto node = earlier.extract(name);
    return node ? node.mapped() : nullptr;
  };
  for (const Heap &heap : comparison.after->heaps)
    comparison.heaps.emplace_back(take(heap.function), &heap);
  std::map<std::string_view, std::string_view> formerNames;
  for (const std::vector<Delta> *pairs : {&comparison.same, &comparison.changes})
    for (const Delta &pair : *pairs)
      if (pair.before && pair.after)
        formerNames.try_emplace(pair.after->function, pair.before->function);
  for (auto &[before, after] : comparison.heaps)
    if (!before && formerNames.contains(after->function))
      before = take(formerNames[after->function]);
  for (const auto &[name, heap] : earlier)
    comparison.heaps.emplace_back(heap, nullptr);
  // The function whose peak moved most comes first, and of equals the fullest.
  std::ranges::stable_sort(comparison.heaps, std::greater(), [](const auto &pair) {
    const std::int64_t before = pair.first ? pair.first->peak.value_or(0) : 0;
    const std::int64_t after = pair.second ? pair.second->peak.value_or(0) : 0;
    return std::pair(std::abs(after - before), after);
  });
}

} // namespace

Bytes Delta::growth() const {
  if ((before && !before->bytes) || (after && !after->bytes))
    return {};
  return (after ? after->cost() : 0) - (before ? before->cost() : 0);
}

Shared<Comparison> compare(Shared<Snapshot> before, Shared<Survey> after) {
  auto made = std::make_shared<Comparison>(std::move(before), std::move(after));
  for (const Delta &change : Matcher(*made->before, *made->after).run())
    (change.kind == Delta::Kind::Same ? made->same : made->changes).push_back(change);
  std::ranges::stable_sort(made->changes, {}, [](const Delta &change) {
    return std::tuple(!movesBytes(change.either().kind), change.kind, -change.either().cost());
  });
  made->ir = firstDifference(made->before->trail, made->after->trail,
                             [](const Milestone &a, const Milestone &b) { return a.ir == b.ir; });
  made->counts = firstDifference(made->before->trail, made->after->trail, haveSameCounts);
  pairHeaps(*made);
  return made;
}

} // namespace bufscope
