#include "core/export/Json.h"

#include <array>

namespace bufscope {
namespace {

QJsonArray stringsJson(const std::vector<std::string> &strings) {
  return arrayOf(strings, [](const std::string &text) { return toJson(text); });
}

QJsonValue labelJson(const Ref &ref) { return ref ? toJson(ref.label) : QJsonValue(); }

QJsonArray diagnosticsJson(const std::vector<Diagnostic> &diagnostics) {
  return arrayOf(diagnostics, [&](const Diagnostic &diagnostic) {
    return QJsonObject{
        {"severity", toJson(severityId(diagnostic.severity))},
        {"message", toJson(diagnostic.message)},
        {"line", lineJson(diagnostic.pos)},
        {"column", diagnostic.pos ? QJsonValue(diagnostic.pos.column) : QJsonValue()}};
  });
}

QJsonObject totalsJson(const Totals &totals) {
  QJsonObject object{{"ops", static_cast<qint64>(totals.ops)},
                     {"frees", static_cast<qint64>(totals.frees)}};
  addTotals(object, totals);
  return object;
}

QJsonObject decisionJson(const Decisions &decisions, DecisionId id) {
  const Listing &text = decisions.listing();
  const Decision &decision = decisions[id];
  const OpInfo &op = text.ops[decision.use.op];
  auto nameOf = [&](ValueId value) { return toJson(text.values[value].name); };
  auto useJson = [&](Use use) {
    return QJsonObject{{"op", toJson(text.ops[use.op].name)},
                       {"name", toJson(text.ops[use.op].label)},
                       {"operand", use.operand},
                       {"line", lineJson(text.ops[use.op].pos)}};
  };
  QJsonObject object{{"index", id.toInt()},
                     {"step", decisions.analysis().step.toInt()},
                     {"function", toJson(text.functionName(decision.use.op))},
                     {"op", toJson(op.name)},
                     {"name", toJson(op.label)},
                     {"operand", decision.use.operand},
                     {"value", nameOf(decision.value)},
                     {"inPlace", decision.inPlace()},
                     {"line", lineJson(op.pos)},
                     {"reads", decision.reads},
                     {"writes", decision.writes}};
  if (decision.verdict != Verdict::InPlace) {
    object["reason"] = toJson(Decisions::reasonId(decision));
    object["text"] = toJson(decisions.reason(id).plain());
  }
  if (decision.outOfPlace()) {
    object["needsCopy"] = decision.needsCopy;
    object["forcedBy"] = arrayOf(decisions.forcedBy(id), std::mem_fn(&DecisionId::toInt));
  }
  if (!decision.notWritable.empty())
    object["notWritable"] = arrayOf(decision.notWritable, nameOf);
  if (const auto &conflict = decision.conflict)
    object["conflict"] = QJsonObject{{"definition", nameOf(conflict->definition)},
                                     {"write", useJson(conflict->write)},
                                     {"read", useJson(conflict->read)}};
  return object;
}

} // namespace

void addTotals(QJsonObject &object, const Totals &totals) {
  for (const auto &[name, counter] : totalsFields)
    object[name] = static_cast<qint64>(totals.*counter);
}

QJsonObject findingJson(const Finding &finding, const Run &run) {
  const Allocation *allocation = finding.allocation;
  const std::string text = finding.account.text.plain();
  QJsonObject object{
      {"kind", toJson(kindId(finding.kind))},
      {"cause", toJson(finding.account.cause)},
      {"pass", finding.knowsMaker ? toJson(run.steps[finding.culprit()].pass) : QJsonValue()},
      {"step", finding.culprit().toInt()},
      {"madeBy", finding.knowsMaker ? toJson(finding.maker(run)) : QJsonValue()},
      {"function", toJson(finding.function)},
      {"values", stringsJson(finding.account.text.sourceNames())},
      {"line", lineJson(finding.pos)},
      {"bytes", toJson(finding.bytes)},
      {"conservative", finding.account.conservative},
      {"text", toJson(finding.message.empty() ? text : finding.headline(run) + "\n" + text)}};
  if (allocation) {
    object["op"] = toJson(allocation->at.opName);
    object["type"] = toJson(allocation->type);
    object["trips"] = toJson(allocation->trips.open ? Bytes() : allocation->trips.known);
  }
  return object;
}

QJsonValue stepJson(const Run &run, StepId step) {
  return QJsonObject{{"index", step.toInt()}, {"pass", toJson(run.steps[step].pass)}};
}

QJsonObject runJson(const Facts &facts) {
  const Run &run = facts.run();
  QJsonObject document{{"formatVersion", jsonFormatVersion},
                       {"status", toJson(statusId(run.status))},
                       {"file", facts.source().name()},
                       {"chunk", facts.chunk()},
                       {"chunks", static_cast<int>(facts.source().chunks().size())},
                       {"pipeline", toJson(run.pipeline.text())},
                       {"preset", run.preset.empty() ? QJsonValue() : toJson(run.preset)},
                       {"pipelineReason", toJson(run.reason)}};
  if (run.tool)
    document["tool"] = QJsonObject{{"path", toJson(run.tool.path)},
                                   {"arguments", stringsJson(run.tool.arguments)},
                                   {"version", toJson(run.tool.version)}};
  std::vector<Diagnostic> diagnostics = run.refusal;
  for (StepId step = run.faultyStep(); step && diagnostics.empty(); step = run.steps[step].parent)
    diagnostics = run.steps[step].diagnostics;
  if (const StepId faulty = run.faultyStep())
    document["failedStep"] = stepJson(run, faulty);
  document["diagnostics"] = diagnosticsJson(diagnostics);
  return document;
}

QJsonObject refusalJson(const Error &error) {
  return {{"formatVersion", jsonFormatVersion},
          {"status", "failed"},
          {"diagnostics", diagnosticsJson({{.message = error.message}})}};
}

std::string jsonText(const QJsonObject &object, QJsonDocument::JsonFormat format) {
  return QJsonDocument(object).toJson(format).toStdString() +
         (format == QJsonDocument::Compact ? "\n" : "");
}

void addSteps(QJsonObject &document, const Run &run, const std::string &function) {
  QJsonArray steps;
  for (const Step &step : run.steps) {
    if (!function.empty() && !step.function.empty() && step.function != function)
      continue;
    QJsonObject object{{"index", step.id.toInt()},
                       {"pass", toJson(step.pass)},
                       {"options", toJson(step.options)},
                       {"parent", step.parent ? QJsonValue(step.parent.toInt()) : QJsonValue()},
                       {"function", step.function.empty() ? QJsonValue() : toJson(step.function)},
                       {"status", toJson(statusId(step.status))},
                       {"changed", step.changed},
                       {"fidelity", std::array{"followed", "dumped", "unrecorded"}.at(
                                        static_cast<std::size_t>(step.fidelity))},
                       {"seconds", step.seconds},
                       {"after", totalsJson(step.totalsAfter)},
                       {"change", totalsJson(step.totalsAfter - step.totalsBefore)}};
    if (!step.diagnostics.empty())
      object["diagnostics"] = diagnosticsJson(step.diagnostics);
    steps.append(object);
  }
  document["steps"] = steps;
}

void addDecisions(QJsonObject &document, const std::vector<Shared<Decisions>> &steps,
                  const std::string &function) {
  QJsonArray all;
  QJsonArray sets;
  bool orderKnown = true;
  for (const Shared<Decisions> &decisions : steps) {
    const Listing &text = decisions->listing();
    const Analysis &analysis = decisions->analysis();
    auto isWanted = [&](OpId op) { return function.empty() || text.functionName(op) == function; };
    orderKnown &= analysis.orderKnown;
    for (const DecisionId id : analysis.decisions.ids())
      if (const Decision &decision = analysis.decisions[id];
          isWanted(decision.use.op) && decision.verdict != Verdict::Undecided)
        all.append(decisionJson(*decisions, id));
    for (const AliasSetId id : analysis.aliasSets.ids())
      if (const OpId owner = text.values[analysis.aliasSets[id].front()].owner; isWanted(owner))
        sets.append(QJsonObject{{"index", id.toInt()},
                                {"step", analysis.step.toInt()},
                                {"function", toJson(text.functionName(owner))},
                                {"values", arrayOf(analysis.aliasSets[id], [&](ValueId value) {
                                   return toJson(text.values[value].name);
                                 })}});
  }
  document["decisions"] = all;
  document["aliasSets"] = sets;
  document["orderKnown"] = orderKnown;
}

void addReport(QJsonObject &document, const Report &report, const Run &run) {
  std::vector<QJsonValue> groupOf(report.findings.size());
  for (std::size_t group = 0; group < report.groups.size(); ++group)
    for (const std::size_t member : report.groups[group].members)
      groupOf[member] = static_cast<int>(group);
  QJsonArray findings;
  for (std::size_t index = 0; index < report.findings.size(); ++index) {
    QJsonObject object = findingJson(report.findings[index], run);
    object["group"] = groupOf[index];
    findings.append(object);
  }
  addTotals(document, report.totals);
  document["step"] = stepJson(run, report.step);
  document["findings"] = findings;
  document["emptyTensors"] = arrayOf(report.empties, [&](const EmptyVerdict *verdict) {
    return QJsonObject{{"value", toJson(verdict->empty.label)},
                       {"function", toJson(verdict->function)},
                       {"line", lineJson(verdict->empty.pos)},
                       {"bytes", toJson(verdict->bytes)},
                       {"verdict", toJson(outcomeId(verdict->outcome))},
                       {"destination", labelJson(verdict->destination)},
                       {"chain", arrayOf(verdict->chain, labelJson)},
                       {"blocker", labelJson(verdict->blocker)},
                       {"text", toJson(describe(*verdict, run).plain())}};
  });
}

void addContracts(QJsonObject &document, const Contracts &contracts, const std::string &function) {
  constexpr std::array freers = {"caller", "argument", "nobody", "unknown"};
  auto numbers = [](const std::vector<int> &indexes) { return arrayOf(indexes, std::identity()); };
  QJsonArray all;
  for (const Contracts::Function &contract : contracts.functions) {
    const std::string name = contract.function.label.substr(1);
    if (!function.empty() && name != function)
      continue;
    all.append(QJsonObject{
        {"function", toJson(name)},
        {"arguments", arrayOf(contract.arguments,
                              [&](const Contracts::Argument &argument) {
                                return QJsonObject{
                                    {"index", argument.access.index},
                                    {"name", toJson(argument.value.label)},
                                    {"read", argument.access.read},
                                    {"written", argument.access.written},
                                    {"assumed", argument.access.assumed},
                                    {"type", toJson(argument.bufferType)},
                                    {"aliasingResults", numbers(argument.access.aliasingResults)},
                                    {"equivalentResults",
                                     numbers(argument.access.equivalentResults)}};
                              })},
        {"results", arrayOf(contract.results, [&](const Contracts::Returned &result) {
           return QJsonObject{{"index", result.index},
                              {"type", toJson(result.type)},
                              {"freedBy", freers.at(static_cast<std::size_t>(result.kind))}};
         })}});
  }
  document["contracts"] = all;
}

void addBiography(QJsonObject &document, const Biography &biography, const Run &run) {
  constexpr std::array events = {"input",        "made",  "merged", "replaced", "retyped",
                                 "given-buffer", "moved", "freed",  "removed"};
  document["history"] = arrayOf(biography.entries, [&](const Biography::Entry &entry) {
    return QJsonObject{{"step", entry.step.toInt()},
                       {"pass", toJson(run.steps[entry.step].pass)},
                       {"event", events.at(static_cast<std::size_t>(entry.kind))},
                       {"value", labelJson(entry.value)},
                       {"other", labelJson(entry.other)},
                       {"text", toJson(describe(entry).plain())}};
  });
}

} // namespace bufscope
