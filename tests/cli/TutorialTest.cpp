// Runs the commands that the manual shows after `$`, and looks for the output that it promises.
#include "tests/support/Paths.h"

#include <QDir>
#include <QRegularExpression>

using namespace bufscope::test;

class TutorialTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void printsWhatTheManualShows_data() {
    QTest::addColumn<QString>("page");
    for (const char *page : {"README.md", "docs/tutorial.md", "docs/iree.md"})
      QTest::newRow(page) << page;
  }
  void printsWhatTheManualShows() {
    QFETCH(QString, page);
    const QTemporaryDir folder;
    QVERIFY(QFile::link(rootPath("resources"), folder.filePath("resources")));
    const QString manual = readAll(rootPath(page));
    // A command goes on after a backslash, and its output up to the next one or the block's end.
    const QRegularExpression shown(R"(^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ |```).*\n)*))",
                                   QRegularExpression::MultilineOption);
    int commands = 0;
    for (const QRegularExpressionMatch &match : shown.globalMatch(manual)) {
      const Output output =
          runProgram("sh", {"-c", R"(cd "$0"; PATH="$1:$PATH"; exec 2>&1; )" + match.captured(1),
                            folder.path(), QFileInfo(bufscopePath()).path()});
      QVERIFY2(output.status == 0, qPrintable(match.captured(1) + "\n" + output.out));
      // "..." stands for what is left out.
      for (const QString &part : match.captured(2).split("..."))
        VERIFY_HAS(QString(output.out).simplified(), part.simplified());
      ++commands;
    }
    QVERIFY(commands > 0);
  }

  void linksLeadSomewhere() {
    const QRegularExpression link(R"(\]\(([^)#:]*)(?:#([^)]*))?\))");
    QFileInfoList pages = QDir(rootPath("docs")).entryInfoList({"*.md"});
    pages << QFileInfo(rootPath("README.md")) << QFileInfo(rootPath("CHANGELOG.md"));
    for (const QFileInfo &page : pages) {
      const QString text = readAll(page.filePath());
      for (const QRegularExpressionMatch &match : link.globalMatch(text)) {
        const QString target =
            match.captured(1).isEmpty() ? page.filePath() : page.dir().filePath(match.captured(1));
        const QByteArray where = (page.fileName() + ": " + match.captured()).toUtf8();
        QVERIFY2(QFile::exists(target), where);
        const QString headings = QString(readAll(target)).toLower().replace(' ', '-');
        QVERIFY2(match.captured(2).isEmpty() || headings.contains("#-" + match.captured(2) + "\n"),
                 where);
      }
    }
  }
};

QTEST_GUILESS_MAIN(TutorialTest)
#include "TutorialTest.moc"
