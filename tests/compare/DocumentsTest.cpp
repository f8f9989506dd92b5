// What bufscope writes for people to read: the HTML report, the man page and the completions.
#include "tests/compare/Editing.h"

#include <QXmlStreamReader>

using namespace bufscope;
using namespace bufscope::test;

class DocumentsTest : public QObject {
  Q_OBJECT

  static QStringList captures(const QString &text, const char *pattern) {
    QStringList found;
    for (const auto &match :
         QRegularExpression(pattern, QRegularExpression::MultilineOption).globalMatch(text))
      found << match.captured(1);
    return found;
  }
  static bool isXml(const QByteArray &text) {
    QXmlStreamReader reader(text);
    while (!reader.atEnd())
      reader.readNext();
    return !reader.hasError();
  }
  static QString report(const QByteArray &text) {
    return QString::fromUtf8(cli({"export", "-", "--format", "html"}, text).out);
  }
  /// What bash offers for the last of `words`.
  static QStringList completions(const QString &words) {
    static const QByteArray script = cli({"--generate", "bash"}).out;
    return QString(runProgram("bash", {},
                              script + "COMP_WORDS=(bufscope " + words.toUtf8() +
                                  ")\n      COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _bufscope; echo "
                                  "\"${COMPREPLY[@]}\"")
                       .out)
        .simplified()
        .split(' ', Qt::SkipEmptyParts);
  }

private Q_SLOTS:
  void aReportIsWhole_data() {
    QTest::addColumn<QByteArray>("text");
    QTest::addColumn<QString>("phrase");
    QTest::addColumn<int>("leastPictures");
    QTest::newRow("copy") << readAll(casePath("cse-shared-accumulator"))
                          << "conflicting write to #2 %accq" << 4;
    QTest::newRow("error") << readAll(casePath("loop-yield-stale-read")) << "yield-stale-read" << 2;
    QTest::newRow("crash") << readAll(casePath("out-params-duplicate-crash"))
                           << "promoteBufferResultsToOutParams" << 2;
    QTest::newRow("dynamic") << dynamicCopy << "heap peak unknown" << 3;
    QTest::newRow("iree") << readAll(casePath("iree/old-value-read-later")) << "Alias graph at step"
                          << 3;
    QTest::newRow("long") << QByteArray(dynamicCopy)
                                 .replace("  %old",
                                          QByteArray("vector.print %v : f32\n").repeated(21'000) +
                                              "%old")
                          << "lines left out" << 3;
  }
  void aReportIsWhole() {
    QFETCH(QByteArray, text);
    QFETCH(QString, phrase);
    QFETCH(int, leastPictures);
    const QString html = report(text);
    QVERIFY2(html.contains(phrase), qPrintable(phrase));
    const QStringList ids = captures(html, " id=\"([^\"]*)\"");
    const QSet<QString> anchors(ids.begin(), ids.end());
    QCOMPARE(anchors.size(), ids.size());
    int pictures = 0;
    for (const QString &target : captures(html, " (?:href|src)=\"([^\"]*)\""))
      if (target.startsWith("data:image/svg+xml;base64,"))
        pictures += isXml(QByteArray::fromBase64(target.section(',', 1).toLatin1()));
      else
        QVERIFY2(target.startsWith('#') && anchors.contains(target.mid(1)), qPrintable(target));
    QVERIFY2(pictures >= leastPictures, qPrintable(QString::number(pictures)));
  }

  void aLinkLeadsToTheDefinition() {
    const QString html = report(readAll(casePath("cse-shared-accumulator")));
    const QString anchor = captures(html, "but <a href=\"#(\\w+)\">%k</a> reads").value(0);
    VERIFY_HAS(html, "<div id=\"" + anchor + "\"><i>16</i>    <b>%k</b> = linalg.matmul");
  }

  void textStaysText() {
    const QTemporaryDir folder;
    const QString path = put(folder, "<u>é&.mlir",
                             QByteArray(dynamicCopy)
                                 .replace("@f", "@\"<u onclick=\\22x\\22>\"")
                                 .replace("%t[%i] :", "%t[%i] {note = \"</div><u>\"} :"));
    QCOMPARE(cli({"export", path, "-o", folder.filePath("out.html")}).status, 0);
    const QString html = readAll(folder.filePath("out.html"));
    VERIFY_HAS(html, "&lt;u&gt;é&amp;.mlir");
    VERIFY_HAS(html, "&lt;/div&gt;&lt;u&gt;");
    QVERIFY(!html.contains("<u") && !html.contains("onclick=\""));
    QVERIFY(!html.contains(folder.path()));
  }

  void theManualHasEveryOption() {
    const QString man = QString(cli({"--generate", "man"}).out).remove("\\&").replace("\\-", "-");
    const QString zsh = cli({"--generate", "zsh"}).out;
    const QString fish = cli({"--generate", "fish"}).out;
    const QStringList commands =
        captures(QString(cli({"--help"}).out).section("Commands", 1), "^  (\\w+) ");
    QVERIFY(commands.contains("reduce"));
    for (const QString &command : commands) {
      VERIFY_HAS(man, ".SS " + command + " ");
      QVERIFY(completions(command.left(2)).contains(command));
      const QStringList offered = completions(command + " --");
      const QStringList options =
          captures(cli({command, "--help"}).out, "^  (?:-\\w, )?--([\\w-]+)");
      QCOMPARE(offered.size(), options.size());
      for (const QString &option : options) {
        QVERIFY2(offered.contains("--" + option), qPrintable(option));
        VERIFY_HAS(man, "--" + option + "\\fR");
        VERIFY_HAS(zsh, "*--" + option);
        VERIFY_HAS(fish, " -l " + option + " ");
      }
    }
    QCOMPARE(completions("export --format ht"), QStringList("html"));
    QCOMPARE(completions("--preset = iree-v"), QStringList("iree-vulkan"));
    QCOMPARE(cli({"--generate", "tcsh"}).status, 2);
  }
};

QTEST_MAIN(DocumentsTest)
#include "DocumentsTest.moc"
