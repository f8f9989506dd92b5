#include "core/session/Programs.h"

#include <QCoreApplication>
#include <QDir>
#include <QSettings>
#include <QStandardPaths>

namespace bufscope {
namespace {

QString wheels() { return QDir::cleanPath(QCoreApplication::applicationDirPath() + "/../iree"); }

} // namespace

QString findTool(const QString &name) {
  return name.isEmpty() ? name
                        : QStandardPaths::findExecutable(
                              name.contains('/') ? QFileInfo(name).absoluteFilePath() : name);
}

QString ireeFolder() { return QSettings().value("ireeFolder").toString(); }

void setIreeFolder(const QString &folder) { QSettings().setValue("ireeFolder", folder); }

QString findIreeProgram(const QString &name) {
  QStringList folders = {ireeFolder(), wheels() + "/iree/compiler/_mlir_libs",
                         wheels() + "/iree/_runtime_libs", wheels() + "/bin"};
  folders.removeAll(QString());
  const QString own = QStandardPaths::findExecutable(name, folders);
  return own.isEmpty() ? QStandardPaths::findExecutable(name) : own;
}

QProcessEnvironment environmentFor(const QString &program) {
  QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
  if (program.startsWith(wheels() + "/"))
    environment.insert("PYTHONPATH", wheels());
  return environment;
}

} // namespace bufscope
