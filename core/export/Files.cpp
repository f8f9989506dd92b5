#include "core/export/Files.h"

#include <QDir>
#include <QSaveFile>

namespace bufscope {

Result<Done> checkNotSource(const QString &path, const QString &source) {
  const QFileInfo target(path);
  if (!source.isEmpty() && target.exists() &&
      target.canonicalFilePath() == QFileInfo(source).canonicalFilePath())
    return Error{path.toStdString() + " is the input itself; choose another file to write"};
  return Done{};
}

bool isStandardOutput(const QString &path) { return path == "-" || path == "/dev/stdout"; }

Result<Done> checkOutput(const QString &path, const QStringList &inputs) {
  if (isStandardOutput(path))
    return Done{};
  for (const QString &input : inputs) {
    BUFSCOPE_TRY(allowed, checkNotSource(path, input));
  }
  if (const QFileInfo target(path); target.isDir() || !target.dir().exists())
    return Error{"cannot write " + path.toStdString() +
                 (target.isDir() ? ": it is a folder" : ": there is no such folder")};
  return Done{};
}

Result<Done> writeFile(const QString &path, std::string_view bytes, const QString &source) {
  BUFSCOPE_TRY(allowed, isStandardOutput(path) ? Done{} : checkNotSource(path, source));
  const QFileInfo target(path);
  // A device or a pipe must be written to and not replaced.
  QSaveFile atomic(path);
  QFile direct(path);
  const bool isSpecial = isStandardOutput(path) || (target.exists() && !target.isFile());
  QFileDevice &file = isSpecial ? static_cast<QFileDevice &>(direct) : atomic;
  const auto size = static_cast<qint64>(bytes.size());
  const bool isOpen = isStandardOutput(path) ? direct.open(stdout, QIODevice::WriteOnly)
                                             : file.open(QIODevice::WriteOnly);
  if (!isOpen || file.write(bytes.begin(), size) != size ||
      !(isSpecial ? direct.flush() : atomic.commit()))
    return Error{"cannot write " + path.toStdString() + ": " + file.errorString().toStdString()};
  return Done{};
}

} // namespace bufscope
