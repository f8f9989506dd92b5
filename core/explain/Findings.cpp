#include "core/explain/Findings.h"

#include "core/explain/Words.h"
#include "core/session/Large.h"

#include <array>
#include <future>
#include <map>

namespace bufscope {
namespace {

FindingKind findingKind(AllocationKind kind) {
  constexpr std::array kinds = {FindingKind::Alloc, FindingKind::Alloca, FindingKind::Copy,
                                FindingKind::Clone};
  return kinds.at(static_cast<std::size_t>(kind));
}

std::string tripsText(const Trips &trips) {
  if (trips.open)
    return ", in a loop of unknown length";
  return trips.known == 1 ? "" : ", " + numberText(trips.known) + " times";
}

/// The steps that failed, without those that failed only because a step inside them did.
std::vector<StepId> faults(const Run &run) {
  std::vector<StepId> found;
  for (const Step &step : run.steps) {
    if (!isFault(step.status) || !step.function.empty())
      continue;
    if (!found.empty() && found.back() == step.parent)
      found.pop_back();
    found.push_back(step.id);
  }
  return found;
}

void addFault(const Facts &facts, const Step &step, Report &report) {
  // If tracing the fault crashes too, the fault itself must still be reported.
  const auto traced = facts.get(FailureQuery{step.id});
  const Shared<Failure> &failure =
      report.failures.emplace_back(traced ? *traced : std::make_shared<const Failure>());
  const Diagnostic *error = facts.run().errorOf(step.id);
  bool skipped = false;
  for (StepId id = step.id; id; id = facts.step(id).parent)
    skipped |= facts.step(id).status == Status::Skipped;
  Finding finding{.kind = skipped ? FindingKind::Warning : FindingKind::Error,
                  .account = accountFor(failure->evidence, facts.run()),
                  .step = step.id,
                  .function = failure->function,
                  .message = error ? error->message : ""};
  finding.pos = error && error->pos ? error->pos : finding.account.subject.pos;
  report.findings.push_back(std::move(finding));
}

void addCauses(const Run &run, const std::string &function, Report &report) {
  auto isWanted = [&](const std::string &name) { return function.empty() || name == function; };
  report.findings.reserve(report.findings.size() + report.causes->items.size());
  for (const Causes::Item &item : report.causes->items) {
    const Allocation &allocation = item.allocation;
    if (!isWanted(allocation.function))
      continue;
    report.totals += totalsOf(allocation.kind, allocation.bytes);
    Finding finding{.kind = findingKind(allocation.kind),
                    .account = accountFor(item.evidence, run, allocation.kind),
                    .step = item.origin,
                    .function = allocation.function,
                    .allocation = &allocation,
                    .bytes = allocation.bytes};
    finding.knowsMaker = run.steps[report.step].fidelity != Fidelity::Dumped;
    if (!finding.knowsMaker)
      finding.account = {.cause = "unknown",
                         .text = say("A dump does not tell why ", allocation.at, " is there."),
                         .subject = allocation.at};
    if (const auto launches = report.causes->launches.find(allocation.function);
        launches != report.causes->launches.end())
      finding.account.text << " This is inside the dispatch for " << launches->second << ".";
    const Ref &subject = finding.account.subject;
    finding.pos = subject.pos && subject.opName != "func.func" ? subject.pos : allocation.at.pos;
    report.findings.push_back(std::move(finding));
  }
  for (const Causes::Remark &remark : report.causes->remarks)
    if (isWanted(remark.function)) {
      const Account account = accountFor(remark.evidence, run);
      report.findings.push_back(
          {.account = account,
           .step = remark.step,
           .function = remark.function,
           .pos = account.subject.pos,
           .title = account.cause == "slow-analysis" ? "slow analysis" : "input overwritten"});
    }
  for (const Seldom<EmptyVerdict> &verdict : report.causes->empties)
    if (isWanted(verdict->function))
      report.empties.push_back(&*verdict);
  std::ranges::stable_sort(report.empties, {},
                           [](const EmptyVerdict *verdict) { return verdict->empty.pos; });
}

void addHazards(const MemoryPlan &plan, const Run &run, const std::string &function,
                Report &report) {
  const Hazards hazards(plan, run);
  for (const FunctionPlan &one : plan.functions())
    if (function.empty() || one.facts().name == function)
      for (const Hazard &hazard : hazards.newsIn(one))
        report.findings.push_back(asFinding(hazard, one.facts().name));
}

Finding limitsOfDumps(const Run &run, StepId step) {
  const Prose text =
      run.isFromDumps()
          ? "Dumps give the IR, the diffs and the counts of each pass, and lifetimes where MLIR 22 "
            "can parse them. A rerun would add the cause of each copy, the in-place decisions, the "
            "alias graph, your own names and each pass's time. Open the compiler's input with its "
            "pipeline, and with --tool for a compiler of your own."
          : say("The passes in this list are only dumped. For causes, see ",
                stepText(run.steps[run.findingsStep()]), ".");
  return {.account = {.cause = "only-dumps", .text = text},
          .step = step,
          .title = "causes need a rerun"};
}

int band(const Finding &finding) {
  if (finding.allocation)
    return 2;
  return finding.kind == FindingKind::Note ? 3 : static_cast<int>(finding.kind);
}

/// Findings are large, so only their ranks are sorted.
void rank(std::vector<Finding> &findings) {
  std::vector<std::tuple<int, std::int64_t, bool, std::size_t>> ranks;
  ranks.reserve(findings.size());
  for (const Finding &finding : findings)
    ranks.emplace_back(band(finding), -finding.cost(), !finding.isCopy(), ranks.size());
  std::ranges::sort(ranks);
  std::vector<Finding> ranked;
  ranked.reserve(findings.size());
  for (const auto &place : ranks)
    ranked.push_back(std::move(findings[std::get<std::size_t>(place)]));
  findings = std::move(ranked);
}

void groupRepeats(Report &report) {
  // The alloc and the copy that one decision or one op made are one story.
  using Story = std::tuple<std::string, StateId, OpId, ValueId, Bytes>;
  auto storyOf = [](const Finding &finding) {
    const Account &account = finding.account;
    const bool isSized = account.cause != "op-allocates" && finding.allocation;
    return Story(account.cause, account.subject.state, account.subject.op, account.subject.value,
                 isSized ? finding.allocation->bytes : Bytes());
  };
  using Key = std::tuple<FindingKind, std::string, StepId, std::string, Bytes, std::int64_t, bool,
                         std::string>;
  std::map<Key, std::size_t> byKey;
  std::map<Story, std::size_t> toldByCopy;
  auto add = [&](std::size_t index) {
    const Finding &finding = report.findings[index];
    const Allocation *allocation = finding.allocation;
    const Key key(finding.kind, finding.account.cause, finding.culprit(),
                  finding.account.subject.opName, finding.bytes,
                  allocation ? allocation->trips.known : 0, finding.account.conservative,
                  finding.function);
    const auto [known, isNew] = byKey.try_emplace(key, report.groups.size());
    FindingGroup &group = isNew ? report.groups.emplace_back() : report.groups[known->second];
    group.members.push_back(index);
    group.cost += std::min(finding.cost(), std::numeric_limits<std::int64_t>::max() - group.cost);
    return known->second;
  };
  for (std::size_t index = 0; index < report.findings.size(); ++index)
    if (report.findings[index].isCopy())
      toldByCopy[storyOf(report.findings[index])] = add(index);
  for (std::size_t index = 0; index < report.findings.size(); ++index) {
    const Finding &finding = report.findings[index];
    if (finding.isCopy())
      continue;
    const auto told = toldByCopy.find(storyOf(finding));
    if (finding.allocation && told != toldByCopy.end() && finding.account.subject)
      ++report.groups[told->second].foldedAllocs;
    else
      add(index);
  }
  std::ranges::stable_sort(report.groups, {}, [&](const FindingGroup &group) {
    return std::pair(band(report.findings[group.members.front()]), -group.cost);
  });
}

} // namespace

std::string_view kindId(FindingKind kind) {
  constexpr std::array ids = {"error", "warning", "alloc", "alloca", "copy", "clone", "note"};
  return ids.at(static_cast<std::size_t>(kind));
}

std::string allocationText(AllocationKind kind, Bytes bytes, const Trips &trips) {
  return std::string(kindId(kind)) + " of " + sizeText(bytes) + tripsText(trips);
}

Finding asFinding(const Hazard &hazard, const std::string &function) {
  return {.kind = hazard.isFault ? FindingKind::Warning : FindingKind::Note,
          .account = hazard.account,
          .step = hazard.step,
          .function = function,
          .pos = hazard.pos,
          .title = hazard.title,
          .bytes = hazard.bytes};
}

std::string Finding::headline(const Run &run) const {
  if (allocation)
    return allocationText(allocation->kind, allocation->bytes, allocation->trips);
  if (!title.empty())
    return title;
  return faultText(run.steps[step], message);
}

std::string Report::headline(const FindingGroup &group, const Run &run) const {
  const Finding &first = findings[group.members.front()];
  const auto count = static_cast<std::int64_t>(group.members.size());
  const char *buffers = count == 1 ? ", with its own buffer" : ", each with its own buffer";
  const std::string folded = group.foldedAllocs > 0 ? buffers : "";
  if (count == 1)
    return first.headline(run) + folded;
  if (!first.allocation)
    return first.headline(run) + ", " + numberText(count) + " times";
  const std::string kind(kindId(first.kind));
  return counted(count, kind, kind == "copy" ? "copies" : kind + "s") + " of " +
         sizeText(first.allocation->bytes) + tripsText(first.allocation->trips) + folded +
         (first.allocation->bytes ? ": " + sizeText(group.cost) + " in all" : "");
}

Result<Shared<Report>> makeReport(const Facts &facts, StepId step, const std::string &function,
                                  const MemoryOptions &options) {
  const Run &run = facts.run();
  auto report = makeLarge<Report>();
  report->step = step ? step : run.findingsStep();
  if (!report->step)
    return Error{"no input is open"};
  for (const StepId fault : faults(run))
    addFault(facts, run.steps[fault], *report);
  const bool isDumped = run.steps[report->step].fidelity == Fidelity::Dumped;
  // The worker answers both at once.
  auto planned = std::async(isDumped ? std::launch::deferred : std::launch::async, [&] {
    return planMemory(facts, run.steps[report->step].after, options, Detail::PeaksOnly);
  });
  BUFSCOPE_TRY(causes, facts.get(CausesQuery{report->step}));
  report->causes = causes;
  addCauses(run, function, *report);
  if (isDumped) {
    report->findings.push_back(limitsOfDumps(run, report->step));
  } else {
    BUFSCOPE_TRY(memory, planned.get());
    addHazards(*memory, run, function, *report);
  }
  rank(report->findings);
  groupRepeats(*report);
  return Shared<Report>(std::move(report));
}

} // namespace bufscope
