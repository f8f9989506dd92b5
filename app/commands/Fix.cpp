// bufscope fix: changes that the real pipeline has shown to help, best first.
#include "app/TextTable.h"
#include "app/commands/Commands.h"
#include "core/explain/Words.h"
#include "core/export/Files.h"
#include "core/export/Json.h"
#include "core/fixes/Edits.h"
#include "core/fixes/Finder.h"
#include "core/fixes/FixWords.h"
#include "core/session/Presets.h"

#include <unistd.h>

namespace bufscope {
namespace {

constexpr int shownDiffLines = 40;

Result<FixRequest> readRequest(const QCommandLineParser &parser) {
  BUFSCOPE_TRY(options, readRunOptions(parser));
  FixRequest request{.options = options,
                     .combines = parser.isSet("all"),
                     .changesContracts = parser.isSet("change-contracts"),
                     .executes = !parser.isSet("no-execute")};
  if (parser.isSet("budget"))
    request.budgetSeconds = parser.value("budget").toDouble();
  if (!(request.budgetSeconds > 0))
    return Error{"--budget takes a number of seconds above 0, not '" +
                 parser.value("budget").toStdString() + "'"};
  return request;
}

Result<Done> checkOptions(const QCommandLineParser &parser) {
  BUFSCOPE_TRY(request, readRequest(parser));
  if (parser.isSet("step"))
    return Error{"fix measures whole runs, and takes no --step"};
  return Done{};
}

std::string diffText(const FixReport &report, const Fix &fix, bool isWhole) {
  const Lines lines(unifiedDiff(*report.source, *fix.variant.source, 1));
  const int shown = isWhole ? lines.count() : std::min(lines.count(), shownDiffLines);
  std::string text;
  for (int line = 0; line < shown; ++line)
    text.append("    ").append(lines[line]).append("\n");
  if (shown < lines.count())
    text += "    ... " + numberText(lines.count() - shown) + " more lines; --diff shows all.\n";
  return text;
}

std::string entryText(const std::string &title, const FixReport &report, const Fix &fix,
                      bool showsWholeDiff) {
  std::string text = "\n" + title + ":";
  const char *separator = " ";
  for (const Figure &figure : figuresOf(report.before, fix.after))
    text += std::exchange(separator, ", ") + figure.name + " " + figure.text();
  text += "\n";
  for (const Change &change : fix.changes)
    text += wrapped(changeText(change), 2);
  for (const std::string &remark : remarksOn(fix, report))
    text += wrapped(remark, 2);
  if (std::ranges::any_of(fix.changes, &Change::isInSource))
    text += diffText(report, fix, showsWholeDiff);
  return fix.changesPipeline ? text + "    Pipeline: " + fix.pipelineText + "\n" : text;
}

std::string reportText(const Invocation &call, const FixReport &report) {
  const bool isWhole = call.options.isSet("diff");
  std::string text = choiceText(call.facts.run()) + "\nNow: " + costText(report.before) + ".\n";
  for (std::size_t index = 0; index < report.fixes.size(); ++index)
    text += entryText("Fix " + std::to_string(index + 1), report, report.fixes[index], isWhole);
  if (report.fixes.empty())
    text += report.withheld.empty() ? "\nNo fix was found.\n"
                                    : "\nNo fix was found that keeps the contracts.\n";
  for (const Fix &fix : report.withheld)
    text += entryText("With --change-contracts", report, fix, isWhole);
  for (const Fix &fix : report.refuted)
    text += "\nDiscarded:\n" + wrapped(fixText(fix) + " " + fix.proof.text, 2);
  return text + "\n" + searchText(report) + "\n";
}

Result<FixReport> search(const Invocation &call) {
  BUFSCOPE_TRY(request, readRequest(call.options));
  BUFSCOPE_TRY(presets, loadPresets());
  request.function = call.function;
  const bool isWatched = isatty(STDERR_FILENO) != 0;
  auto show = [isWatched](const std::string &doing) {
    if (isWatched)
      printTo(stderr, "\r\033[K" + doing);
  };
  const auto runs = SideRuns::make(std::move(presets));
  Result<FixReport> report = findFixes(call.facts, request, *runs, show);
  show("");
  return report;
}

Result<std::string> printFixes(const Invocation &call) {
  BUFSCOPE_TRY(report, search(call));
  std::string written;
  if (const QString path = call.options.value("output"); call.options.isSet("output")) {
    const Source &best = report.fixes.empty() ? *report.source : *report.fixes[0].variant.source;
    if (isStandardOutput(path))
      return std::string(best.bytes());
    BUFSCOPE_TRY(done, writeFile(path, best.bytes(), report.source->path()));
    written = "Wrote " + path.toStdString() +
              (report.fixes.empty() ? ", which is the input unchanged.\n"
               : report.fixes[0].changesPipeline && !report.fixes[0].recordsPipeline
                   ? ". Run it with the pipeline of fix 1.\n"
                   : ", with fix 1.\n");
  }
  if (!call.json)
    return reportText(call, report) + written;
  QJsonObject document = runJson(call.facts);
  addFixes(document, report);
  return jsonText(document);
}

} // namespace

Command fixCommand() {
  return {"fix",
          "Find changes that remove copies, errors or memory, and prove them. Executes the input.",
          {{"all", "Search for the best combination of fixes."},
           {"change-contracts", "Admit fixes that the callers of a function would notice."},
           {"budget", "The time for the search, in seconds (default 60).", "SECONDS"},
           {"no-execute", "Only measure the fixes; do not execute them or the input."},
           {"diff", "Show all of a long diff."},
           {{"o", "output"},
            "Write the source of the best fix to this file, or with - print only that.",
            "OUT"}},
          printFixes,
          /*reportsFaults=*/false,
          checkOptions};
}

} // namespace bufscope
