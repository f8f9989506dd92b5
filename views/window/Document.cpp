#include "views/window/Document.h"

#include <QFileInfo>
#include <QSettings>

namespace bufscope {
namespace {

constexpr int mostRecentFiles = 8;

std::pair<QDateTime, qint64> stampOf(const QString &path) {
  const QFileInfo file(path);
  return {file.lastModified(), file.size()};
}

} // namespace

Document::Document(Session &session, Selection &selection)
    : session(session), selection(selection) {
  // Editors write in several steps, or replace the file, which only its folder notices.
  settling.setSingleShot(true);
  settling.setInterval(120);
  connect(&watcher, &QFileSystemWatcher::fileChanged, &settling, qOverload<>(&QTimer::start));
  connect(&watcher, &QFileSystemWatcher::directoryChanged, this, [this] {
    if (!settling.isActive())
      settling.start();
  });
  connect(&settling, &QTimer::timeout, this, [this] {
    const QString path = this->session.source()->path();
    if (QFileInfo::exists(path) && stampOf(path) != stamp && !reading.isWaiting())
      reload();
    else if (reading.isWaiting())
      settling.start();
  });
}

QStringList Document::recentFiles() { return QSettings().value("recentFiles").toStringList(); }

void Document::open(const QString &path, const RunOptions &options) {
  read(path, options, /*isSameFile=*/false);
}

void Document::open(const QString &path) {
  const RunOptions &last = session.options();
  open(path, {.timeoutSeconds = last.timeoutSeconds,
              .tool = last.tool,
              .toolArguments = last.toolArguments});
}

void Document::reload() {
  if (!session.source())
    return;
  const QString path = session.source()->path();
  if (QFileInfo(path).isFile())
    read(path, session.options(), /*isSameFile=*/true);
  else
    start(session.source(), session.options());
}

void Document::read(const QString &path, const RunOptions &options, bool isSameFile) {
  if (!session.source())
    session.warmUp();
  reading.run(
      [path] {
        const auto stamp = stampOf(path);
        return std::pair(stamp, Source::read(path));
      },
      [this, path, options, isSameFile](const auto &outcome) {
        const auto &[readAt, source] = outcome;
        if (isSameFile || source)
          stamp = readAt;
        if (!source)
          return Q_EMIT failed(QString::fromStdString(source.error().message));
        RunOptions used = options;
        if (!isSameFile)
          selection.forget();
        else if (std::cmp_greater_equal(used.chunk.value_or(0), (*source)->chunks().size()))
          used.chunk.reset();
        start(*source, used);
        watch((*source)->path());
      });
}

void Document::start(const Shared<Source> &source, const RunOptions &options) {
  if (const Result<Done> opened = session.open(source, options); !opened)
    Q_EMIT failed(QString::fromStdString(opened.error().message));
}

void Document::watch(const QString &path) {
  if (const QStringList watched = watcher.files() + watcher.directories(); !watched.isEmpty())
    watcher.removePaths(watched);
  const QFileInfo file(path);
  if (!file.isFile() || path.startsWith(':') || !session.source())
    return;
  watcher.addPaths({file.absoluteFilePath(), file.absolutePath()});
  settling.start();
  QStringList recent = QStringList(file.absoluteFilePath()) + recentFiles();
  recent.removeDuplicates();
  QSettings().setValue("recentFiles", recent.mid(0, mostRecentFiles));
}

void Document::showChunk(int chunk) {
  RunOptions options = session.options();
  options.chunk = chunk;
  selection.forget();
  start(session.source(), options);
}

void Document::usePreset(const QString &name) {
  if (!session.source())
    return;
  RunOptions options = session.options();
  options.wish = {.preset = name.toStdString()};
  start(session.source(), options);
}

} // namespace bufscope
