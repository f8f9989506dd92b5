// bufscope explain: findings, costliest first, in the manner of compiler diagnostics.
#include "app/TextTable.h"
#include "app/commands/Commands.h"
#include "core/explain/Messages.h"
#include "core/explain/Words.h"
#include "core/export/Json.h"

namespace bufscope {
namespace {

constexpr std::size_t shownGroups = 20;

std::string repeatsText(const Report &report, const FindingGroup &group) {
  constexpr std::size_t shownLines = 8;
  std::string text =
      counted(static_cast<std::int64_t>(group.members.size()) - 1, "more has", "more have") +
      " the same cause";
  for (std::size_t index = 1; index < group.members.size() && index <= shownLines; ++index)
    if (const SourcePos pos = report.findings[group.members[index]].pos)
      text += (index == 1 ? ": line " : ", ") + std::to_string(pos.line);
  return wrapped(text + (group.members.size() > shownLines + 1 ? ", ..." : "."), 4);
}

} // namespace

std::string groupText(const Facts &facts, const Report &report, const FindingGroup &group) {
  const Finding &finding = report.findings[group.members.front()];
  const Source &source = facts.source();
  std::string text = "\n" + placeText(source, finding.pos) + ": " +
                     (finding.allocation ? "" : std::string(kindId(finding.kind)) + ": ") +
                     report.headline(group, facts.run()) + " [" + finding.account.cause + "]\n" +
                     excerpt(source, finding.pos) + wrapped(finding.account.text.plain(), 4);
  if (const OutOfPlace *decision = finding.account.decision)
    for (const auto &[role, ref] :
         {std::pair("conflicting write", decision->write), {"later read", decision->read}})
      if (decision->read && ref.pos && ref.pos != finding.pos)
        text +=
            placeText(source, ref.pos) + ": note: the " + role + "\n" + excerpt(source, ref.pos);
  if (facts.step(finding.step).status == Status::Crashed && !finding.allocation)
    for (const Diagnostic &note : facts.step(finding.step).diagnostics)
      if (note.severity == Severity::Note)
        text += "note: " + note.message + "\n";
  return group.members.size() > 1 ? text + repeatsText(report, group) : text;
}

namespace {

std::string allocationTable(const Report &report, const Run &run) {
  TextTable table({"kind", ">bytes", "value", "function", ">line", "made by", "cause"});
  for (const Finding &finding : report.findings)
    if (const Allocation *allocation = finding.allocation)
      table.add({std::string(kindId(finding.kind)),
                 allocation->bytes ? numberText(*allocation->bytes) : "unknown",
                 allocation->at.sourceName, "@" + finding.function,
                 finding.pos ? std::to_string(finding.pos.line) : "", finding.maker(run),
                 finding.account.cause});
  return table.empty() ? "" : "\n" + table.text();
}

/// Unless `all` is set, only those that were replaced: the others are among the findings.
std::string emptiesText(const Facts &facts, const Report &report, bool all) {
  std::string text;
  std::size_t shown = 0;
  for (const EmptyVerdict *verdict : report.empties)
    if (all || (verdict->isReplaced() && ++shown <= shownGroups))
      text += "\n" + placeText(facts.source(), verdict->empty.pos) + ": tensor.empty " +
              verdict->empty.label + " [" + std::string(outcomeId(verdict->outcome)) + "]\n" +
              wrapped(describe(*verdict, facts.run()).plain(), 4);
  return text;
}

std::string contractsText(const Contracts &contracts, const std::string &function) {
  std::string text;
  for (const Contracts::Function &contract : contracts.functions) {
    if (!function.empty() && contract.function.label != "@" + function)
      continue;
    TextTable table({contract.function.label, "", ""});
    for (const Contracts::Argument &argument : contract.arguments)
      table.add({"  " + argument.value.label, describe(argument).plain(), argument.bufferType});
    for (const Contracts::Returned &result : contract.results)
      table.add(
          {"  result #" + std::to_string(result.index), describe(result).plain(), result.type});
    text += "\n" + table.text();
  }
  return text;
}

Result<std::string> printFindings(const Invocation &call) {
  const Run &run = call.facts.run();
  BUFSCOPE_TRY(memory, readMemoryOptions(call.options));
  BUFSCOPE_TRY(report, makeReport(call.facts, call.step, call.function, memory));
  if (call.json) {
    BUFSCOPE_TRY(contracts, call.facts.get(ContractsQuery{report->step}));
    QJsonObject document = runJson(call.facts);
    addReport(document, *report, run);
    addContracts(document, *contracts, call.function);
    return jsonText(document);
  }
  std::string text = choiceText(run) + "\nAfter " + stepText(run.steps[report->step]) + ": " +
                     totalsText(report->totals) + ".\n";
  if (call.options.isSet("table"))
    return text + allocationTable(*report, run);
  if (call.options.isSet("empties"))
    return text + emptiesText(call.facts, *report, /*all=*/true);
  if (call.options.isSet("contracts")) {
    BUFSCOPE_TRY(contracts, call.facts.get(ContractsQuery{report->step}));
    return text + contractsText(*contracts, call.function);
  }
  std::map<FindingKind, std::size_t> shown;
  std::int64_t left = 0;
  for (const FindingGroup &group : report->groups) {
    // An error or a copy is never crowded out by larger allocs.
    const FindingKind kind = report->findings[group.members.front()].kind;
    if ((kind != FindingKind::Alloc && kind != FindingKind::Note) || ++shown[kind] <= shownGroups ||
        call.options.isSet("all"))
      text += groupText(call.facts, *report, group);
    else
      left += static_cast<std::int64_t>(group.members.size());
  }
  text += emptiesText(call.facts, *report, /*all=*/false);
  return left == 0 ? text
                   : text + "\n" +
                         counted(left, "smaller alloc or note is", "smaller allocs and notes are") +
                         " not shown; use --all or --table.\n";
}

} // namespace

Command explainCommand() {
  return {"explain", "Explain every copy, allocation and failure, costliest first.",
          memoryOptions() +
              QList<QCommandLineOption>{
                  {"all", "Show the smaller allocs too."},
                  {"table", "List each alloc and copy on one line."},
                  {"empties", "Give the verdict on every tensor.empty."},
                  {"contracts", "Say what each function reads, writes and returns."}},
          printFindings,
          /*reportsFaults=*/true};
}

} // namespace bufscope
