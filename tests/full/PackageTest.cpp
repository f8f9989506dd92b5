// The .deb and the tarball, unpacked outside the checkout.
#include "tests/support/Support.h"

#include <QDir>

using namespace bufscope;
using namespace bufscope::test;

class PackageTest : public QObject {
  Q_OBJECT

  QTemporaryDir folder;
  const QString build = QDir::cleanPath(QCoreApplication::applicationDirPath() + "/..");
  const QString root = folder.filePath("un packed é");
  QString deb;

  QString only(const QString &parent, const QString &pattern) const {
    return parent + "/" + QDir(parent).entryList({pattern}).value(0);
  }
  /// With nothing of this process's environment.
  Output inPrefix(const QString &prefix, const QStringList &arguments) const {
    return runProgram("env", QStringList{"-i", "-C", folder.path(), "HOME=" + folder.path(),
                                         "LANG=C.UTF-8", "PATH=" + prefix + "/bin:/usr/bin:/bin",
                                         "bufscope"} +
                                 arguments);
  }

private Q_SLOTS:
  void initTestCase() {
    const Output packed =
        runProgram("cpack", {"--config", build + "/CPackConfig.cmake", "-B", folder.path()});
    QVERIFY2(packed.status == 0, packed.out + packed.err);
    deb = only(folder.path(), "*.deb");
    QCOMPARE(runProgram("dpkg-deb", {"--extract", deb, root}).status, 0);
    QCOMPARE(runProgram("tar", {"-C", root, "-xf", only(folder.path(), "*.tar.gz")}).status, 0);
  }

  void theMainJobRuns_data() {
    QTest::addColumn<QString>("prefix");
    QTest::newRow("deb") << root + "/usr";
    QTest::newRow("tarball") << only(root, "bufscope-*");
  }
  void theMainJobRuns() {
    QFETCH(QString, prefix);
    const QString example =
        prefix + "/share/doc/bufscope/resources/examples/cse-shared-accumulator.mlir";
    VERIFY_HAS(inPrefix(prefix, {"explain", example}).out, "cse is to blame");
    VERIFY_HAS(inPrefix(prefix, {"export", example, "--format=svg"}).out, "conflicting write");
    VERIFY_HAS(inPrefix(prefix, {"export", example, "--format=html"}).out,
               "Alias graph</summary><figure>");
    VERIFY_HAS(inPrefix(prefix, {"reduce", example}).out, "%q = linalg.matmul");
    const Output ran = inPrefix(prefix, {"run", example, "--check", "--json"});
    QVERIFY2(ran.status == 0, ran.err);
    QCOMPARE(ran.json()["outputs"].toArray().size(), 2);
    for (const QFileInfo &program : QDir(prefix + "/lib/bufscope/bin").entryInfoList(QDir::Files)) {
      const QByteArray libraries = runProgram("ldd", {program.filePath()}).out;
      QVERIFY2(!libraries.contains("not found") && !libraries.contains(build.toUtf8()), libraries);
    }
  }

  void theDebNamesWhatItNeeds() {
    const QByteArray needs = runProgram("dpkg-deb", {"--field", deb, "Depends"}).out;
    for (const char *package : {"libmlir-22", "libqt6widgets6", "libqt6svg6", "graphviz"})
      VERIFY_HAS(needs, package);
  }

  void theDesktopFilesAreValid() {
    const QString share = root + "/usr/share/";
    const Output entry =
        runProgram("desktop-file-validate", {share + "applications/bufscope.desktop"});
    QCOMPARE(entry.out + entry.err, "");
    const Output data =
        runProgram("appstreamcli", {"validate", "--no-net", only(share + "metainfo", "*.xml")});
    QVERIFY2(data.status == 0, data.out + data.err);
    QCOMPARE(runProgram("update-mime-database", {share + "mime"}).status, 0);
    VERIFY_HAS(readAll(share + "mime/globs2"), "text/x-mlir:*.mlir");
    VERIFY_HAS(readAll(share + "mime/magic"), "ML\xEFR");
    const Output page =
        runProgram("man", {"--warnings", "--local-file", share + "man/man1/bufscope.1.gz"});
    QCOMPARE(page.err, "");
    VERIFY_HAS(page.out, "--max-copies");
    for (const char *file :
         {"icons/hicolor/scalable/apps/bufscope.svg", "bash-completion/completions/bufscope",
          "zsh/vendor-completions/_bufscope", "fish/vendor_completions.d/bufscope.fish"})
      QVERIFY2(QFileInfo(share + file).size() > 0, file);
  }
};

QTEST_GUILESS_MAIN(PackageTest)
#include "PackageTest.moc"
