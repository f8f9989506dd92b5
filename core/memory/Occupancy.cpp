#include "core/memory/Occupancy.h"

#include <algorithm>
#include <limits>

namespace bufscope {
namespace {

__extension__ using Wide = __int128;

/// The bytes in use in each arm, with those of its own choices.
class ArmTree {
public:
  explicit ArmTree(const Table<ArmId, Arm> &arms) : arms(arms), inArm(arms.size()) {
    for (const ArmId arm : arms.ids())
      siblings[arms[arm].choice].push_back(arm);
  }

  void change(ArmId arm, Wide bytes) {
    for (; arm && bytes != 0; arm = arms[arm].parent) {
      const Wide before = fullest(arms[arm].choice);
      inArm[arm.index()] += bytes;
      bytes = fullest(arms[arm].choice) - before;
    }
    sum += bytes;
  }

  std::int64_t total() const {
    return static_cast<std::int64_t>(std::min<Wide>(sum, std::numeric_limits<std::int64_t>::max()));
  }

private:
  Wide fullest(OpId choice) const {
    Wide most = 0;
    for (const ArmId arm : siblings.at(choice))
      most = std::max(most, inArm[arm.index()]);
    return most;
  }

  const Table<ArmId, Arm> &arms;
  std::map<OpId, std::vector<ArmId>> siblings;
  std::vector<Wide> inArm;
  Wide sum = 0;
};

} // namespace

std::int64_t plus(std::int64_t left, std::int64_t right) {
  return static_cast<std::int64_t>(
      std::min<Wide>(Wide{left} + right, std::numeric_limits<std::int64_t>::max()));
}

bool areExclusive(const Table<ArmId, Arm> &arms, ArmId left, ArmId right) {
  for (; left; left = arms[left].parent)
    for (ArmId other = right; other; other = arms[other].parent)
      if (arms[left].choice == arms[other].choice)
        return left != other;
  return false;
}

Curve occupancy(const std::vector<Claim> &claims, const Table<ArmId, Arm> &arms, Interval span) {
  struct Change {
    std::size_t time;
    ArmId arm;
    std::int64_t bytes;
  };
  std::vector<Change> changes;
  for (const Claim &claim : claims) {
    changes.push_back({claim.time.first.index(), claim.arm, claim.bytes});
    changes.push_back({claim.time.last.index() + 1, claim.arm, -claim.bytes});
  }
  std::ranges::sort(changes, {}, &Change::time);
  Curve curve{.start = span.first};
  ArmTree tree(arms);
  auto next = changes.begin();
  for (std::size_t time = span.first.index(); time <= span.last.index(); ++time) {
    for (; next != changes.end() && next->time <= time; ++next)
      tree.change(next->arm, next->bytes);
    if (curve.bytes.emplace_back(tree.total()) > curve.peak) {
      curve.peak = curve.bytes.back();
      curve.peakAt = OpId(time);
    }
  }
  return curve;
}

} // namespace bufscope
