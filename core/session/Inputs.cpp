#include "core/session/Inputs.h"

#include "core/session/Programs.h"

#include <QCollator>
#include <QDirIterator>
#include <QProcess>

#include <csignal>
#include <sys/prctl.h>

namespace bufscope {
namespace {

using SourceResult = Result<std::shared_ptr<const Source>>;

constexpr int longestImportSeconds = 600;

/// The worker reads the files themselves. What stands for the source is their list.
SourceResult listFolder(const QString &path) {
  constexpr qsizetype mostEntries = 1'000'000;
  const QDir folder(path);
  QStringList names;
  QDirIterator entries(path, QDir::AllEntries | QDir::NoDotAndDotDot, QDirIterator::Subdirectories);
  for (qsizetype seen = 0; entries.hasNext(); ++seen) {
    if (seen == mostEntries)
      return Error{path.toStdString() + " has over a million files, which is bufscope's limit"};
    if (const QString name = entries.next(); name.endsWith(".mlir"))
      names << folder.relativeFilePath(name);
  }
  if (names.isEmpty())
    return Error{path.toStdString() + " is a folder with no .mlir dumps in it"};
  QCollator order(QLocale::English);
  order.setNumericMode(true);
  std::ranges::sort(names, order);
  return Source::fromBytes(names.join('\n').toUtf8(), QDir::cleanPath(path));
}

SourceResult importOnnx(const QString &path) {
  const QString importer = findIreeProgram("iree-import-onnx");
  if (importer.isEmpty())
    return Error{"an ONNX model needs iree-import-onnx, which is not on PATH; install it with 'pip "
                 "install iree-base-compiler[onnx]'"};
  QProcess process;
  process.setProcessEnvironment(environmentFor(importer));
  process.setChildProcessModifier([] { prctl(PR_SET_PDEATHSIG, SIGKILL); });
  // IREE lowers few ops of older operator sets. A newer model is left as it is.
  process.start(importer, {"--opset-version=17", QFileInfo(path).absoluteFilePath()});
  if (!process.waitForFinished(longestImportSeconds * 1000) ||
      process.exitStatus() != QProcess::NormalExit || process.exitCode() != 0) {
    const QString complaint =
        QString::fromUtf8(process.readAllStandardError()).trimmed().section('\n', -1);
    return Error{"iree-import-onnx cannot import " + path.toStdString() + ": " +
                 (complaint.isEmpty() ? process.errorString() : complaint).toStdString()};
  }
  return Source::fromBytes(process.readAllStandardOutput(), path);
}

} // namespace

SourceResult readInput(const QString &path) {
  const QFileInfo file(path);
  if (file.isDir() && path != "-")
    return listFolder(path);
  return file.isFile() && path.endsWith(".onnx", Qt::CaseInsensitive) ? importOnnx(path)
                                                                      : Source::read(path);
}

} // namespace bufscope
