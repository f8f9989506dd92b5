// bufscope check: a budget for CI.
#include "app/TextTable.h"
#include "app/commands/Commands.h"
#include "core/compare/Baseline.h"
#include "core/compare/Sarif.h"
#include "core/explain/Messages.h"
#include "core/explain/Words.h"
#include "core/export/Files.h"
#include "core/export/Json.h"

namespace bufscope {
namespace {

constexpr std::size_t shownGroups = 20;

Result<Bytes> readSize(const QCommandLineParser &options, const QString &name) {
  const Bytes size = parseSize(options.value(name));
  if (options.isSet(name) && !size)
    return Error{("--" + name + " takes a size such as 4096, 64KiB or 1.5MiB, not '" +
                  options.value(name) + "'")
                     .toStdString()};
  return size;
}

Result<Budget> readLimits(const QCommandLineParser &options) {
  BUFSCOPE_TRY(copies, readIndex(options, "max-copies"));
  BUFSCOPE_TRY(copiedBytes, readSize(options, "max-copied-bytes"));
  BUFSCOPE_TRY(peak, readSize(options, "max-peak"));
  return Budget{copies, copiedBytes, peak};
}

Result<Done> checkOptions(const QCommandLineParser &options) {
  BUFSCOPE_TRY(budget, readLimits(options));
  if (!budget.copies && !budget.copiedBytes && !budget.peak && !options.isSet("baseline") &&
      !options.isSet("save-baseline"))
    return Error{"give a budget: --max-copies, --max-copied-bytes, --max-peak or --baseline; or "
                 "make one with --save-baseline"};
  if (isStandardOutput(options.value("sarif")) && options.isSet("json"))
    return Error{"--sarif - and --json would both print to standard output"};
  return Done{};
}

/// The report's groups, less their members that are not wanted.
std::string findingsText(const Facts &facts, const Report &report,
                         const std::set<std::size_t> &wanted) {
  std::vector<FindingGroup> groups;
  std::set<std::size_t> grouped;
  for (const FindingGroup &whole : report.groups)
    grouped.insert(whole.members.begin(), whole.members.end());
  // An alloc that has no group is told of with its copy.
  std::set<SourcePos> folded;
  for (const std::size_t index : wanted)
    if (!grouped.contains(index))
      folded.insert(report.findings[index].pos);
  for (const FindingGroup &whole : report.groups) {
    FindingGroup group{.foldedAllocs = whole.foldedAllocs};
    for (const std::size_t index : whole.members)
      if (const Finding &finding = report.findings[index];
          wanted.contains(index) || (whole.foldedAllocs > 0 && folded.contains(finding.pos))) {
        group.members.push_back(index);
        group.cost = plus(group.cost, finding.cost());
      }
    if (!group.members.empty())
      groups.push_back(std::move(group));
  }
  std::string text;
  for (const FindingGroup &group : std::span(groups).first(std::min(groups.size(), shownGroups)))
    text += groupText(facts, report, group);
  return text +
         (groups.size() > shownGroups ? "\nThere are more; --json and --sarif list all.\n" : "");
}

std::string verdictText(const Facts &facts, const Survey &now,
                        const std::vector<Judgement> &judged) {
  TextTable table({"budget", "outcome", ""});
  std::set<std::size_t> findings;
  for (const Judgement &judgement : judged) {
    table.add({judgement.rule, std::string(outcomeId(judgement.outcome)), judgement.text});
    findings.insert(judgement.findings.begin(), judgement.findings.end());
  }
  return choiceText(facts.run()) + "\nAfter " + now.step + ": " + totalsText(now.totals) + ".\n" +
         findingsText(facts, *now.report, findings) + (table.empty() ? "" : "\n" + table.text());
}

std::string verdictJson(const Facts &facts, const Survey &now, const std::vector<Judgement> &judged,
                        bool passed) {
  QJsonObject document = runJson(facts);
  addTotals(document, now.totals);
  std::map<std::size_t, QJsonArray> rules;
  document["budgets"] = arrayOf(judged, [&](const Judgement &judgement) {
    for (const std::size_t index : judgement.findings)
      rules[index].append(toJson(judgement.rule));
    return QJsonObject{{"rule", toJson(judgement.rule)},
                       {"outcome", toJson(outcomeId(judgement.outcome))},
                       {"limit", toJson(judgement.limit)},
                       {"actual", toJson(judgement.actual)},
                       {"text", toJson(judgement.text)}};
  });
  document["findings"] = arrayOf(rules, [&](const auto &entry) {
    QJsonObject object = findingJson(now.report->findings[entry.first], facts.run());
    object["budgets"] = entry.second;
    return object;
  });
  document["step"] = stepJson(facts.run(), now.report->step);
  document["peakBytes"] = toJson(now.peak);
  document["passed"] = passed;
  if (!passed && now.status == Status::Ok)
    document["status"] = "failed";
  return jsonText(document);
}

Result<Done> save(const Invocation &call, const Survey &now) {
  const QString path = call.options.value("save-baseline");
  if (call.hasFailed) {
    printTo(stderr, "bufscope: the check failed, so " + path.toStdString() + " is not written\n");
    return Done{};
  }
  BUFSCOPE_TRY(written, writeFile(path, baselineText(now), call.facts.source().path()));
  printTo(stderr, "bufscope: wrote the baseline " + path.toStdString() + "\n");
  if (!now.peak)
    printTo(stderr, "bufscope: its heap peak is unknown, so no check against it can pass; give "
                    "the dynamic sizes values with --bind\n");
  return Done{};
}

Result<std::string> runCheck(const Invocation &call) {
  const QCommandLineParser &options = call.options;
  BUFSCOPE_TRY(budget, readLimits(options));
  BUFSCOPE_TRY(memory, readMemoryOptions(options));
  SurveyScope scope{call.step, call.function, memory};
  if (options.isSet("baseline")) {
    BUFSCOPE_TRY(file, Source::read(options.value("baseline")));
    BUFSCOPE_TRY(baseline, readBaseline(*file));
    BUFSCOPE_TRY(fitted, scopeFor(*baseline, scope));
    if (baseline->status != Status::Ok)
      return Error{file->name().toStdString() + " is the baseline of a run that failed"};
    scope = fitted;
    budget.baseline = baseline;
  }
  const bool saves = options.isSet("save-baseline");
  BUFSCOPE_TRY(now, survey(call.facts, scope, saves ? Trail::Yes : Trail::No));
  // Those of a baseline may be for buffers that have since gone.
  const bool checksBindings = !budget.baseline && now->status == Status::Ok;
  BUFSCOPE_TRY(bound, checksBindings ? checkBindings(*now->plan) : Done{});
  const std::vector<Judgement> judged = judge(now, call.facts.run(), budget);
  call.hasFailed = !std::ranges::all_of(judged, &Judgement::holds);
  BUFSCOPE_TRY(saved, saves ? save(call, *now) : Done{});
  if (options.isSet("sarif")) {
    std::string sarif = sarifText(call.facts, *now, judged);
    if (isStandardOutput(options.value("sarif")))
      return sarif;
    BUFSCOPE_TRY(written, writeFile(options.value("sarif"), sarif, call.facts.source().path()));
  }
  return call.json ? verdictJson(call.facts, *now, judged, !call.hasFailed)
                   : verdictText(call.facts, *now, judged);
}

} // namespace

Command checkCommand() {
  return {
      .name = "check",
      .summary = "Hold copies and memory to a budget, and exit with 1 if they break it.",
      .options =
          QList<QCommandLineOption>{
              {"max-copies", "The most copies to allow.", "N"},
              {"max-copied-bytes", "The most copied bytes to allow, such as 64KiB.", "SIZE"},
              {"max-peak", "The highest heap peak to allow in any function.", "SIZE"},
              {"baseline", "Allow no new or larger copy, and no higher peak, than in this.",
               "FILE"},
              {"save-baseline", "Write this run as a baseline, if the check passes.", "FILE"},
              {"sarif", "Write what broke the budget as SARIF; - is standard output.", "FILE"}} +
          memoryOptions(),
      .run = runCheck,
      .reportsFaults = true,
      .check = checkOptions};
}

} // namespace bufscope
