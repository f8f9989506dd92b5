// bufscope memory: buffers, the peak, and what could share.
#include "app/TextTable.h"
#include "app/commands/Commands.h"
#include "core/explain/Messages.h"
#include "core/explain/Words.h"
#include "core/export/Json.h"
#include "core/export/MemoryExports.h"

namespace bufscope {
namespace {

constexpr std::size_t shownRows = 10;

std::string aliveText(const FunctionPlan &plan, const Pool &pool) {
  const std::vector<BufferId> alive = plan.aliveAt(pool, pool.curve.peakAt);
  TextTable table({"  alive at the peak", ">size", "last used by", ""});
  for (const BufferId id : std::span(alive).first(std::min(alive.size(), shownRows)))
    table.add({"  " + bufferName(plan[id]), bufferSizeText(plan, id),
               plan[id].lastUse ? say(plan[id].lastUse).plain() : "",
               plan.waste(id).contains(pool.curve.peakAt) ? "already dead" : ""});
  return "\n" + table.text() +
         (alive.size() > shownRows ? "  and " + std::to_string(alive.size() - shownRows) + " more\n"
                                   : "");
}

std::string hazardsText(const Facts &facts, std::vector<Hazard> hazards) {
  std::ranges::stable_sort(hazards, std::greater(), [](const Hazard &hazard) {
    return std::pair(hazard.isFault, hazard.bytes);
  });
  std::map<std::string, std::size_t> counts;
  std::string text;
  for (const Hazard &hazard : hazards)
    if (++counts[hazard.account.cause] <= shownRows / 2)
      text += "\n" + placeText(facts.source(), hazard.pos) +
              (hazard.isFault ? ": warning: " : ": note: ") + hazard.title + " [" +
              hazard.account.cause + "]\n" + excerpt(facts.source(), hazard.pos) +
              wrapped(hazard.account.text.plain(), 4);
  for (const auto &[cause, count] : counts)
    if (count > shownRows / 2)
      text += "\n" + numberText(static_cast<std::int64_t>(count - (shownRows / 2))) + " more are " +
              cause + "; --json lists them all.\n";
  return text;
}

std::string buffersText(const FunctionPlan &plan) {
  std::string text;
  for (const BufferId id : plan.facts().buffers.ids())
    if (plan.poolOf(id))
      text += wrapped(say(describeLife(plan, id), " ", describeReuse(plan, id)).plain(), 2);
  for (const Reuse &reuse : reuseTemporaries(plan))
    text += "  " + plan[reuse.taker].at.label + " could take over " + plan[reuse.donor].at.label +
            (reuse.isInPlace ? " in place" : "") + ", which saves " + sizeText(reuse.savedBytes) +
            ".\n";
  return "\n" + text;
}

std::string functionText(const Invocation &call, const FunctionPlan &plan, const Hazards &hazards) {
  TextTable figures({"@" + plan.facts().name, ">buffers", ""});
  for (const Pool &pool : plan.pools())
    figures.add(
        {"  " + pool.title(), numberText(std::ssize(pool.buffers)), figuresText(plan, pool)});
  std::string text = "\n" + figures.text();
  if (const Pool *pool = plan.mainPool(); pool && pool->curve.peakAt && pool->packed > 0)
    text += aliveText(plan, *pool);
  if (call.options.isSet("buffers"))
    text += buffersText(plan);
  else if (const std::vector<Reuse> reuses = reuseTemporaries(plan); !reuses.empty())
    text += "\n  " + counted(std::ssize(reuses), "temporary", "temporaries") +
            " could take over another's buffer; see --buffers.\n";
  return text + hazardsText(call.facts, hazards.in(plan));
}

Result<std::string> sharingText(const Invocation &call, const MemoryPlan &plan) {
  const QStringList names = call.options.value("share").remove('%').split(',');
  for (const FunctionPlan &function : plan.functions()) {
    std::vector<BufferId> found;
    for (const QString &name : names)
      for (const BufferId id : function.facts().buffers.ids()) {
        auto isNamed = [&](const Ref &ref) {
          return ref.label == "%" + name.trimmed().toStdString();
        };
        if (isNamed(function[id].at) || std::ranges::any_of(function[id].tenants, isNamed)) {
          found.push_back(id);
          break;
        }
      }
    if (found.size() == 2 && names.size() == 2 &&
        (call.function.empty() || call.function == function.facts().name))
      return describe(function, judgeSharing(function, found[0], found[1])).plain();
  }
  return Error{"--share takes two buffers of one function, as in %a,%b; no function has '" +
               call.options.value("share").toStdString() + "'"};
}

Result<std::string> placementText(const Invocation &call, const MemoryOptions &options) {
  const Run &run = call.facts.run();
  std::string text;
  for (const Step &step : run.steps) {
    const bool places =
        step.function.empty() && step.role == StepRole::Other &&
        step.totalsBefore.allocs + step.totalsBefore.copies > 0 &&
        (step.pass == "buffer-loop-hoisting" || run.stepThatMade(step.after) == step.id);
    if (call.step ? step.id != call.step : !places)
      continue;
    BUFSCOPE_TRY(placement, placementAt(call.facts, step.id, options, call.function));
    if (placement.changes.empty() && !call.step)
      continue;
    text += "\n" + stepText(step) + ": peak " + sizeText(placement.peakBefore) + " before, " +
            sizeText(placement.peakAfter) + " after\n";
    for (const PlacementChange &change : placement.changes)
      text += wrapped(change.text.plain(), 2);
  }
  return text.empty() ? "No step moved an alloc or a free.\n" : text;
}

Result<std::string> printMemory(const Invocation &call) {
  const Run &run = call.facts.run();
  const StepId step = call.step ? call.step : run.findingsStep();
  BUFSCOPE_TRY(options, readMemoryOptions(call.options));
  BUFSCOPE_TRY(plan, planMemory(call.facts, run.steps[step].after, options, Detail::Full));
  BUFSCOPE_TRY(bound, checkBindings(*plan));
  BUFSCOPE_TRY(sharing, call.options.isSet("share") ? sharingText(call, *plan) : std::string());
  BUFSCOPE_TRY(figures, call.options.isSet("steps")
                            ? figuresAcrossSteps(call.facts, options, call.function)
                            : std::vector<StepFigures>());
  if (call.json) {
    QJsonObject document = runJson(call.facts);
    document["step"] = stepJson(run, step);
    addMemory(document, *plan, run, call.function);
    if (!sharing.empty())
      document["share"] = toJson(sharing);
    if (!figures.empty())
      addStepFigures(document, figures, run);
    if (call.options.isSet("placement")) {
      BUFSCOPE_TRY(placement, placementAt(call.facts, step, options, call.function));
      addPlacement(document, placement);
    }
    return jsonText(document, QJsonDocument::Compact);
  }
  if (!sharing.empty())
    return wrapped(sharing, 0);
  if (call.options.isSet("placement"))
    return placementText(call, options);
  TextTable across({">step", "pass", ">heap peak", ">copied"});
  for (const StepFigures &figure : figures)
    across.add({std::to_string(figure.step.toInt()), run.steps[figure.step].pass,
                sizeText(figure.peak), sizeText(figure.copiedBytes)});
  if (!across.empty())
    return across.text();

  std::string text = choiceText(run) + "\nAfter " + stepText(run.steps[step]) + ":\n";
  const Hazards hazards(*plan, run);
  for (const FunctionPlan &function : plan->functions())
    if (call.function.empty() ? !function.pools().empty() : function.facts().name == call.function)
      text += functionText(call, function, hazards);
  if (const std::string statistic = statisticText(run); !statistic.empty())
    text += "\n" + wrapped(statistic, 0);
  const std::string open = unboundText(*plan);
  return open.empty() ? text : text + "\nSizes depend on " + open + "; give values with --bind.\n";
}

} // namespace

Command memoryCommand() {
  return {"memory", "Show buffers, the peak, and what could share a buffer.",
          memoryOptions() +
              QList<QCommandLineOption>{
                  {"buffers", "Tell the life and the reuse candidates of every buffer."},
                  {"placement", "Say which allocs and frees each step moved."},
                  {"steps", "List the peak and the copied bytes after each step."},
                  {"share", "Say why two buffers can or cannot share.", "%A,%B"}},
          printMemory};
}

} // namespace bufscope
