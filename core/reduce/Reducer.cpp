#include "core/reduce/Reducer.h"

#include "core/explain/Words.h"
#include "core/reduce/Neighbours.h"
#include "core/reduce/Target.h"
#include "core/session/Deadline.h"

#include <QDeadlineTimer>

namespace bufscope {
namespace {

/// Each must fall with every cut that is taken, so the search ends.
auto sizeOf(const Listing &listing) {
  std::size_t operands = 0;
  for (const OpInfo &op : listing.ops)
    operands += op.operands.size();
  return std::tuple(listing.ops.size(), operands, listing.values.size());
}

/// The ops with a result that is used.
std::set<OpKey> usedOps(const Listing &listing) {
  std::set<OpKey> used;
  for (const OpInfo &op : listing.ops)
    for (const ValueId operand : op.operands)
      if (const OpInfo &maker = listing.ops[listing.values[operand].owner];
          std::ranges::find(maker.results, operand) != maker.results.end())
        used.insert(maker.key);
  return used;
}

/// A cut module can make a pass hang, which must not cost the user's whole time limit.
double trialSeconds(const Run &run, double limit) {
  constexpr double leastSeconds = 10;
  double slowest = 0;
  for (const Step &step : run.steps)
    slowest = std::max(slowest, step.seconds);
  return std::min(limit, leastSeconds + (10 * slowest));
}

class Reducer {
public:
  Reducer(const Facts &facts, const Origins &origins, Target target, const ReduceRequest &request,
          SideRuns &runs)
      : facts(facts), origins(origins), input(origins.listing()), target(std::move(target)),
        request(request), runs(runs), deadline(deadlineIn(request.seconds)) {
    double &limit = this->target.options.timeoutSeconds;
    limit = trialSeconds(facts.run(), limit);
    request.progress->ops = static_cast<int>(input.ops.size());
    const std::set<OpKey> used = usedOps(input);
    for (const OpId seed : this->target.seeds)
      if (used.contains(input.ops[seed].key))
        mustBeUsed.insert(input.ops[seed].key);
  }

  Result<Reduction> run() {
    if (!start() && !target.anyConflict.empty()) {
      target.takesAnyConflict = true;
      tried.clear();
      start();
    }
    if (runs.isCancelled())
      return Error{"it was cancelled"};
    if (!best && wasStopped)
      return Error{"it was stopped before any trial had kept the finding"};
    if (!best)
      return Error{"this did not happen again when the input was printed and run a second time" +
                   (problem.empty() ? "" : ": " + problem)};
    for (bool shrank = true; shrank && !isOver();) {
      shrank = cutInChunks(Cut::Kind::Remove);
      shrank |= cutInChunks(Cut::Kind::Discard);
      shrank |= cutInChunks(Cut::Kind::Bypass);
      shrank |= cutInChunks(Cut::Kind::Unwrap);
      shrank |= target.isFault && dropStages();
    }
    if (taken.withWeights)
      attempt({taken.cuts, /*withWeights=*/false}, /*mustShrink=*/false);
    return Reduction{.text = textOf(*best, target),
                     .pipeline = target.pipeline,
                     .title = target.title,
                     .explanation = explanation,
                     .opsBefore = static_cast<int>(input.ops.size()),
                     .ops = static_cast<int>(best->listing.ops.size()),
                     .trials = request.progress->trials,
                     .isComplete = !wasStopped};
  }

private:
  bool isOver() {
    wasStopped |= request.progress->stop || deadline.hasExpired() || runs.isCancelled();
    return wasStopped;
  }

  /// Finds any module that keeps the target, and tries the small ones first.
  bool start() {
    const std::vector<OpId> nearest = byDistance(input, target.seeds);
    const std::size_t named = std::set(target.seeds.begin(), target.seeds.end()).size();
    for (std::size_t count = std::max<std::size_t>(named, 1); count < 2 * nearest.size();
         count *= 3)
      if (attempt({cutsAround(input, std::span(nearest).first(std::min(count, nearest.size()))),
                   /*withWeights=*/false}))
        return true;
    return attempt({.withWeights = false}) || attempt({.withWeights = true});
  }

  bool suits(Cut::Kind kind, OpId id) const {
    const Listing &rest = best->listing;
    const OpInfo &op = rest.ops[id];
    if (kind == Cut::Kind::Discard) {
      const OpInfo &exit = rest.ops[OpId(rest.ops[op.function ? op.function : id].end.index() - 1)];
      return op.function && std::ranges::any_of(exit.operands, [&](ValueId value) {
               return rest.values[value].owner == id;
             });
    }
    const OpId own = origins.withKey(op.key);
    const bool holdsTarget = target.op && own <= target.op && target.op < input.ops[own].end;
    if (!mayCut(rest, id) || own == target.op)
      return false;
    if (kind == Cut::Kind::Unwrap)
      return op.function && op.function != id && op.end.index() > id.index() + 2;
    return !holdsTarget &&
           (kind == Cut::Kind::Remove || (!op.results.empty() && !op.operands.empty()));
  }

  std::vector<OpId> candidates(Cut::Kind kind) const {
    std::vector<OpId> found;
    for (const OpId id : best->listing.ops.ids())
      if (suits(kind, id))
        found.push_back(origins.withKey(best->listing.ops[id].key));
    // Users first, so that their operands are free to go next.
    std::ranges::sort(found, std::greater());
    return found;
  }

  /// Delta debugging: tries halves, then quarters, and so on down to single ops.
  bool cutInChunks(Cut::Kind kind) {
    bool shrank = false;
    for (std::size_t size = candidates(kind).size(); size > 0;
         size = size == 1 ? 0 : (size + 1) / 2) {
      const std::vector<OpId> ops = candidates(kind);
      for (std::size_t first = 0; first < ops.size() && !isOver(); first += size) {
        CutQuery query = taken;
        for (const OpId op : std::span(ops).subspan(first, std::min(size, ops.size() - first)))
          query.cuts.push_back({kind, op});
        shrank |= attempt(query);
      }
    }
    return shrank;
  }

  /// Only for a fault: a copy that a later pass would remove is no copy to report.
  bool dropStages() {
    bool dropped = false;
    for (std::size_t index = target.pipeline.stages.size() - 1; index-- > 0 && !isOver();) {
      Target shorter = target;
      shorter.pipeline.stages.erase(shorter.pipeline.stages.begin() + static_cast<int>(index));
      shorter.options.wish.pipeline = shorter.pipeline;
      if (keeps(*best, shorter)) {
        target = std::move(shorter);
        dropped = true;
      }
    }
    return dropped;
  }

  /// A copy in code whose result nobody wants would convince no reader of a bug report.
  bool hasDeadSeed(const Listing &rest) const {
    const std::set<OpKey> used = usedOps(rest);
    return std::ranges::any_of(rest.ops, [&](const OpInfo &op) {
      return mustBeUsed.contains(op.key) && !used.contains(op.key);
    });
  }

  bool attempt(const CutQuery &query, bool mustShrink = true) {
    if (isOver())
      return false;
    const Result<Shared<Remainder>> rest = facts.get(query);
    if (!rest)
      problem = rest.error().message;
    if (!rest || (best && mustShrink && sizeOf((*rest)->listing) >= sizeOf(best->listing)) ||
        hasDeadSeed((*rest)->listing) || !keeps(**rest, target))
      return false;
    best = *rest;
    taken = query;
    request.progress->ops = static_cast<int>(best->listing.ops.size());
    if (request.onShrink)
      request.onShrink();
    return true;
  }

  std::string textOf(const Remainder &rest, const Target &wanted) const {
    const QByteArray code = QByteArray::fromStdString(rest.listing.lines.text()).trimmed();
    return wanted.header(facts.run()) + code.toStdString() + "\n";
  }

  /// Runs the passes on the very text that would be written.
  bool keeps(const Remainder &rest, const Target &wanted) {
    const std::string text = textOf(rest, wanted);
    if (!tried.insert(std::hash<std::string>()(text)).second)
      return false;
    ++request.progress->trials;
    const auto source = Source::fromBytes(QByteArray::fromStdString(text), "reduced.mlir");
    const auto trial = source ? runs.run(*source, wanted.options) : source.error();
    if (!trial)
      return false;
    const Run &run = (*trial)->run();
    if (const Diagnostic *refusal = firstError(run.refusal)) {
      problem = refusal->message;
      return false;
    }
    const StepId step = wanted.stepIn(run);
    if (!step)
      return false;
    const auto report = makeReport(**trial, step, {}, request.memory);
    if (!report)
      return false;
    const auto headerLines = static_cast<int>(std::ranges::count(wanted.header(facts.run()), '\n'));
    for (const Finding &finding : (*report)->findings) {
      const OpId op = rest.listing.opAt(finding.pos.line - 1 - headerLines);
      if (wanted.matches(finding, run) &&
          (!wanted.op || (op && rest.listing.ops[op].key == input.ops[wanted.op].key))) {
        explanation = finding.account.text.plain();
        return true;
      }
    }
    return false;
  }

  const Facts &facts;
  const Origins &origins;
  const Listing &input;
  Target target;
  const ReduceRequest &request;
  SideRuns &runs;
  QDeadlineTimer deadline;
  bool wasStopped = false;
  std::set<OpKey> mustBeUsed;

  Shared<Remainder> best;
  CutQuery taken;
  std::string explanation;
  /// Why a module could last not be made or read.
  std::string problem;
  std::set<std::size_t> tried;
};

} // namespace

std::string Reduction::summary() const {
  return counted(opsBefore, "op", "ops") + " became " + numberText(ops) + ", in " +
         counted(trials, "trial", "trials") + "." +
         (isComplete ? "" : " It was stopped early, so more may be cut.");
}

Result<Reduction> reduce(const Facts &facts, const Finding &finding, const ReduceRequest &request,
                         SideRuns &runs) {
  if (!finding.knowsMaker || facts.run().isFromDumps())
    return Error{"a dump cannot be reduced, since that takes a rerun from the input"};
  BUFSCOPE_TRY(input, facts.get(ListingQuery{.state = StateId(0)}));
  const Origins origins(input);
  BUFSCOPE_TRY(target, Target::of(finding, facts, origins, request, runs.presets()));
  return Reducer(facts, origins, std::move(target), request, runs).run();
}

} // namespace bufscope
