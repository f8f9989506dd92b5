#include "core/export/AnnotatedIr.h"

#include "core/explain/Decisions.h"
#include "core/explain/Findings.h"
#include "core/explain/Words.h"

#include <map>

namespace bufscope {
namespace {

/// The notes on each op of the exported state, by topic.
class Notes {
public:
  explicit Notes(const Listing &target) : relatives(target) {}

  void add(const Listing &from, OpId op, const std::string &topic, const std::string &text) {
    const OpInfo &info = from.ops[op];
    notes[relatives.nearest(info)][topic].push_back(
        relatives.same(info) || topic == "findings" ? text : info.name + ": " + text);
  }

  OpNotes notes;

private:
  Relatives relatives;
};

/// Without `withTies`, it leaves out the alias sets and the operands that had no choice.
void noteDecisions(const Decisions &decisions, bool withTies, Notes &notes) {
  const Listing &text = decisions.listing();
  const Analysis &analysis = decisions.analysis();
  auto operandText = [&](Use use) {
    return "#" + std::to_string(use.operand) + " " + text.values[decisions.valueOf(use)].name;
  };
  int conflicts = 0;
  auto noteConflict = [&](const Conflict &conflict) {
    const std::string id = "conflict " + std::to_string(conflicts++) + ": ";
    notes.add(text, text.values[conflict.definition].owner, "conflicts",
              id + "definition " + text.values[conflict.definition].name);
    notes.add(text, conflict.write.op, "conflicts",
              id + "conflicting write to " + operandText(conflict.write));
    notes.add(text, conflict.read.op, "conflicts",
              id + "later read of " + operandText(conflict.read));
  };
  for (const OpId op : text.ops.ids()) {
    std::string inPlace;
    for (const DecisionId id : decisions.onOp(op)) {
      const Decision &decision = decisions[id];
      if (!withTies && decision.verdict == Verdict::Required)
        continue;
      if (decision.inPlace())
        inPlace += (inPlace.empty() ? "in place: " : ", ") + operandText(decision.use);
      else
        notes.add(text, op, "decisions",
                  std::string(Decisions::verdictText(decision)) + ": " + operandText(decision.use) +
                      ": " + decisions.reason(id).plain());
      if (decision.conflict)
        noteConflict(*decision.conflict);
    }
    if (!inPlace.empty())
      notes.add(text, op, "decisions", inPlace);
  }
  if (analysis.unavoidable)
    noteConflict(*analysis.unavoidable);
  if (!withTies)
    return;
  // A set is spelled out once, so that the export grows no faster than the IR.
  for (const AliasSetId set : analysis.aliasSets.ids()) {
    const std::vector<ValueId> &members = analysis.aliasSets[set];
    const std::string title = "alias set " + std::to_string(set.index());
    std::string all = title + ":";
    for (const ValueId member : members)
      all += " " + text.values[member].name;
    for (const ValueId member : members)
      notes.add(text, text.values[member].owner, "alias_sets",
                member == members.front() ? all : text.values[member].name + " is in " + title);
  }
}

void noteAllDecisions(const Facts &facts, Notes &notes) {
  for (const StepId deciding : facts.run().decidingSteps()) {
    const Step &step = facts.step(deciding);
    if (wasCutOff(step.status))
      continue;
    if (const auto decisions = Decisions::of(facts, deciding))
      noteDecisions(**decisions, step.role != StepRole::StreamCopies, notes);
  }
}

Result<Done> noteFindings(const Facts &facts, Notes &notes) {
  BUFSCOPE_TRY(report, makeReport(facts));
  std::map<StateId, Shared<Listing>> listings;
  for (const Finding &finding : report->findings) {
    const Ref at = finding.allocation ? finding.allocation->at : finding.account.subject;
    const StateId state = at ? at.state : StateId(0);
    if (!listings.contains(state)) {
      BUFSCOPE_TRY(listing, facts.get(ListingQuery{.state = state}));
      listings[state] = listing;
    }
    notes.add(*listings[state], at ? at.op : OpId(0), "findings",
              finding.headline(facts.run()) + " [" + finding.account.cause +
                  "]: " + finding.account.text.plain());
  }
  return Done{};
}

/// Notes the reuse candidates of each alloc with how they fit, and returns them as attributes.
Result<std::vector<OpAttribute>> noteReuse(const Facts &facts, const Listing &listing,
                                           Notes &notes) {
  BUFSCOPE_TRY(plan, planMemory(facts, listing.state, {}, Detail::Full));
  std::vector<OpAttribute> attributes;
  for (const FunctionPlan &function : plan->functions()) {
    const std::vector<BufferId> arguments = argumentBuffers(function);
    for (const BufferId id : function.facts().buffers.ids()) {
      const Buffer &buffer = function[id];
      if (buffer.at.opName != "memref.alloc")
        continue;
      attributes.push_back({buffer.at.op, "reuse_output", buffer.reuseOutput});
      attributes.push_back({buffer.at.op, "reuse_input_candidates", buffer.reuseInputs});
      std::map<Fit, std::string> byFit;
      for (const int index : buffer.reuseInputs) {
        std::string &list = byFit[fitOf(function, id, arguments.at(index))];
        list += (list.empty() ? "" : ", ") + std::to_string(index);
      }
      std::string text = "reuse_output = " + std::to_string(buffer.reuseOutput) +
                         "; reuse_input_candidates:" + (byFit.empty() ? " none" : "");
      for (const auto &[fit, list] : byFit)
        text += " [" + list + "] " + std::string(fitText(fit)) + ";";
      notes.add(listing, buffer.at.op, "reuse", text);
    }
  }
  return attributes;
}

std::string comment(std::string text) {
  std::ranges::replace_if(text, [](unsigned char letter) { return letter < ' '; }, ' ');
  return "// " + text + "\n";
}

std::string withComments(const Listing &listing, const Notes &notes) {
  std::multimap<int, const std::string *> byLine;
  for (const auto &[op, topics] : notes.notes)
    for (const auto &[topic, texts] : topics)
      for (const std::string &text : texts)
        byLine.emplace(listing.ops[op].firstLine, &text);
  std::string result;
  auto next = byLine.begin();
  for (int number = 0; number < listing.lines.count(); ++number) {
    const std::string_view line = listing.lines[number];
    for (; next != byLine.end() && next->first == number; ++next)
      result.append(line.find_first_not_of(' '), ' ').append(comment(*next->second));
    result.append(line).append("\n");
  }
  return result;
}

} // namespace

Relatives::Relatives(const Listing &target) {
  for (const OpId id : target.ops.ids()) {
    byKey.try_emplace(target.ops[id].key, id);
    // The last of the ops made from one stands for it, unless it is inside an earlier one.
    OpId &heir = bySource[target.ops[id].source];
    if (!heir || id >= target.ops[heir].end)
      heir = id;
  }
}

OpId Relatives::same(const OpInfo &op) const {
  const auto found = byKey.find(op.key);
  return found == byKey.end() ? OpId() : found->second;
}

OpId Relatives::nearest(const OpInfo &op) const {
  if (const OpId itself = same(op))
    return itself;
  const auto relative = bySource.find(op.source);
  return relative == bySource.end() ? OpId(0) : relative->second;
}

OpNotes decisionNotes(const Facts &facts, const Listing &target) {
  Notes notes(target);
  noteAllDecisions(facts, notes);
  return std::move(notes.notes);
}

Result<std::string> annotatedIr(const Facts &facts, StepId step, AnnotationStyle style) {
  const Run &run = facts.run();
  ListingQuery query{.state = facts.step(step).after};
  BUFSCOPE_TRY(outline, facts.get(query));
  Notes notes(*outline);
  noteAllDecisions(facts, notes);
  BUFSCOPE_TRY(noted, noteFindings(facts, notes));

  BUFSCOPE_TRY(reuse, noteReuse(facts, *outline, notes));
  query.withWeights = query.withLocations = true;
  if (style == AnnotationStyle::Attributes)
    query.attributes = std::move(reuse);
  if (style == AnnotationStyle::Attributes)
    for (const auto &[op, topics] : notes.notes)
      for (const auto &[topic, texts] : topics)
        query.attributes.push_back({op, "bufscope." + topic, texts});
  BUFSCOPE_TRY(listing, facts.get(query));
  std::string header = comment("Annotated by bufscope: " + stepText(facts.step(step)) + ", of " +
                               facts.source().name().toStdString());
  if (step == StepId(0))
    header +=
        comment(run.preset.empty() ? "pipeline: " + run.pipeline.text() : "preset: " + run.preset);
  return header + (style == AnnotationStyle::Comments ? withComments(*listing, notes)
                                                      : listing->lines.text());
}

} // namespace bufscope
