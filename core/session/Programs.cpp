#include "core/session/Programs.h"

#include <QCoreApplication>
#include <QDir>
#include <QStandardPaths>

namespace bufscope {

QString findIreeProgram(const QString &name) {
  const QString wheels = QDir::cleanPath(QCoreApplication::applicationDirPath() + "/../iree/iree");
  const QString own = QStandardPaths::findExecutable(
      name, {wheels + "/compiler/_mlir_libs", wheels + "/_runtime_libs"});
  return own.isEmpty() ? QStandardPaths::findExecutable(name) : own;
}

} // namespace bufscope
