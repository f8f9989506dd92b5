#include "core/fixes/Finder.h"

#include "core/fixes/Edits.h"
#include "core/fixes/Proofs.h"
#include "core/fixes/Search.h"
#include "core/session/Deadline.h"

#include <QtConcurrentMap>

namespace bufscope {
namespace {

constexpr std::size_t mostOffered = 6;
/// In ops.
constexpr std::int64_t largestCheckedAnyway = 1000;

double secondsOn(const QElapsedTimer &clock) {
  return static_cast<double>(clock.nsecsElapsed()) / 1e9;
}

RunOptions trialOptions(const Facts &facts, RunOptions options) {
  const Run &run = facts.run();
  PipelineWish &wish = options.wish;
  // A pipeline that began as the file's stays under the file's limits, whatever is added to it.
  wish.cameFromFile |= !wish.pipeline && run.preset.empty();
  // The preset has the flags for IREE.
  if (!run.preset.empty())
    wish.preset = run.preset;
  options.chunk = facts.chunk();
  // A pass that takes far longer than the whole original did is taken to hang.
  constexpr double leastLimit = 15;
  double seconds = 0;
  for (const Step &step : run.steps)
    seconds += !step.parent && step.status != Status::TimedOut ? step.seconds : 0;
  options.timeoutSeconds = std::min(options.timeoutSeconds, std::max(leastLimit, 20 * seconds));
  return options;
}

WrittenFunctions functionsOf(const Listing &input) {
  WrittenFunctions functions;
  for (const OpId id : input.ops.ids())
    if (const OpInfo &op = input.ops[id]; op.function == id) {
      WrittenFunction &function = functions[input.functionName(id)] = {.isPrivate = op.isPrivate};
      std::ranges::transform(op.arguments, std::back_inserter(function.arguments),
                             [&](ValueId argument) { return input.values[argument].name; });
    }
  return functions;
}

std::string withoutSkipped(const Run &run) {
  Pipeline pipeline = run.pipeline;
  for (const Step &step : run.steps)
    if (!step.parent && step.status == Status::Skipped)
      pipeline.stages.at(step.stage).enabled = false;
  return pipeline.text();
}

class Finder {
public:
  Finder(const FixRequest &request, SideRuns &sideRuns, const Search::Setting &setting)
      : request(request), sideRuns(sideRuns), given(setting), search(sideRuns, setting),
        report{.source = setting.facts.sharedSource(), .before = search.original().cost} {}

  FixReport find() && {
    std::vector<Candidate> admitted;
    std::vector<Candidate> withheld;
    for (const Candidate &single : search.singles())
      (request.changesContracts || !search.changesContract(single.move) ? admitted : withheld)
          .push_back(single);
    // A rewrite that gains nothing has removed one cause of several, so it is worth going on.
    const bool isStuck =
        shortlist(admitted).empty() && shortlist(withheld).empty() &&
        std::ranges::any_of(admitted, [](auto &c) { return c.move.kind.has_value(); });
    if (request.combines || isStuck)
      offer(search.combine({}));
    if (report.fixes.empty()) {
      const std::set<Move> refuted = offer(shortlist(admitted));
      if (request.combines && !refuted.empty()) {
        const std::vector<Fix> singles = std::exchange(report.fixes, {});
        offer(search.combine(refuted));
        report.fixes = report.fixes.empty() ? singles : report.fixes;
      }
    }
    if (report.fixes.empty() && !report.miscompilation.empty())
      cureMiscompilation(admitted);
    for (Confirmed &confirmed : confirm(shortlist(withheld))) {
      confirmed.fix.proof.text = "fixes that change a contract were not admitted.";
      report.withheld.push_back(std::move(confirmed.fix));
    }
    report.trials += search.trials();
    report.ranOutOfTime = search.wasCutShort();
    return std::move(report);
  }

private:
  struct Confirmed {
    Fix fix;
    Move move;
    Shared<Facts> facts;
  };

  /// Of those that help, the best of each sort.
  std::vector<Candidate> shortlist(std::vector<Candidate> candidates) const {
    std::erase_if(candidates, [&](const Candidate &candidate) {
      return !candidate.cost || worthOf(report.before, *candidate.cost) == Worth::None;
    });
    std::ranges::stable_sort(candidates, {}, [&](const Candidate &candidate) {
      std::int64_t places = 0;
      for (const Change &change : search.changesOf(candidate))
        places += change.places;
      return std::tuple(worthOf(report.before, *candidate.cost), candidate.cost->rank(),
                        search.changesContract(candidate.move), places);
    });
    std::vector<Candidate> chosen;
    std::set<std::string> sorts;
    for (Candidate &candidate : candidates) {
      std::string sort;
      for (const Change &change : search.changesOf(candidate))
        sort += change.id == "drop-pass" ? change.text : change.id;
      if (chosen.size() < mostOffered && sorts.insert(sort).second)
        chosen.push_back(std::move(candidate));
    }
    return chosen;
  }

  /// A trial may have had a worker that other passes ran in before. The figures that are shown come
  /// from a new one.
  Result<Confirmed> confirm(const Candidate &candidate) const {
    Fix fix{search.changesOf(candidate), search.variantOf(candidate)};
    BUFSCOPE_TRY(facts, sideRuns.run(fix.variant.source, fix.variant.within(given.options)));
    BUFSCOPE_TRY(cost, measureCost(*facts, given.written, given.function));
    fix.after = cost;
    fix.worth = worthOf(report.before, cost);
    fix.pipelineText = withoutSkipped(facts->run());
    fix.changesPipeline = !candidate.tweaks.empty();
    if (const auto bytes = fix.changesPipeline ? withPipelineLine(*candidate.source, facts->chunk(),
                                                                  fix.pipelineText)
                                               : std::nullopt) {
      BUFSCOPE_TRY(source, candidate.source->edited(*bytes));
      fix.variant.source = source;
      fix.recordsPipeline = true;
    }
    return Confirmed{std::move(fix), candidate.move, facts};
  }

  std::vector<Confirmed> confirm(const std::vector<Candidate> &candidates) {
    QThreadPool cores;
    auto all = QtConcurrent::blockingMapped<std::vector<Confirmed>>(
        &cores, candidates, [&](const Candidate &candidate) {
          Result<Confirmed> confirmed = confirm(candidate);
          return confirmed ? std::move(*confirmed) : Confirmed();
        });
    report.trials += std::ssize(all);
    std::erase_if(all, [](const Confirmed &c) { return !c.facts || c.fix.worth == Worth::None; });
    return all;
  }

  std::vector<Proof> execute(const std::vector<Facts> &runs) {
    if (!request.executes || runs.empty())
      return {runs.size(), {.text = "execution was switched off."}};
    QElapsedTimer clock;
    clock.start();
    // Another pipeline is one for all functions.
    const bool isLocal = std::ranges::all_of(
        runs, [&](const Facts &run) { return run.run().pipeline == given.facts.run().pipeline; });
    std::vector<Proof> proofs =
        prove(given.facts, runs, isLocal ? given.function : "",
              {.seconds = request.options.timeoutSeconds, .cancelled = sideRuns.cancelFlag()},
              request.budgetSeconds, given.progress);
    report.executionSeconds += secondsOn(clock);
    return proofs;
  }

  /// Returns the moves of those that changed a result.
  std::set<Move> offer(const std::vector<Candidate> &candidates, bool needsProof = false) {
    std::vector<Confirmed> all = confirm(candidates);
    std::vector<Facts> runs;
    std::ranges::transform(all, std::back_inserter(runs), [](auto &one) { return *one.facts; });
    // The pipeline as it is may be wrong too. For a large input, that is asked only as a last
    // resort.
    const bool checksOriginal =
        report.before && report.before->faults.empty() &&
        (runs.empty() || given.facts.step(StepId(0)).totalsAfter.ops <= largestCheckedAnyway) &&
        !std::exchange(hasCheckedOriginal, true);
    if (checksOriginal)
      runs.push_back(given.facts);
    const std::vector<Proof> proofs = execute(runs);
    if (checksOriginal && proofs.back().outcome == Proof::Outcome::Differs)
      report.miscompilation = proofs.back().text;
    std::set<Move> refuted;
    for (std::size_t index = 0; index < all.size(); ++index) {
      Fix &fix = all[index].fix;
      fix.proof = proofs[index];
      if (fix.proof.outcome == Proof::Outcome::Differs) {
        refuted.insert(all[index].move);
        if (!needsProof)
          report.refuted.push_back(std::move(fix));
      } else if (!needsProof || fix.proof.outcome == Proof::Outcome::Equal) {
        report.fixes.push_back(std::move(fix));
      }
    }
    return refuted;
  }

  /// If the pipeline itself miscompiles, a change that costs the same or more is a fix too.
  void cureMiscompilation(std::vector<Candidate> candidates) {
    std::erase_if(candidates, [&](const Candidate &candidate) {
      return !candidate.rewrites.empty() || candidate.tweaks.size() != 1 ||
             candidate.ending == search.original().ending;
    });
    // Beside a run that gave no result at all, everything is a gain.
    const std::optional<Cost> before = std::exchange(report.before, {});
    offer(shortlist(candidates), /*needsProof=*/true);
    report.before = before;
  }

  const FixRequest &request;
  SideRuns &sideRuns;
  const Search::Setting &given;
  Search search;
  FixReport report;
  bool hasCheckedOriginal = false;
};

} // namespace

Result<FixReport> findFixes(const Facts &facts, const FixRequest &request, SideRuns &sideRuns,
                            const Progress &progress) {
  if (!facts.run().refusal.empty() || facts.run().steps.empty())
    return Error{"the input or the pipeline was refused, so there is nothing to fix yet"};
  if (facts.run().status == Status::Cancelled)
    return Error{"the run was cancelled, so there is nothing to compare with"};
  QElapsedTimer clock;
  clock.start();
  const QDeadlineTimer deadline = deadlineIn(request.budgetSeconds);
  progress("reading the findings");
  BUFSCOPE_TRY(input, facts.get(ListingQuery{.state = StateId(0)}));
  BUFSCOPE_TRY(tweaks, tweaksFor(facts));
  const Search::Setting setting{facts,
                                std::move(tweaks),
                                functionsOf(*input),
                                trialOptions(facts, request.options),
                                request.function,
                                request.changesContracts,
                                deadline,
                                progress};
  FixReport report = Finder(request, sideRuns, setting).find();
  if (sideRuns.isCancelled())
    return Error{"the search was cancelled"};
  if (!report.before && facts.run().status == Status::Ok)
    return Error{"the costs of this run cannot be measured"};
  report.searchSeconds = secondsOn(clock) - report.executionSeconds;
  return report;
}

} // namespace bufscope
