#include "core/fixes/FixWords.h"

#include "core/explain/Words.h"
#include "core/export/Json.h"
#include "core/fixes/Edits.h"

namespace bufscope {
namespace {

std::string copiedText(const Totals &totals) {
  if (totals.unsizedCopies == 0)
    return sizeText(totals.copiedBytes);
  return totals.copiedBytes == 0 ? "dynamic" : sizeText(totals.copiedBytes) + " and dynamic";
}

std::string peakText(Bytes bytes) { return bytes ? sizeText(bytes) : "dynamic"; }

/// "a, b and 3 more" for those of `all` that are not in `known`; empty if there are none.
std::string newAmong(const std::set<std::string> &all, const std::set<std::string> &known) {
  constexpr std::size_t mostNamed = 3;
  std::vector<std::string> names;
  std::ranges::set_difference(all, known, std::back_inserter(names));
  std::string text;
  for (const std::string &name : std::span(names).first(std::min(names.size(), mostNamed)))
    text += (text.empty() ? "" : ", ") + name;
  return names.size() <= mostNamed
             ? text
             : text + " and " + std::to_string(names.size() - mostNamed) + " more";
}

QJsonValue costJson(const std::optional<Cost> &cost) {
  if (!cost)
    return {};
  return QJsonObject{{"allocs", toJson(cost->totals.allocs)},
                     {"copies", toJson(cost->totals.copies)},
                     {"copiedBytes", toJson(cost->totals.copiedBytes)},
                     {"unsizedCopies", toJson(cost->totals.unsizedCopies)},
                     {"peakBytes", toJson(cost->peakBytes)},
                     {"stackBytes", toJson(cost->stackBytes)},
                     {"outParameterBytes", toJson(cost->outParameterBytes)},
                     {"faults", arrayOf(cost->faults, [](auto &id) { return toJson(id); })}};
}

QJsonObject fixJson(const Fix &fix, const FixReport &report) {
  auto changeJson = [](const Change &change) {
    return QJsonObject{
        {"id", toJson(change.id)},
        {"text", toJson(changeText(change))},
        {"in", change.isInSource ? "source" : "pipeline"},
        {"places", toJson(change.places)},
        {"contract", change.contract.empty() ? QJsonValue() : toJson(change.contract)}};
  };
  return {{"text", toJson(fixText(fix))},
          {"changes", arrayOf(fix.changes, changeJson)},
          {"pipeline", toJson(fix.pipelineText)},
          {"diff", toJson(unifiedDiff(*report.source, *fix.variant.source))},
          {"changesContract", fix.changesContract()},
          {"tradeOff", fix.worth == Worth::TradeOff},
          {"executed", fix.proof.outcome != Proof::Outcome::NotExecuted},
          {"notes", arrayOf(remarksOn(fix, report), [](auto &r) { return toJson(r); })},
          {"before", costJson(report.before)},
          {"after", costJson(fix.after)}};
}

} // namespace

Change describe(const Rewrite &rewrite) {
  const std::string &subject = rewrite.subject.label;
  const std::string &other = rewrite.other.label;
  auto change = [](const char *id, std::string text, std::string contract = {}) {
    return Change{id, std::move(text), std::move(contract), /*isInSource=*/true};
  };
  switch (rewrite.kind) {
  case RewriteKind::MoveRead:
  case RewriteKind::MoveReadAboveProducer:
    return change("move-read", "Move " + subject + " above " + other +
                                   ", so that it reads before the buffer is overwritten.");
  case RewriteKind::SliceLoopArgument:
    return change("slice-loop-argument",
                  "Take " + subject + " from " + other + ", the loop's own argument.");
  case RewriteKind::FreshDestination:
    return change("fresh-destination",
                  "Give " + subject + " a new tensor.empty as destination, and not " + other + ".");
  case RewriteKind::OwnAccumulator:
    return change("own-accumulator", "Give " + subject +
                                         " an accumulator of its own, and not the shared " + other +
                                         ".");
  case RewriteKind::FillConstant:
    return change("fill-constant", "Start " + subject +
                                       " from a linalg.fill, and not from the constant " + other +
                                       ".");
  case RewriteKind::ReuseInput:
    return change("reuse-input",
                  "Compute " + subject + " in its input " + other + ", which is dead afterwards.");
  case RewriteKind::MoveOffset:
    return change("move-offset", "Move " + subject + " above " + other +
                                     ", so that the empty tensor can become a slice of the "
                                     "destination.");
  case RewriteKind::UnifyOffsets:
    return change("unify-offsets", "Give " + subject + " the very offsets and sizes of " + other +
                                       ", which are equal to its own.");
  case RewriteKind::ReadOnlyArgument:
    return change("read-only-argument",
                  "Declare that " + subject + " only reads " + other +
                      ", with bufferization.access = \"read\".",
                  "The function's body, which bufscope cannot see, must not write that argument.");
  case RewriteKind::MakePrivate:
    return change("make-private", "Make " + subject + " private.",
                  "Other modules can no longer call it. Results that are its arguments are "
                  "dropped, so its callers find them in the buffers that they passed.");
  case RewriteKind::ConsumeArgument:
    return change("consume-argument", "Mark " + other + " of " + subject + " iree.abi.consume.",
                  "The caller gives up the buffer, which is overwritten.");
  case RewriteKind::OutputArgument:
    return change("output-argument", "Mark " + other + " of " + subject + " iree.abi.output.",
                  "The result is written into the caller's buffer.");
  }
  return {};
}

std::string changeText(const Change &change) {
  return change.text +
         (change.places > 1
              ? " Do the same in " + counted(change.places - 1, "more place.", "more places.")
              : "");
}

std::string fixText(const Fix &fix) {
  std::string text;
  for (const Change &change : fix.changes)
    text += (text.empty() ? "" : " ") + changeText(change);
  return text;
}

std::string costText(const std::optional<Cost> &cost) {
  if (!cost)
    return "the pipeline fails";
  const std::string faults = newAmong(cost->faults, {});
  return counted(cost->totals.allocs, "alloc", "allocs") + ", " +
         counted(cost->totals.copies, "copy", "copies") +
         (cost->totals.copies > 0 ? " (" + copiedText(cost->totals) + ")" : "") + ", peak " +
         peakText(cost->peakBytes) + (faults.empty() ? "" : "; faults: " + faults);
}

std::string Figure::text() const {
  return before.empty() || before == after ? after : before + " → " + after;
}

std::vector<Figure> figuresOf(const std::optional<Cost> &before, const Cost &after) {
  std::vector<Figure> figures;
  auto add = [&](const char *name, auto text) {
    figures.push_back({name, before ? text(*before) : "", text(after)});
  };
  add("allocs", [](const Cost &cost) { return numberText(cost.totals.allocs); });
  add("copies", [](const Cost &cost) { return numberText(cost.totals.copies); });
  add("copied", [](const Cost &cost) { return copiedText(cost.totals); });
  add("peak", [](const Cost &cost) { return peakText(cost.peakBytes); });
  const Cost old = before.value_or(Cost{.stackBytes = 0, .outParameterBytes = 0});
  if (old.stackBytes != after.stackBytes)
    add("stack", [](const Cost &cost) { return peakText(cost.stackBytes); });
  if (old.outParameterBytes != after.outParameterBytes)
    add("out-parameters", [](const Cost &cost) { return peakText(cost.outParameterBytes); });
  return figures;
}

std::vector<std::string> remarksOn(const Fix &fix, const FixReport &report) {
  const std::optional<Cost> &before = report.before;
  std::vector<std::string> remarks;
  const Cost &after = fix.after;
  if (!before)
    remarks.emplace_back("The pipeline no longer fails.");
  else if (!report.miscompilation.empty() && fix.proof.outcome == Proof::Outcome::Equal)
    remarks.push_back("It cures a wrong result of the pipeline as it is. " + report.miscompilation);
  else if (const std::string cured = newAmong(before->faults, after.faults); !cured.empty())
    remarks.push_back("It cures: " + cured + ".");
  else if (fix.worth == Worth::TradeOff)
    remarks.emplace_back(after.memory > before->memory
                             ? "A trade-off: it copies less, and needs more memory."
                             : "A trade-off: it needs less memory, and copies more.");
  else if (std::ranges::all_of(figuresOf(before, after),
                               [](const Figure &figure) { return figure.before == figure.after; }))
    remarks.emplace_back(after.memory < before->memory
                             ? "The gain is in a peak that is dynamic, "
                               "small, or not that of the largest function."
                             : "The gain is in how often a loop allocates "
                               "or copies.");
  if (const std::string left = newAmong(after.faults, {}); !left.empty())
    remarks.push_back("It leaves: " + left + ".");
  for (const Change &change : fix.changes)
    if (!change.contract.empty())
      remarks.push_back("It changes a contract. " + change.contract);
  const std::string written =
      newAmong(after.writtenArguments, before ? before->writtenArguments : std::set<std::string>());
  if (!written.empty())
    remarks.push_back("It writes " + written + " in place, which the function's signature allows.");
  if (const std::string spared =
          before ? newAmong(before->writtenArguments, after.writtenArguments) : "";
      !spared.empty())
    remarks.push_back("It no longer writes " + spared + ".");
  if (before && !fix.changesContract())
    if (const auto [was, is] = std::ranges::mismatch(before->signatures, after.signatures);
        was != before->signatures.end() && is != after.signatures.end() && was->first == is->first)
      remarks.push_back("The pipeline now gives @" + is->first + " the type " + is->second + ".");
  constexpr std::array openings = {"Executed: ", "Not executed: ", "It changes a result. "};
  remarks.push_back(openings.at(static_cast<std::size_t>(fix.proof.outcome)) + fix.proof.text);
  return remarks;
}

std::string searchText(const FixReport &report) {
  const bool isUncured = !report.miscompilation.empty() && report.fixes.empty();
  return (isUncured ? "The pipeline as it is changes a result. " + report.miscompilation + " "
                    : "") +
         "Ran " + counted(report.trials, "candidate", "candidates") + " in " +
         timeText(report.searchSeconds) +
         (report.executionSeconds > 0 ? ", and executed for " + timeText(report.executionSeconds)
                                      : "") +
         "." + (report.ranOutOfTime ? " The time budget ended the search early." : "") +
         (report.refuted.empty()
              ? ""
              : " Discarded " + counted(std::ssize(report.refuted), "fix", "fixes") +
                    " that changed a result.");
}

void addFixes(QJsonObject &document, const FixReport &report) {
  auto convert = [&](const Fix &fix) { return fixJson(fix, report); };
  document["before"] = costJson(report.before);
  document["miscompilation"] =
      report.miscompilation.empty() ? QJsonValue() : toJson(report.miscompilation);
  document["fixes"] = arrayOf(report.fixes, convert);
  document["withheld"] = arrayOf(report.withheld, convert);
  document["discarded"] = arrayOf(report.refuted, convert);
  document["search"] = QJsonObject{{"candidates", toJson(report.trials)},
                                   {"seconds", report.searchSeconds},
                                   {"executionSeconds", report.executionSeconds},
                                   {"ranOutOfTime", report.ranOutOfTime}};
}

} // namespace bufscope
