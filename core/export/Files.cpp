#include "core/export/Files.h"

#include <QFileInfo>
#include <QSaveFile>

namespace bufscope {

Result<Done> checkNotSource(const QString &path, const QString &source) {
  const QFileInfo target(path);
  if (!source.isEmpty() && target.exists() &&
      target.canonicalFilePath() == QFileInfo(source).canonicalFilePath())
    return Error{path.toStdString() + " is the input itself; choose another file to write"};
  return Done{};
}

Result<Done> writeFile(const QString &path, std::string_view bytes, const QString &source) {
  BUFSCOPE_TRY(allowed, checkNotSource(path, source));
  const QFileInfo target(path);
  // A device or a pipe, such as /dev/stdout, must be written to and not replaced.
  QSaveFile atomic(path);
  QFile direct(path);
  const bool isSpecial = target.exists() && !target.isFile();
  QFileDevice &file = isSpecial ? static_cast<QFileDevice &>(direct) : atomic;
  const auto size = static_cast<qint64>(bytes.size());
  if (!file.open(QIODevice::WriteOnly) || file.write(bytes.begin(), size) != size ||
      !(isSpecial ? direct.flush() : atomic.commit()))
    return Error{"cannot write " + path.toStdString() + ": " + file.errorString().toStdString()};
  return Done{};
}

} // namespace bufscope
