// What the tests of fixes share.
#pragma once

#include "core/fixes/Edits.h"
#include "core/fixes/Finder.h"
#include "core/fixes/FixWords.h"
#include "tests/execute/Running.h"
#include "tests/support/Programs.h"

#include <QRegularExpression>

namespace bufscope::test {

inline FixReport fixesFor(const QByteArray &text, FixRequest request = {}) {
  Opened opened(text, request.options);
  const auto runs = SideRuns::make(opened.session.presets());
  return must(withFacts(opened.session, [&](const Facts &facts) {
    return findFixes(facts, request, *runs, [](const std::string &) {});
  }));
}

/// For each kind that is proposed, the source with all rewrites of that kind.
inline std::map<RewriteKind, QByteArray> rewrittenTexts(Opened &opened) {
  const Source &source = *opened.session.source();
  const auto found = opened.get(
      RewritesQuery{source.input(0).path, opened.run().findingsStep(), opened.run().faultyStep()});
  std::map<RewriteKind, std::vector<const Rewrite *>> byKind;
  for (const Rewrite &rewrite : found->items)
    byKind[rewrite.kind].push_back(&rewrite);
  std::map<RewriteKind, QByteArray> texts;
  for (const auto &[kind, rewrites] : byKind)
    texts[kind] = QByteArray::fromStdString(applyRewrites(source.bytes(), rewrites).bytes);
  return texts;
}

inline QByteArray textOf(const Fix &fix) {
  return QByteArrayView(fix.variant.source->bytes()).toByteArray();
}

/// Allocs and copies in what plain `mlir-opt` makes of `source`; -1 if it fails.
inline std::pair<qsizetype, qsizetype> countedByMlirOpt(const QByteArray &source,
                                                        const QString &pipeline) {
  const Output ran = mlirOpt({"--pass-pipeline=" + pipeline}, source);
  if (ran.status != 0)
    return {-1, -1};
  return {ran.out.count("memref.alloc("), ran.out.count("memref.copy ") +
                                              ran.out.count("linalg.copy ") +
                                              ran.out.count("bufferization.clone ")};
}

/// The fixes are not executed by the search, so none that is wrong is filtered out. Each is then
/// run on inputs that the search never uses. Adds the ids of their changes to `seen`.
inline void checkGeneratedProgram(unsigned seed, std::map<std::string, int> &seen) {
  const QByteArray program = fixableProgram(seed, 6 + static_cast<int>(seed % 18));
  const QString name = "seed " + QString::number(seed) + ": ";
  const QStringList inputs = {"--seed=" + QString::number(seed + 7),
                              "--input=random",
                              "--input=random",
                              "--input=0.75",
                              "--input=" + QString::number(seed % 5),
                              "--input=" + QString::number(seed / 5 % 2)};
  const RunOptions options = withPreset(seed % 3 == 0 ? "bufferize" : "placement");
  // The check holds these outputs against tensor semantics.
  const QJsonObject original = runJsonOf(
      QStringList{"-", "--check", "--preset", asString(options.wish.preset)} + inputs, program);
  VERIFY_PASSES(original);
  for (const Fix &fix :
       fixesFor(program, {.options = options, .combines = seed % 2 == 0, .executes = false})
           .fixes) {
    const QJsonObject ran =
        runJsonOf(QStringList{"-", "--pipeline", asString(fix.pipelineText)} + inputs, textOf(fix));
    const QByteArray about = (name + asString(fixText(fix)) + "\n").toUtf8() + program;
    QVERIFY2(ran["exit"] == 0 && ran["outputs"].toArray().size() == 3, about);
    for (int output = 0; output < 3; ++output)
      QVERIFY2(valuesOf(ran, output) == valuesOf(original, output), about);
    for (const Change &change : fix.changes)
      ++seen[change.id];
  }
}

/// The best fix for a case must be as good as each of the case's `fix:` lines.
inline void checkAgainstHeader(const QByteArray &source, const QJsonObject &best) {
  const QRegularExpression line(R"(// fix: .*?->(.*))");
  int compared = 0;
  for (const QRegularExpressionMatch &match : line.globalMatch(QString(source))) {
    auto count = [&](const QString &pattern) {
      return QRegularExpression(pattern).match(match.captured(1)).captured(1).toInt();
    };
    const QJsonValue after = best["after"];
    QVERIFY(after["copies"].toInt(-1) >= 0);
    QVERIFY(after["copies"].toInt() <= count(R"(memref\.copy=(\d+))") +
                                           count(R"(cmd\.copy=(\d+))") +
                                           count(R"(bufferization\.clone=(\d+))"));
    if (match.captured(1).contains("memref.alloc="))
      QVERIFY(after["allocs"].toInt() <= count(R"(memref\.alloc=(\d+))"));
    if (const int mebibytes = count(R"(peak (\d+) MiB)"); mebibytes > 0)
      QVERIFY(after["peakBytes"].toInteger(INT64_MAX) <= qint64{mebibytes} << 20U);
    ++compared;
  }
  QVERIFY(compared > 0);
}

} // namespace bufscope::test
