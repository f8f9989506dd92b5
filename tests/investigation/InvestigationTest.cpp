// Saved investigations: the format, and the commands that write and open one.
#include "core/investigation/Opening.h"
#include "tests/support/Paths.h"

#include <QJsonDocument>

#include <random>

using namespace bufscope;
using namespace bufscope::test;

class InvestigationTest : public QObject {
  Q_OBJECT

  const QString sample = casePath("cse-shared-accumulator");
  /// It uses every field of the first format. Never change or regenerate it.
  const QString fixture = rootPath("tests/investigation/version-1.bufscope");
  QTemporaryDir folder;

  /// With `fields` added to its second line.
  QString handMade(QJsonObject fields, const QByteArray &source) const {
    fields["sourceBytes"] = source.size();
    return put(folder, "made.bufscope",
               "bufscope investigation 1\n" + QJsonDocument(fields).toJson(QJsonDocument::Compact) +
                   "\n" + source);
  }
  static QJsonObject passes(const QString &pass) {
    return {{"pipeline", QJsonArray{QJsonObject{{"pass", pass}}}}};
  }

private Q_SLOTS:
  void opensVersion1Whole() {
    const OpenedInput input = must(openInput(fixture, {}));
    VERIFY_HAS(std::string(input.source->bytes()), "func.func @two_heads");
    QCOMPARE(input.options.chunk, 1);
    QVERIFY(input.options.allowUnregisteredDialects);
    QCOMPARE(input.options.wish.preset, "bufferize");
    const std::vector<Stage> stages = {
        {.name = "cse"},
        {.name = "canonicalize", .enabled = false},
        {.name = "one-shot-bufferize", .options = "bufferize-function-boundaries"},
        {.anchors = {"func.func"}, .name = "buffer-hoisting", .optional = true}};
    QVERIFY(input.options.wish.pipeline->stages == stages);
    const Notebook notebook{
        .place = Spot{2, "one-shot-bufferize", "", true, "%q", 9, "%accq"},
        .view = "Alias graph",
        .bookmarks = {{{1, "cse", "", false, "%k", 12, "%k"}, "reads the <old> zeros"},
                      {{4, "buffer-hoisting", "two_heads"}, ""}},
        .notes = "Größe: 336 B.\nIs cse needed here?"};
    QVERIFY(input.notebook == notebook);
    QCOMPARE(cli({"explain", fixture, "--json"}).json()["copies"], 1);
    VERIFY_HAS(cli({"notes", fixture}).out,
               "Bookmark: %k, line 12, after cse (step 1): reads the <old> zeros");
  }

  void readsWhatItWrites() {
    std::mt19937 random(7);
    auto text = [&] {
      const std::array pieces = {"\n", "\r\n", "\"", "\\", "é", "漢", "{", "a", "%1"};
      std::string made;
      for (auto count = random() % 6; count > 0; --count)
        made += pieces.at(random() % pieces.size());
      return made;
    };
    auto spot = [&] {
      return Spot{static_cast<int>(random() % 99), text(), text(), random() % 2 == 0, text(),
                  static_cast<int>(random() % 99), text()};
    };
    for (int round = 0; round < 200; ++round) {
      std::string source(random() % 40, ' ');
      std::ranges::generate(source, [&] { return static_cast<char>(random()); });
      Investigation made{.preset = text(),
                         .chunk = round % 3,
                         .notebook = {spot(), text(), {{spot(), text()}}, text()},
                         .source = source};
      if (round % 2 == 0)
        made.pipeline = must(Pipeline::parse("builtin.module(builtin.module(a{x={1,2}}),b)"));
      const std::string bytes = investigationBytes(made);
      QVERIFY(must(parseInvestigation(bytes)) == made);
      // Without a source, the last line break carries nothing.
      QVERIFY(
          !parseInvestigation(std::string_view(bytes).substr(0, random() % (bytes.size() - 1))));
    }
  }

  void refusesNewerAndDamagedFiles_data() {
    const QByteArray good = readAll(fixture);
    auto with = [&](const char *old, const char *now) {
      return QByteArray(good).replace(old, now);
    };
    QTest::addColumn<QByteArray>("bytes");
    QTest::addColumn<QString>("message");
    QTest::newRow("newer") << with("investigation 1", "investigation 2")
                           << "was saved by a newer bufscope, in format 2";
    QTest::newRow("empty") << QByteArray() << "is not a saved investigation";
    QTest::newRow("cut") << good.chopped(9) << "is damaged: its source should have";
    QTest::newRow("no JSON") << good.left(60) << "is damaged: line 2 is not JSON";
    QTest::newRow("CRLF") << with("\n", "\r\n") << "is damaged: its line ends were changed";
    QTest::newRow("kind") << with(R"("step":1)", R"("step":-1)")
                          << "is damaged: in line 2, 'step' is not a number";
    QTest::newRow("two passes") << with(R"("pass":"canonicalize")", R"("pass":"cse,cse")")
                                << "is damaged: entry 2 of its pipeline is not one pass";
  }
  void refusesNewerAndDamagedFiles() {
    QFETCH(QByteArray, bytes);
    QFETCH(QString, message);
    const QString path = put(folder, "bad.bufscope", bytes);
    const Output output = cli({"explain", path});
    QCOMPARE(output.status, 2);
    VERIFY_HAS(output.err, path + " " + message);
    QCOMPARE(readAll(path), bytes);
  }

  void keepsAnySourceAndItsPipeline_data() {
    QTest::addColumn<QByteArray>("source");
    QTest::newRow("BOM and CRLF") << "\xEF\xBB\xBF" + readAll(sample).replace("\n", "\r\n");
    QTest::newRow("bytecode") << mlirOpt({sample, "--emit-bytecode"}).out;
  }
  void keepsAnySourceAndItsPipeline() {
    QFETCH(QByteArray, source);
    const QString saved = folder.filePath("für Kollegen.bufscope");
    const QString pipeline =
        "builtin.module(cse,one-shot-bufferize{bufferize-function-boundaries})";
    QCOMPARE(cli({"save", "-", "--pipeline", pipeline, "-o", saved}, source).status, 0);
    QCOMPARE(QByteArrayView(must(openInput(saved, {})).source->bytes()).toByteArray(), source);
    const QJsonObject explained = cli({"explain", saved, "--json"}).json();
    QCOMPARE(explained["pipeline"], pipeline);
    QCOMPARE(explained["copies"], 1);
    QCOMPARE(cli({"explain", saved, "--preset", "bufferize", "--json"}).json()["copies"], 0);
    const QString command = cli({"ir", saved, "--step", "last", "--command"}).out;
    VERIFY_HAS(runProgram("sh", {"-c", command}).out, "memref.copy");
  }

  void isTheFileOfOtherCommands() {
    const QString saved = folder.filePath("case.bufscope");
    QCOMPARE(cli({"save", sample, "-o", saved, "--bookmark", "%q=a=b", "--note", "one"}).status, 0);
    QCOMPARE(cli({"save", saved, "-o", saved, "--step", "1", "--note", "two"}).status, 0);
    QCOMPARE(cli({"save", saved, "-o", saved, "--step", "1", "--bookmark", "16"}).status, 0);
    const QByteArray bytes = readAll(saved);
    const QJsonValue notebook = cli({"notes", "-", "--json"}, bytes).json()["notebook"];
    QCOMPARE(notebook["notes"], "one\ntwo");
    QCOMPARE(notebook["bookmarks"][0]["note"], "a=b");
    QCOMPARE(notebook["bookmarks"][1]["op"], "%k");
    QCOMPARE(notebook["place"]["pass"], "cse");
    const QJsonObject compared = cli({"diff", saved, "--preset", "bufferize", "--json"}).json();
    QCOMPARE(compared["a"]["copies"], 1);
    QCOMPARE(compared["b"]["copies"], 0);
    VERIFY_HAS(cli({"export", saved, "-o", saved}).err, "is the input itself");
    VERIFY_HAS(cli({"save", saved, "-o", saved, "--bookmark", "%no"}).err, "no value %no");
    QCOMPARE(readAll(saved), bytes);
  }

  void namesNothingToRun() {
    const QString mark = folder.filePath("mark");
    const QString script = put(folder, "tool", "#!/bin/sh\ntouch '" + mark.toUtf8() + "'\n");
    QFile::setPermissions(script, QFile::ReadOwner | QFile::ExeOwner);
    QCOMPARE(cli({"steps", handMade({{"tool", script}}, readAll(sample))}).status, 0);
    const QString writer = "snapshot-op-locations{filename=" + mark + "}";
    const Output refused = cli({"steps", handMade(passes(writer), readAll(sample))});
    QVERIFY(refused.status != 0);
    QVERIFY(!QFile::exists(mark));
    QCOMPARE(cli({"steps", handMade({}, readAll(sample)), "--pipeline", writer}).status, 0);
    QVERIFY(QFile::exists(mark));

    const QString saved = folder.filePath("tool.bufscope");
    VERIFY_HAS(cli({"save", sample, "--tool", mlirOptPath(), "-o", saved}).err,
               "never names a tool");
    QVERIFY(!readAll(saved).contains(mlirOptPath().toUtf8()));
  }
};

QTEST_GUILESS_MAIN(InvestigationTest)
#include "InvestigationTest.moc"
