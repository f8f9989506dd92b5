// bufscope check: limits, baselines and SARIF.
#include "core/compare/Budget.h"
#include "tests/compare/Editing.h"

#include <QJsonDocument>

using namespace bufscope;
using namespace bufscope::test;

class CheckTest : public QObject {
  Q_OBJECT

  QTemporaryDir folder;
  const QString baseline = folder.filePath("base line é.json");
  const QStringList names = {"%a", "%b", "%c"};

  static Output check(const QByteArray &text, const QStringList &options) {
    return cli(QStringList{"check", "-", "--json"} + options, text);
  }
  static QString outcomes(const Output &output) {
    return QString::number(output.status) + ": " +
           fieldsOf(listOf(output, "budgets"), {"rule", "outcome"});
  }

private Q_SLOTS:
  void readsSizes() {
    QCOMPARE(parseSize("4096"), Bytes(4096));
    QCOMPARE(parseSize("64k"), Bytes(65536));
    QCOMPARE(parseSize("1.5 MiB"), Bytes(1572864));
    for (const char *bad : {"", "-1", "1MB", "1e3", "999999999999T"})
      QVERIFY2(!parseSize(bad), bad);
  }

  void eachLimitHoldsAtItsFigureAndBreaksBelow() {
    const QByteArray text = accumulations(names);
    QCOMPARE(outcomes(check(text, {"--max-copies=3", "--max-copied-bytes=96", "--max-peak=64"})),
             "0: max-copies held, max-copied-bytes held, max-peak held");
    const Output copies = check(text, {"--max-copies=2", "--max-copied-bytes=95"});
    QCOMPARE(outcomes(copies), "1: max-copies broken, max-copied-bytes broken");
    QCOMPARE(fieldsOf(listOf(copies, "findings"), {"kind", "line"}), "copy 4, copy 9, copy 14");
    const Output peak = check(text, {"--max-peak=63"});
    QCOMPARE(outcomes(peak), "1: max-peak broken");
    QCOMPARE(fieldsOf(listOf(peak, "findings"), {"kind", "line"}), "alloc 4, alloc 9");
    VERIFY_HAS(cli({"check", "-", "--max-peak=63"}, text).out, "<stdin>:4:8: ");
  }

  void whatIsNotKnownDoesNotPass() {
    const QStringList limits = {"--max-copied-bytes=40", "--max-peak=1G"};
    const Output unbound = check(dynamicCopy, limits);
    QCOMPARE(outcomes(unbound), "1: max-copied-bytes unknown, max-peak unknown");
    VERIFY_HAS(unbound.out, "--bind");
    QCOMPARE(check(dynamicCopy, limits + QStringList{"--bind=%t=10"}).status, 0);
    QCOMPARE(outcomes(check(dynamicCopy, limits + QStringList{"--bind=%t=11"})),
             "1: max-copied-bytes broken, max-peak held");
    QCOMPARE(outcomes(check(dynamicCopy, {"--max-copies=0", "--pipeline=cse"})),
             "1: pipeline unknown");
    const QString unsaved = folder.filePath("unsaved.json");
    const Output failed = check(readAll(casePath("loop-yield-stale-read")),
                                {"--max-copies=9", "--save-baseline", unsaved});
    QCOMPARE(outcomes(failed), "1: pipeline broken");
    QCOMPARE(fieldsOf(listOf(failed, "findings"), {"cause"}), "yield-stale-read");
    QVERIFY(!QFile::exists(unsaved));
    QCOMPARE(check(dynamicCopy, {}).status, 2);
  }

  void aBaselineAllowsNothingWorse() {
    const QStringList against = {"--baseline", baseline};
    QCOMPARE(check(accumulations(names, {"%b"}), {"--save-baseline", baseline}).status, 0);
    QCOMPARE(check(disguised(accumulations(names, {"%b"})), against).status, 0);
    QCOMPARE(check(accumulations({"%a", "%b"}, {"%b"}), against).status, 0);
    const Output moved = check(accumulations(names, {"%c"}), against);
    QCOMPARE(moved.status, 1);
    QCOMPARE(listOf(moved, "budgets").at(0)["actual"], 1);
    VERIFY_HAS(fieldsOf(listOf(moved, "findings"), {"kind", "line"}), "copy 9");
    QCOMPARE(outcomes(check(accumulations(names, {"%b"}, 9), against)),
             "1: baseline-copies broken, baseline-peak broken");
    const Output compared = cli({"diff", baseline, "-", "--json"}, accumulations(names));
    QCOMPARE(fieldsOf(listOf(compared, "appeared"), {"kind", "value"}), "copy %b, alloc %b");
  }

  void aBaselineKeepsItsBindings() {
    VERIFY_HAS(check(dynamicCopy, {"--save-baseline", baseline}).err, "peak is unknown");
    QCOMPARE(outcomes(check(dynamicCopy, {"--baseline", baseline})),
             "1: baseline-copies held, baseline-peak unknown");
    QCOMPARE(check(dynamicCopy, {"--save-baseline", baseline, "--bind=%t=10"}).status, 0);
    QCOMPARE(check(dynamicCopy, {"--baseline", baseline}).status, 0);
  }

  void guardsAnIreeCompile() {
    QCOMPARE(
        cli({"check", casePath("iree/fixed/old-value-read-later"), "--save-baseline", baseline})
            .status,
        0);
    const Output output =
        check(readAll(casePath("iree/old-value-read-later")), {"--baseline", baseline});
    QCOMPARE(outcomes(output), "1: baseline-copies broken, baseline-peak broken");
    QCOMPARE(listOf(output, "budgets").at(0)["actual"], 1);
  }

  void refusesBadBaselines() {
    const QByteArray text = accumulations(names);
    QCOMPARE(check(text, {"--save-baseline", baseline}).status, 0);
    const QByteArray good = readAll(baseline);
    auto changed = [&](const char *from, const char *to) {
      return QByteArray(good).replace(from, to);
    };
    QCOMPARE(check(text,
                   {"--baseline", put(folder, "crlf.json", "\xEF\xBB\xBF" + changed("\n", "\r\n"))})
                 .status,
             0);
    for (const auto &[content, message] :
         {std::pair(good.left(good.size() / 2), "is damaged"),
          {changed("\"formatVersion\": 1", "\"formatVersion\": 2"), "format 2"},
          {changed("\"peakBytes\":64", "\"peakBytes\":\"64\""), "'peakBytes'"},
          {changed("\"bytes\":", "\"size\":"), "'bytes'"},
          {check(text, {"--max-copies=9"}).out, "is not a baseline"},
          {text, "is not a baseline"}}) {
      const Output output = check(text, {"--baseline", put(folder, "bad.json", content)});
      QCOMPARE(output.status, 2);
      VERIFY_HAS(output.err, message);
    }
    const QString input = put(folder, "input.mlir", text);
    QCOMPARE(cli({"check", input, "--save-baseline", input}).status, 2);
    QCOMPARE(readAll(input), text);
  }

  void writesSarif() {
    const QString path = put(folder, "my modèle.mlir", readAll(casePath("cse-shared-accumulator")));
    const Output output = cli({"check", path, "--max-copies=0", "--sarif=-"});
    QCOMPARE(output.status, 1);
    QCOMPARE(output.json()["version"], "2.1.0");
    const QJsonValue run = listOf(output, "runs").at(0);
    QCOMPARE(fieldsOf(run["results"].toArray(), {"ruleId", "level"}), "read-after-write error");
    QCOMPARE(fieldsOf(run["tool"]["driver"]["rules"].toArray(), {"id"}), "read-after-write");
    const QJsonValue place = run["results"][0]["locations"][0]["physicalLocation"];
    VERIFY_HAS(place["artifactLocation"]["uri"].toString(), "/my%20mod%C3%A8le.mlir");
    QCOMPARE(fieldsOf({place["region"]}, {"startLine", "startColumn"}), "13 8");
    QCOMPARE(run["results"][0]["relatedLocations"][1]["physicalLocation"]["region"]["startLine"],
             16);
    const QString clean = folder.filePath("clean.sarif");
    QCOMPARE(cli({"check", path, "--max-copies=1", "--sarif", clean}).status, 0);
    QCOMPARE(QJsonDocument::fromJson(readAll(clean))["runs"][0]["results"],
             QJsonValue(QJsonArray()));
  }

  void anAnalysisAloneIsNoPass() {
    for (const char *option : {"test-analysis-only", "dialect-filter=arith"})
      QCOMPARE(outcomes(check(dynamicCopy, {"--max-copies=0", "--pipeline",
                                            QString("one-shot-bufferize{%1}").arg(option)})),
               "1: pipeline unknown");
  }

  void aNumberedNameDoesNotHideANewCopy() {
    auto writing = [](const QString &argument, const QString &type, const QString &at) {
      return QString(
                 "func.func @f(%a: tensor<64xf32> {bufferization.writable = false}, %b: "
                 "tensor<4x4xf32> {bufferization.writable = false}, %i: index, %v: f32) -> $2 {\n"
                 "%0 = tensor.insert %v into $1[$3] : $2\nreturn %0 : $2\n}")
          .replace("$1", argument)
          .replace("$2", type)
          .replace("$3", at)
          .toUtf8();
    };
    QCOMPARE(check(writing("%a", "tensor<64xf32>", "%i"), {"--save-baseline", baseline}).status, 0);
    VERIFY_HAS(
        outcomes(check(writing("%b", "tensor<4x4xf32>", "%i, %i"), {"--baseline", baseline})),
        "baseline-copies broken");
  }

  void tellsApartFunctionsOfOneName() {
    const QByteArray text = R"(
module @a {
func.func @f(%a: tensor<1024xf32> {bufferization.writable = false}, %i: index, %v: f32) -> tensor<1024xf32> {
  %r = tensor.insert %v into %a[%i] : tensor<1024xf32>
  return %r : tensor<1024xf32>
}
}
module @b {
func.func @f(%a: tensor<64xf32> {bufferization.writable = false}, %i: index, %v: f32) -> tensor<64xf32> {
  %r = tensor.insert %v into %a[%i] : tensor<64xf32>
  return %r : tensor<64xf32>
}
})";
    const QString nested = "--pipeline=builtin.module(builtin.module(one-shot-bufferize))";
    QCOMPARE(check(text, {nested, "--save-baseline", baseline}).status, 0);
    QCOMPARE(fieldsOf(QJsonDocument::fromJson(readAll(baseline))["functions"].toArray(),
                      {"name", "peakBytes"}),
             "f 4096, f#2 256");
    QCOMPARE(outcomes(check(text, {nested, "--baseline", baseline})),
             "0: baseline-copies held, baseline-peak held");
  }

  void aBaselineRemembersItsStep() {
    const QByteArray text = R"(
func.func @f(%a: tensor<64xf32>) -> tensor<64xf32> {
  %r = linalg.exp ins(%a : tensor<64xf32>) outs(%a : tensor<64xf32>) -> tensor<64xf32>
  return %r : tensor<64xf32>
})";
    QCOMPARE(check(text, {"--step=3", "--save-baseline", baseline}).status, 0);
    const Output again = check(text, {"--baseline", baseline});
    QCOMPARE(again.status, 0);
    QCOMPARE(again.json().value("step")["pass"], "one-shot-bufferize");
    VERIFY_HAS(check(text, {"--baseline", baseline, "--pipeline=cse"}).err,
               "no step like the baseline's");
    const QByteArray saved = readAll(baseline);
    VERIFY_HAS(check(text, {"--baseline", baseline, "--sarif", baseline}).err,
               "is the input itself");
    QCOMPARE(readAll(baseline), saved);
  }

  void eachSarifResultHasItsOwnFingerprint() {
    const QJsonArray results =
        cli({"check", "-", "--pipeline=one-shot-bufferize{bufferize-function-boundaries}",
             "--max-copies=0", "--sarif=-"},
            R"(
func.func @f(%a: tensor<64xf32> {bufferization.writable = false}, %i: index, %v: f32) -> (tensor<64xf32>, f32) {
  %r = tensor.insert %v into %a[%i] : tensor<64xf32>
  %s = tensor.insert %v into %a[%i] : tensor<64xf32>
  %x = tensor.extract %s[%i] : tensor<64xf32>
  return %r, %x : tensor<64xf32>, f32
})")
            .json()
            .value("runs")[0]["results"]
            .toArray();
    QCOMPARE(results.size(), 2);
    QVERIFY(results[0]["partialFingerprints"] != results[1]["partialFingerprints"]);
  }
};

QTEST_GUILESS_MAIN(CheckTest)
#include "CheckTest.moc"
