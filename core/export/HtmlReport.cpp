#include "core/export/HtmlReport.h"

#include "core/explain/Findings.h"
#include "core/explain/Messages.h"
#include "core/explain/Words.h"
#include "core/export/HtmlListing.h"
#include "core/export/HtmlStyle.h"
#include "core/export/Reproduce.h"
#include "core/graph/MemoryGraphs.h"

#include <QFileInfo>

namespace bufscope {
namespace {

constexpr std::size_t mostGroups = 100;
constexpr std::size_t mostRepeats = 24;
constexpr int mostGraphs = 12;
constexpr std::size_t mostTimelines = 6;
constexpr std::size_t mostAlive = 12;

class Writer {
public:
  Writer(const Facts &facts, const ExportRequest &request, const Report &report,
         const MemoryPlan &plan, Shared<Listing> input, Shared<Listing> output)
      : facts(facts), run(facts.run()), request(request), report(report), plan(plan),
        input(std::move(input), "i"), output(std::move(output), "o") {}

  std::string page() {
    // In this order, since the listings show what the others link to.
    std::string body = summary();
    addSection(body, "findings", "Findings", findings());
    addSection(body, "memory", "Memory", memory());
    addSection(body, "passes", "Passes", passes());
    noteDecisions();
    addSection(body, "input", "Input, annotated",
               aside("The margin has the line in the file. Large constants are left out.") +
                   input.html());
    if (hasOutput())
      addSection(body, "output", "After " + htmlText(stepText(run.steps[report.step])),
                 output.html());
    return R"(<!DOCTYPE html><html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">)" +
           element("title", fileName() + " – bufscope report") +
           element("style", std::string(reportStyle)) + "</head>\n" +
           element("body", element("nav", contents) + body) + "</html>\n";
  }

private:
  bool hasOutput() const { return output.listing().state != input.listing().state; }
  std::string fileName() const {
    return htmlText(QFileInfo(facts.source().name()).fileName().toStdString());
  }

  void addSection(std::string &body, const std::string &id, const std::string &title,
                  const std::string &content) {
    contents += htmlLink(id, title) + " ";
    body += "\n" + element("h2", title, "id=\"" + id + "\"") + content;
  }

  /// Null if the listing of its state cannot be had.
  const OpInfo *opOf(const Ref &ref) {
    if (!ref)
      return nullptr;
    const auto [known, isNew] = listings.try_emplace(ref.state);
    if (isNew)
      if (const auto listing = facts.get(ListingQuery{.state = ref.state}))
        known->second = *listing;
    return known->second ? &known->second->ops[ref.op] : nullptr;
  }

  std::string linkTo(const Ref &ref, const std::string &text) {
    const OpInfo *op = opOf(ref);
    HtmlListing &listing = hasOutput() && ref.state == output.listing().state ? output : input;
    return op ? htmlLink(listing.anchorOf(*op), htmlText(text)) : htmlText(text);
  }

  std::string markup(const Prose &prose) {
    std::string html;
    for (const Prose::Span &span : prose.spans()) {
      if (span.step)
        linkedSteps.insert(span.step);
      html += span.step ? htmlLink("s" + std::to_string(span.step.toInt()), htmlText(span.text))
                        : linkTo(span.ref, span.text);
    }
    return html;
  }

  std::string summary() const {
    const Bytes peak = plan.heapPeak(request.function);
    return element("h1", fileName() +
                             htmlText(request.function.empty() ? "" : ", @" + request.function)) +
           element("p", htmlText("After " + stepText(run.steps[report.step]) + ": ") +
                            element("b", htmlText(totalsText(report.totals) + ", heap peak " +
                                                  (peak ? sizeText(peak) : "unknown"))) +
                            ".") +
           aside(choiceText(run) + ". Written by bufscope " BUFSCOPE_VERSION ".");
  }

  std::string findings() {
    std::string html;
    std::size_t leftOut = 0;
    std::map<FindingKind, std::size_t> shown;
    for (std::size_t index = 0; index < report.groups.size(); ++index) {
      const FindingGroup &group = report.groups[index];
      // A copy is never crowded out by larger allocs.
      if (++shown[report.findings[group.members.front()].kind] <= mostGroups)
        html += article(group, "f" + std::to_string(index)) + "\n";
      else
        leftOut += group.members.size();
    }
    if (leftOut > 0)
      html +=
          aside(numberText(static_cast<std::int64_t>(leftOut)) + " smaller findings are left out.");
    return (html.empty() ? aside("There is no alloc, no copy and no error.") : html) + firstGraph();
  }

  static const Ref &placeOf(const Finding &finding) {
    return finding.account.subject || !finding.allocation ? finding.account.subject
                                                          : finding.allocation->at;
  }

  std::string article(const FindingGroup &group, const std::string &id) {
    const Finding &first = report.findings[group.members.front()];
    std::string html = element("h3", htmlText(report.headline(group, run)) +
                                         element("code", htmlText(first.account.cause)));
    if (const std::string line = excerpt(facts.source(), first.pos); !line.empty())
      html += element("pre", htmlText(line));
    html += element("p", markup(first.account.text));
    for (const Diagnostic &note : run.steps[first.step].diagnostics)
      if (first.kind == FindingKind::Error && note.severity == Severity::Note)
        html += element("pre", htmlText(note.message));

    std::string places;
    std::size_t count = 0;
    for (const std::size_t member : group.members) {
      const Finding &finding = report.findings[member];
      noteFinding(finding, id);
      if (++count <= mostRepeats && placeOf(finding))
        places += (places.empty() ? "At " : ", ") +
                  linkTo(placeOf(finding), finding.pos ? "line " + std::to_string(finding.pos.line)
                                                       : placeOf(finding).label);
    }
    if (count > mostRepeats)
      places += " and " + numberText(static_cast<std::int64_t>(count - mostRepeats)) + " more";
    if (first.allocation)
      places += ". In the result: " + linkTo(first.allocation->at, first.allocation->at.opName);
    html += element("p", places + (places.empty() ? "" : "."), R"(class="faint")");
    if (const OutOfPlace *decision = first.account.decision; decision && graphs < mostGraphs)
      if (const auto decisions = Decisions::of(facts, decision->step))
        html += graphFigure(
            "Alias graph",
            buildAliasGraph(**decisions, {.decision = decision->decision, .op = decision->op.op}),
            graphs++ == 0);
    return element("article", html,
                   "id=\"" + id + "\" class=\"" + std::string(kindId(first.kind)) + "\"");
  }

  void noteFinding(const Finding &finding, const std::string &id) {
    const std::string style(kindId(finding.kind));
    const std::string note = htmlLink(id, htmlText(finding.headline(run))) + " [" +
                             htmlText(finding.account.cause) + "]";
    if (const OpInfo *op = opOf(placeOf(finding)))
      input.addNote(*op, style.c_str(), note);
    if (const OpInfo *op = opOf(finding.allocation ? finding.allocation->at : placeOf(finding)))
      output.addNote(*op, style.c_str(), note);
  }

  void noteDecisions() {
    for (const auto &[op, topics] : decisionNotes(facts, input.listing()))
      input.addNotes(input.listing().ops[op], topics);
  }

  /// For a run in which no finding has a graph of its own, as in IREE's stream phase.
  std::string firstGraph() const {
    const auto all = decisionsFor(facts, facts.run().decidingStepFor(StepId(0)));
    if (graphs > 0 || !all || all->empty() || all->front()->analysis().decisions.empty())
      return {};
    const Decisions &decisions = *all->front();
    return graphFigure("Alias graph at " + htmlText(stepText(run.steps[decisions.analysis().step])),
                       buildAliasGraph(decisions, {}), /*isOpen=*/true);
  }

  std::string timeline(const FunctionPlan &function) {
    const Pool &pool = *function.mainPool();
    std::string html = figure(pictureOf(TimelineModel(function, pool, TimelineMode::Lifetimes)));
    std::string alive;
    std::size_t count = 0;
    for (const BufferId id : function.aliveAt(pool, pool.curve.peakAt))
      if (++count <= mostAlive)
        alive += (alive.empty() ? "Alive at the peak: " : ", ") +
                 linkTo(function[id].at, bufferName(function[id])) +
                 htmlText(" (" + bufferSizeText(function, id) + ")");
    if (count > mostAlive)
      alive += " and " + numberText(static_cast<std::int64_t>(count - mostAlive)) + " more";
    return html + element("p", alive + (alive.empty() ? "" : ".")) +
           graphFigure("Which buffers could share", buildReuseGraph(function), false);
  }

  std::string memory() {
    std::vector<const FunctionPlan *> functions;
    for (const FunctionPlan &function : plan.functions())
      if (function.mainPool() &&
          (request.function.empty() || request.function == function.facts().name))
        functions.push_back(&function);
    std::ranges::stable_sort(functions, std::greater(), [](const FunctionPlan *function) {
      return std::pair(function->knownPeak(Storage::Heap), function->knownPeak(Storage::Stack));
    });
    std::string html;
    for (std::size_t index = 0; index < std::min(functions.size(), mostTimelines); ++index)
      html += timeline(*functions[index]);
    if (functions.size() > mostTimelines)
      html +=
          aside("These are the fullest of " + numberText(std::ssize(functions)) + " functions.");
    if (const auto figures = figuresAcrossSteps(facts, request.memory, request.function);
        figures && figures->size() > 1)
      html += figure(pictureOf(*figures, run));
    return html.empty() ? aside("There are no buffers.") : html;
  }

  std::string passes() const {
    auto row = [](const char *tag, std::initializer_list<std::string> cells) {
      std::string html;
      for (const std::string &cell : cells)
        html += element(tag, htmlText(cell));
      return html;
    };
    std::string rows =
        element("tr", row("th", {"Step", "Pass", "Time", "Ops", "Allocs", "Copies", "Copied"}));
    std::int64_t hidden = 0;
    for (const Step &step : run.steps) {
      const bool isNotable = step.id == StepId(0) || step.changed || isFault(step.status);
      if (!linkedSteps.contains(step.id) && (!isNotable || !step.function.empty())) {
        hidden += step.function.empty() ? 1 : 0;
        continue;
      }
      const Totals change = isFault(step.status) ? Totals() : step.totalsAfter - step.totalsBefore;
      const std::string title = std::string(2 * static_cast<std::size_t>(step.depth), ' ') +
                                step.title() +
                                (isFault(step.status) ? ": " + statusText(step.status) : "");
      rows += element("tr",
                      row("td", {std::to_string(step.id.toInt()), title, timeText(step.seconds),
                                 changeText(change.ops), changeText(change.allocs),
                                 changeText(change.copies), sizeChangeText(change.copiedBytes)}),
                      "id=\"s" + std::to_string(step.id.toInt()) + "\"");
    }
    return element("table", rows) +
           (hidden > 0 ? aside(counted(hidden, "pass", "passes") + " changed nothing.") : "") +
           element("pre", htmlText(portableCommand(run, run.pipelineUpTo(run.lastStep()))),
                   R"(class="wrapped")");
  }

  const Facts &facts;
  const Run &run;
  const ExportRequest &request;
  const Report &report;
  const MemoryPlan &plan;
  HtmlListing input;
  HtmlListing output;
  std::map<StateId, Shared<Listing>> listings;
  std::set<StepId> linkedSteps;
  std::string contents;
  int graphs = 0;
};

} // namespace

Result<std::string> htmlReport(const Facts &facts, const ExportRequest &request) {
  BUFSCOPE_TRY(report, makeReport(facts, request.step, request.function, request.memory));
  const StateId state = facts.step(report->step).after;
  BUFSCOPE_TRY(plan, planMemory(facts, state, request.memory, Detail::Full));
  BUFSCOPE_TRY(bound, checkBindings(*plan));
  BUFSCOPE_TRY(input, facts.get(ListingQuery{.state = StateId(0)}));
  BUFSCOPE_TRY(output, facts.get(ListingQuery{.state = state}));
  return Writer(facts, request, *report, *plan, input, output).page();
}

} // namespace bufscope
