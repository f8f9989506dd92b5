// bufscope decisions: in-place decisions, in the order made.
#include "app/TextTable.h"
#include "app/commands/Commands.h"
#include "core/explain/Words.h"
#include "core/export/Export.h"
#include "core/export/Json.h"

namespace bufscope {
namespace {

std::string tableOf(const Decisions &decisions, const std::string &function) {
  const Listing &text = decisions.listing();
  TextTable table({">#", "function", ">line", "op", "operand", "verdict", ""});
  for (const DecisionId id : decisions.analysis().decisions.ids()) {
    const Decision &decision = decisions[id];
    const OpInfo &op = text.ops[decision.use.op];
    if (!function.empty() && text.functionName(decision.use.op) != function)
      continue;
    std::string why = decisions.reason(id).plain();
    const std::vector<DecisionId> forced = decisions.forcedBy(id);
    for (const DecisionId cause : forced)
      why += (cause == forced.front() ? "; forced by #" : ", #") + std::to_string(cause.toInt());
    table.add({std::to_string(id.toInt()), "@" + text.functionName(decision.use.op),
               op.pos ? std::to_string(op.pos.line) : "",
               op.label == op.name ? op.name : op.label + " = " + op.name,
               "#" + std::to_string(decision.use.operand) + " " + text.values[decision.value].name,
               std::string(Decisions::verdictText(decision)), why});
  }
  return table.empty() ? "There are no tensor operands.\n" : table.text();
}

std::string stateText(const Decisions &decisions, DecisionId moment) {
  const AliasState state = decisions.stateAfter(moment);
  std::map<ValueId, std::map<ValueId, std::string>> sets;
  std::map<ValueId, int> sizes;
  for (const ValueId value : decisions.listing().values.ids()) {
    std::string &names = sets[state.aliasLeader[value]][state.equivalenceLeader[value]];
    names += (names.empty() ? "" : " = ") + decisions.listing().values[value].name;
    ++sizes[state.aliasLeader[value]];
  }
  std::string text = "\nAlias sets after decision #" + std::to_string(moment.toInt()) +
                     ", with = between equivalent values:\n";
  for (const auto &[leader, classes] : sets) {
    std::string members;
    for (const auto &[first, names] : classes)
      members += (members.empty() ? "" : ", ") + names;
    if (sizes[leader] > 1)
      text += wrapped("{" + members + "}", 2);
  }
  return text;
}

Result<Done> checkDecisions(const QCommandLineParser &options) {
  BUFSCOPE_TRY(moment, readIndex(options, "at"));
  if (moment && options.isSet("json"))
    return Error{"--at is for text; --json has the alias sets only as they are in the end"};
  return Done{};
}

Result<std::string> printDecisions(const Invocation &call) {
  BUFSCOPE_TRY(moment, readIndex(call.options, "at"));
  BUFSCOPE_TRY(steps, decisionsFor(call.facts, call.step));
  if (call.json) {
    QJsonObject document = runJson(call.facts);
    addDecisions(document, steps, call.function);
    return jsonText(document);
  }
  std::string text = choiceText(call.facts.run()) + "\n";
  for (const Shared<Decisions> &decisions : steps) {
    const Analysis &analysis = decisions->analysis();
    text += "\nDecisions of " + stepText(call.facts.step(analysis.step)) + " (" +
            decisions->orderText() + "):\n" +
            (analysis.skipped ? "" : tableOf(*decisions, call.function));
    if (analysis.unavoidable)
      text += "No decision can avoid this conflict: " +
              decisions->describe(*analysis.unavoidable).plain() + ".\n";
    if (moment && !analysis.decisions.contains(DecisionId(*moment)))
      return Error{"there is no decision " + std::to_string(*moment)};
    if (moment)
      text += stateText(*decisions, DecisionId(*moment));
  }
  return steps.empty() ? text + "No One-Shot analysis ran to its end, so there are no decisions.\n"
                       : text;
}

} // namespace

Command decisionsCommand() {
  return {"decisions",
          "List the in-place decisions, in the order made.",
          {{"at", "Also show the alias sets as they were after this decision.", "N"}},
          printDecisions,
          /*reportsFaults=*/false,
          checkDecisions};
}

} // namespace bufscope
