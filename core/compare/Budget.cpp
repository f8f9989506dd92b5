#include "core/compare/Budget.h"

#include "core/explain/Words.h"

#include <QRegularExpression>

namespace bufscope {
namespace {

using Outcome = Judgement::Outcome;

/// Rounding must not make a figure look the same as the limit that it passes.
std::string exactSize(std::int64_t bytes) {
  return sizeText(bytes) + (bytes < 1024 ? "" : " (" + numberText(bytes) + " B)");
}

std::vector<std::size_t> findingsWhere(const Survey &now, auto isWanted) {
  std::vector<std::size_t> found;
  for (const Entry &entry : now.entries)
    if (isWanted(entry))
      found.push_back(entry.finding);
  return found;
}

bool isCopy(const Entry &entry) { return movesBytes(entry.kind); }

Judgement against(const char *rule, std::int64_t actual, std::int64_t limit,
                  const std::string &actualText, const std::string &limitText) {
  const bool holds = actual <= limit;
  return {rule, holds ? Outcome::Held : Outcome::Broken, limit, actual,
          actualText + (holds ? ", within the limit of " : ", over the limit of ") + limitText};
}

/// Ops that are still on tensors have no copies, and say nothing by that.
bool leavesTensors(const Survey &now, const Run &run) {
  std::set<StepRole> decided;
  for (const StepId step : run.decidingSteps())
    if (step <= now.report->step || run.steps[step].parent == now.report->step)
      decided.insert(run.steps[step].role);
  // One-Shot may leave tensors at the boundaries, and in ops that it does not know.
  auto isLeft = [&](const Buffer &buffer) {
    const std::string &op = buffer.at.opName;
    return buffer.storage == Storage::Tensor && buffer.memorySpace.empty() &&
           (decided.empty() || (decided.contains(StepRole::OneShot) &&
                                (op.starts_with("tensor.") || op.starts_with("linalg."))));
  };
  return std::ranges::any_of(now.heaps, [&](const Heap &heap) {
    return std::ranges::any_of(heap.plan->facts().buffers, isLeft);
  });
}

std::optional<Judgement> judgeRun(const Survey &now, const Run &run) {
  const bool isGone = !now.function.empty() && now.heaps.empty();
  if (now.status == Status::Ok && !isGone && !leavesTensors(now, run))
    return {};
  Judgement judgement{.rule = "pipeline",
                      .outcome = Outcome::Broken,
                      .text = "the pipeline did not finish, so no budget can be checked"};
  if (now.status == Status::Ok) {
    judgement.outcome = Outcome::Unknown;
    judgement.text = (isGone ? "@" + now.function + " has no body after "
                             : "tensors are not yet bufferized after ") +
                     now.step + ", so no budget can be checked";
  }
  for (std::size_t index = 0; index < now.report->findings.size(); ++index)
    if (now.report->findings[index].kind == FindingKind::Error)
      judgement.findings.push_back(index);
  return judgement;
}

std::string bindAdvice(const Survey &now) {
  const std::string unbound = unboundText(*now.plan);
  return unbound.empty() ? "" : "; give " + unbound + " a value with --bind";
}

Judgement judgeCopiedBytes(const Survey &now, std::int64_t limit) {
  std::int64_t sum = 0;
  std::vector<std::size_t> unsized;
  for (const Entry &entry : now.entries) {
    const Bytes size = isCopy(entry) ? entry.bytes : 0;
    sum = plus(sum, size.value_or(0));
    if (!size)
      unsized.push_back(entry.finding);
  }
  if (!unsized.empty() && sum <= limit)
    return {"max-copied-bytes",
            Outcome::Unknown,
            limit,
            {},
            counted(std::ssize(unsized), "copy has", "copies have") + " no known size" +
                bindAdvice(now),
            unsized};
  Judgement judgement =
      against("max-copied-bytes", sum, limit,
              (unsized.empty() ? "" : "at least ") + exactSize(sum) + " copied", exactSize(limit));
  judgement.actual = unsized.empty() ? judgement.actual : Bytes();
  if (!judgement.holds())
    judgement.findings = findingsWhere(now, isCopy);
  return judgement;
}

/// Finds the allocs behind the peaks of any number of functions.
class Culprits {
public:
  explicit Culprits(const Survey &now) {
    for (const Entry &entry : now.entries) {
      byOp[now.report->findings[entry.finding].allocation->at.op] = entry.finding;
      if (entry.kind == AllocationKind::Alloc)
        byFunction[entry.function].push_back(entry.finding);
    }
  }

  /// Those that are alive at the peak, or with an unknown peak those of no known size. For a call,
  /// they are the callee's.
  std::vector<std::size_t> of(const FunctionPlan &plan) {
    std::set<std::size_t> found;
    for (const Pool &pool : plan.pools()) {
      if (pool.storage != Storage::Heap)
        continue;
      const bool isKnown = pool.unsized == 0;
      for (const BufferId id : isKnown ? plan.aliveAt(pool, pool.curve.peakAt) : pool.buffers) {
        if (!isKnown && plan.footprint(id))
          continue;
        if (const auto own = byOp.find(plan[id].at.op); own != byOp.end())
          found.insert(own->second);
        else if (!plan[id].callee.empty())
          found.insert(byFunction[plan[id].callee].begin(), byFunction[plan[id].callee].end());
      }
    }
    return {found.begin(), found.end()};
  }

private:
  std::map<OpId, std::size_t> byOp;
  std::map<std::string, std::vector<std::size_t>> byFunction;
};

/// `limits` has one for each of `now.heaps`. A function that holds is mentioned only if all do.
void judgePeaks(const char *rule, const Survey &now, const std::map<const Heap *, Bytes> &limits,
                std::vector<Judgement> &into) {
  Culprits culprits(now);
  const std::string advice = bindAdvice(now);
  std::optional<Judgement> highest;
  const std::size_t earlier = into.size();
  for (const auto &[heap, limit] : limits) {
    const std::string subject = "the heap peak of @" + heap->function + " is ";
    Judgement judgement{rule, Outcome::Unknown, limit, heap->peak};
    if (!heap->peak)
      judgement.text = subject + "unknown" + advice;
    else if (!limit)
      judgement.text = subject + "unknown in the baseline; save that again with --bind";
    else
      judgement =
          against(rule, *heap->peak, *limit,
                  subject + (heap->plan->isExact() ? "" : "about ") + exactSize(*heap->peak),
                  exactSize(*limit));
    if (!judgement.holds()) {
      judgement.findings = culprits.of(*heap->plan);
      into.push_back(std::move(judgement));
    } else if (!highest || judgement.actual > highest->actual) {
      highest = std::move(judgement);
    }
  }
  if (into.size() == earlier)
    into.push_back(highest.value_or(
        Judgement{rule, Outcome::Unknown, {}, {}, "there is no function whose peak is known"}));
}

bool mayHaveGrown(const Delta &change) {
  if (!change.before || !change.after)
    return change.after != nullptr;
  const Entry &before = *change.before;
  const Entry &after = *change.after;
  if (after.trips.open && !before.trips.open)
    return true;
  return change.growth() ? *change.growth() > 0
                         : before.type != after.type || after.trips.known > before.trips.known;
}

void judgeBaseline(const Shared<Survey> &now, const Shared<Snapshot> &baseline,
                   std::vector<Judgement> &into) {
  const Shared<Comparison> comparison = compare(baseline, now);
  Judgement copies{.rule = "baseline-copies", .limit = 0};
  for (const Delta &change : comparison->changes)
    if (isCopy(change.either()) && mayHaveGrown(change))
      copies.findings.push_back(change.after->finding);
  copies.actual = std::ssize(copies.findings);
  copies.outcome = copies.findings.empty() ? Outcome::Held : Outcome::Broken;
  copies.text = (copies.holds() ? "no copy is" : counted(*copies.actual, "copy is", "copies are")) +
                " new, or larger than in the baseline";
  into.push_back(std::move(copies));

  // A new function may need as much as the fullest one of the baseline.
  std::map<const Heap *, Bytes> limits;
  for (const auto &[before, after] : comparison->heaps)
    if (after)
      limits[after] = before ? before->peak : baseline->peak;
  judgePeaks("baseline-peak", *now, limits, into);
}

} // namespace

std::optional<std::int64_t> parseSize(const QString &text) {
  static const QRegularExpression size(R"(\A(\d{1,18}(?:\.\d+)?) ?(?:([KMGT])(?:iB)?|B)?\z)",
                                       QRegularExpression::CaseInsensitiveOption);
  const QRegularExpressionMatch match = size.match(text);
  if (!match.hasMatch())
    return {};
  const auto power =
      match.hasCaptured(2) ? QString("KMGT").indexOf(match.captured(2).toUpper()) + 1 : 0;
  const double bytes = std::ldexp(match.captured(1).toDouble(), static_cast<int>(10 * power));
  return bytes < 0x1p62 ? std::optional(static_cast<std::int64_t>(bytes)) : std::nullopt;
}

std::string_view outcomeId(Judgement::Outcome outcome) {
  constexpr std::array ids = {"held", "broken", "unknown"};
  return ids.at(static_cast<std::size_t>(outcome));
}

std::vector<Judgement> judge(const Shared<Survey> &now, const Run &run, const Budget &budget) {
  if (std::optional<Judgement> unfit = judgeRun(*now, run))
    return {std::move(*unfit)};
  std::vector<Judgement> all;
  if (budget.copies) {
    all.push_back(against("max-copies", now->totals.copies, *budget.copies,
                          counted(now->totals.copies, "copy", "copies"),
                          numberText(*budget.copies)));
    if (!all.back().holds())
      all.back().findings = findingsWhere(*now, isCopy);
  }
  if (budget.copiedBytes)
    all.push_back(judgeCopiedBytes(*now, *budget.copiedBytes));
  if (budget.peak) {
    std::map<const Heap *, Bytes> limits;
    for (const Heap &heap : now->heaps)
      limits[&heap] = budget.peak;
    judgePeaks("max-peak", *now, limits, all);
  }
  if (budget.baseline)
    judgeBaseline(now, budget.baseline, all);
  return all;
}

} // namespace bufscope
