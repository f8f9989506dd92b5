// bufscope diff: two inputs, two pipelines, or a run against a saved baseline.
#include "app/TextTable.h"
#include "app/commands/Commands.h"
#include "core/compare/Baseline.h"
#include "core/compare/Overlay.h"
#include "core/explain/Words.h"
#include "core/export/Files.h"
#include "core/export/Json.h"
#include "core/session/Presets.h"
#include "core/session/SideRuns.h"

#include <QFileInfo>

namespace bufscope {
namespace {

constexpr std::size_t shownChanges = 20;

/// Options that can be given for A alone, with `base-` in front. Each replaces all of its group.
const QList<QStringList> baseGroups = {{"pipeline", "preset"}, {"tool", "tool-arg"}, {"chunk"}};

Result<RunOptions> readBaseOptions(const QCommandLineParser &given) {
  // With one file and nothing said of A, a pipeline for both would leave nothing to compare.
  const bool isOnlyDifference =
      given.positionalArguments().size() == 1 && given.optionNames().filter("base-").isEmpty();
  QStringList arguments("bufscope");
  for (const QCommandLineOption &option : runOptions()) {
    const QString name = option.names().back();
    QString from = name;
    for (const QStringList &group : baseGroups) {
      const bool isReplaced = std::ranges::any_of(
          group, [&](const QString &member) { return given.isSet("base-" + member); });
      const bool isForB = isOnlyDifference && group.front() == "pipeline";
      if (group.contains(name) && (isReplaced || isForB))
        from = "base-" + name;
    }
    if (option.valueName().isEmpty() && given.isSet(from))
      arguments << "--" + name;
    for (const QString &value : given.values(from))
      arguments << "--" + name + "=" + value;
  }
  QCommandLineParser parser;
  parser.addOptions(runOptions());
  parser.parse(arguments);
  Result<RunOptions> options = readRunOptions(parser);
  return options ? options : Error{"for A: " + options.error().message};
}

Result<Done> checkOptions(const QCommandLineParser &options) {
  BUFSCOPE_TRY(base, readBaseOptions(options));
  const QStringList files = options.positionalArguments();
  const bool hasTwoWays =
      !options.optionNames().filter(QRegularExpression("^(base-|pipeline|preset)")).isEmpty();
  if (files.size() == 1 && !hasTwoWays)
    return Error{"there is nothing to compare; give a second file, or --pipeline, --preset or a "
                 "--base- option"};
  if (files == QStringList{"-", "-"})
    return Error{"standard input can be only one of the two files"};
  if (!files.isEmpty() && files.back().endsWith(".json"))
    return Error{"a baseline can only be A, the first of the two files"};
  const QString suffix = QFileInfo(options.value("picture")).suffix();
  if (options.isSet("picture") && suffix != "svg" && suffix != "png")
    return Error{"--picture takes a file whose name ends in .svg or .png"};
  return Done{};
}

Result<OpenedInput> inputOfA(const Invocation &call, const RunOptions &given) {
  const QStringList files = call.options.positionalArguments();
  if (files.size() == 2 || (call.input.notebook && files.front() != "-"))
    return openInput(files.front(), given);
  // The one file may be standard input, which cannot be read again.
  return OpenedInput{call.facts.sharedSource(), given};
}

/// Takes `scope` from a baseline where the user gave none.
Result<Shared<Snapshot>> snapshotOfA(const Invocation &call, SurveyScope &scope) {
  BUFSCOPE_TRY(given, readBaseOptions(call.options));
  BUFSCOPE_TRY(input, inputOfA(call, given));
  auto &[source, options, notebook] = input;
  if (looksLikeBaseline(*source)) {
    BUFSCOPE_TRY(baseline, readBaseline(*source));
    BUFSCOPE_TRY(fitted, scopeFor(*baseline, scope));
    scope = fitted;
    return baseline;
  }
  if (!options.chunk)
    options.chunk = source->defaultChunk(scope.function);
  BUFSCOPE_TRY(presets, loadPresets());
  BUFSCOPE_TRY(facts, SideRuns::make(std::move(presets))->run(source, options));
  SurveyScope forA = scope;
  if (call.options.value("step") == "last")
    forA.step = facts->run().lastStep();
  BUFSCOPE_TRY(surveyed, survey(*facts, forA));
  return Shared<Snapshot>(surveyed);
}

QJsonValue divergenceJson(const Divergence &at) {
  auto stepOf = [](const Milestone *milestone) {
    return milestone ? QJsonValue(QJsonObject{{"index", milestone->step.toInt()},
                                              {"pass", toJson(milestone->pass)}})
                     : QJsonValue();
  };
  return at ? QJsonValue(QJsonObject{
                  {"a", stepOf(at.before)}, {"b", stepOf(at.after)}, {"sameAtEnd", at.heals}})
            : QJsonValue();
}

std::string comparisonJson(const Facts &facts, const Comparison &comparison) {
  QJsonObject document = runJson(facts);
  if (comparison.after->status == Status::Ok)
    document["status"] = toJson(statusId(comparison.before->status));
  document["a"] = summaryJson(*comparison.before);
  document["b"] = summaryJson(*comparison.after);
  std::map<Delta::Kind, QJsonArray> lists;
  for (const Delta &change : comparison.changes) {
    QJsonObject object = entryJson(change.either());
    if (change.kind == Delta::Kind::Changed)
      object["was"] = entryJson(*change.before);
    lists[change.kind].append(object);
  }
  for (const auto kind : {Delta::Kind::Appeared, Delta::Kind::Changed, Delta::Kind::Went})
    document[toJson(kindId(kind)).toString()] = lists[kind];
  document["same"] = static_cast<qint64>(comparison.same.size());
  document["divergence"] =
      QJsonObject{{"ir", divergenceJson(comparison.ir)},
                  {"totals", divergenceJson(comparison.counts)},
                  {"text", toJson(describeDivergence(comparison, "A", "B").plain())}};
  document["functions"] = arrayOf(comparison.heaps, [](const auto &pair) {
    auto sideOf = [](const Heap *heap) {
      return heap ? QJsonValue(QJsonObject{{"name", toJson(heap->function)},
                                           {"peakBytes", toJson(heap->peak)}})
                  : QJsonValue();
    };
    return QJsonObject{{"a", sideOf(pair.first)}, {"b", sideOf(pair.second)}};
  });
  return jsonText(document);
}

std::string sideText(const std::string &name, const Snapshot &side) {
  return name + ": " + side.title() + ", after " + side.step + "\n" +
         (side.fault.empty() ? "" : wrapped(side.fault, 3));
}

std::string changesList(const Comparison &comparison, bool all) {
  constexpr std::array marks = {"+ ", "~ ", "- "};
  // Repeats, as the layers of a model give them, are told once.
  using Key = std::tuple<Delta::Kind, std::string, std::string, std::string>;
  std::map<Key, std::size_t> groupOf;
  std::vector<std::pair<const Delta *, std::int64_t>> groups;
  for (const Delta &change : comparison.changes) {
    const Entry &entry = change.either();
    const auto [known, isNew] = groupOf.try_emplace(
        {change.kind, change.text(), entry.cause, entry.function}, groups.size());
    if (isNew || all)
      groups.emplace_back(&change, 1);
    else
      ++groups[known->second].second;
  }
  std::string text;
  std::size_t allocs = 0;
  std::int64_t left = 0;
  for (const auto &[change, count] : groups) {
    const Entry &entry = change->either();
    if (!all && !movesBytes(entry.kind) && ++allocs > shownChanges) {
      left += count;
      continue;
    }
    const Snapshot &side = change->after ? *comparison.after : *comparison.before;
    text += marks.at(static_cast<std::size_t>(change->kind)) + side.file +
            (entry.pos ? ":" + std::to_string(entry.pos.line) : "") + ": " + entry.value + ": " +
            change->text() + " [" + entry.cause + "]" +
            (count > 1 ? ", and " + numberText(count - 1) + " more like it" : "") + "\n";
    if (movesBytes(entry.kind))
      text += wrapped(entry.text, 4);
  }
  return text +
         (left > 0 ? counted(left, "more alloc is", "more allocs are") + " not shown; use --all.\n"
                   : "");
}

std::string comparisonText(const Comparison &comparison, bool all) {
  TextTable table({"", ">A", ">B", ">change"});
  for (const Measurement &figure : figuresOf(comparison))
    table.add({figure.name, figure.before, figure.after, figure.change});
  auto peakText = [](const Heap *heap) { return heap ? sizeText(heap->peak) : "none"; };
  std::size_t shown = 0;
  for (const auto &[before, after] : comparison.heaps)
    if (comparison.heaps.size() > 1 && before && after && before->peak != after->peak &&
        (all || ++shown <= shownChanges))
      table.add({"  in @" + after->function, peakText(before), peakText(after),
                 before->peak && after->peak ? sizeChangeText(*after->peak - *before->peak) : ""});
  return sideText("A", *comparison.before) + sideText("B", *comparison.after) + "\n" +
         table.text() + "\n" + wrapped(describeDivergence(comparison, "A", "B").plain(), 0) + "\n" +
         changesText(comparison.changes) + "; " + numberText(std::ssize(comparison.same)) +
         " stayed the same.\n" + changesList(comparison, all);
}

Result<Done> writePicture(const Invocation &call, const Comparison &comparison) {
  if (comparison.heaps.empty())
    return Error{"there is no function to draw"};
  const QString path = call.options.value("picture");
  const Overlay overlay(comparison, 0, "A", "B");
  BUFSCOPE_TRY(bytes, path.endsWith("svg") ? toSvg(pictureOf(overlay)) : toPng(pictureOf(overlay)));
  return writeFile(path, bytes, call.facts.source().path());
}

Result<std::string> printDiff(const Invocation &call) {
  BUFSCOPE_TRY(memory, readMemoryOptions(call.options));
  SurveyScope scope{call.step, call.function, memory};
  BUFSCOPE_TRY(before, snapshotOfA(call, scope));
  BUFSCOPE_TRY(after, survey(call.facts, scope));
  const Shared<Comparison> comparison = compare(before, after);
  call.hasFailed = before->status != Status::Ok;
  BUFSCOPE_TRY(drawn, call.options.isSet("picture") ? writePicture(call, *comparison) : Done{});
  return call.json ? comparisonJson(call.facts, *comparison)
                   : comparisonText(*comparison, call.options.isSet("all"));
}

} // namespace

Command diffCommand() {
  QList<QCommandLineOption> options = {
      {"all", "List every change, repeats too."},
      {"picture", "Draw both timelines, overlaid, as .svg or .png.", "FILE"}};
  for (const QCommandLineOption &option : runOptions())
    for (const QStringList &group : baseGroups)
      if (const QString name = option.names().back(); group.contains(name))
        options.append({"base-" + name, "As --" + name + ", for A alone.", option.valueName()});
  return {.name = "diff",
          .summary = "Compare two inputs, two pipelines, or a run with a saved baseline A.",
          .options = options + memoryOptions(),
          .run = printDiff,
          .reportsFaults = true,
          .check = checkOptions,
          .takesTwoFiles = true};
}

} // namespace bufscope
