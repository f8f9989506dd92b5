#include "tests/support/Support.h"

#include "core/session/Presets.h"

#include <QJsonDocument>
#include <QProcess>

namespace bufscope::test {

QString casePath(const QString &name) { return BUFSCOPE_ROOT "/tests/cases/" + name + ".mlir"; }

QString corpusPath(const QString &relative) {
  return qEnvironmentVariable("BUFSCOPE_CORPUS", BUFSCOPE_ROOT "/../shared/corpus") + "/" +
         relative;
}

bool hasCorpus() { return QFileInfo::exists(corpusPath("mlir")); }

QByteArray readAll(const QString &path) {
  QFile file(path);
  if (!file.open(QIODevice::ReadOnly))
    qFatal("cannot read %s", qPrintable(path));
  return file.readAll();
}

QString put(const QTemporaryDir &folder, const QString &name, const QByteArray &content) {
  QFile file(folder.filePath(name));
  if (!file.open(QIODevice::WriteOnly) || file.write(content) != content.size())
    qFatal("cannot write %s", qPrintable(name));
  return file.fileName();
}

QJsonObject Output::json() const { return QJsonDocument::fromJson(out).object(); }

Output runProgram(const QString &program, const QStringList &arguments, const QByteArray &input) {
  QProcess process;
  process.start(program, arguments);
  if (!process.waitForStarted())
    qFatal("cannot start %s", qPrintable(program));
  process.write(input);
  process.closeWriteChannel();
  process.waitForFinished(-1);
  return {process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1,
          process.readAllStandardOutput(), process.readAllStandardError()};
}

QString bufscopePath() { return QCoreApplication::applicationDirPath() + "/bufscope"; }

QString mlirOptPath() { return MLIR_OPT; }

QByteArray normalized(const QByteArray &ir) {
  return mlirOpt({"--allow-unregistered-dialect"}, ir).out;
}

RunOptions withPipeline(const std::string &text) {
  return {.wish = {.pipeline = must(Pipeline::parse(text))}};
}

Opened::Opened(const QByteArray &text, const RunOptions &options, Wait wait)
    : session(must(loadPresets())) {
  must(session.open(must(Source::fromBytes(text, "test.mlir")), options));
  if (wait == Wait::Yes)
    waitForRun(session);
}

const Step &Opened::step(std::string_view pass) const {
  const auto found = std::ranges::find(run().steps, pass, &Step::pass);
  if (found == run().steps.end())
    qFatal("no step runs %s", std::string(pass).c_str());
  return *found;
}

Shared<Report> Opened::report() {
  return must(withFacts(session, [](const Facts &facts) { return makeReport(facts); }));
}

Shared<Decisions> Opened::decisions() {
  return must(withFacts(session, [](const Facts &facts) {
    return Decisions::of(facts, facts.run().decidingSteps().at(0));
  }));
}

} // namespace bufscope::test
