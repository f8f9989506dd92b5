#include "views/window/Document.h"

#include "core/export/Files.h"
#include "core/session/Inputs.h"

#include <QFileInfo>
#include <QSettings>

namespace bufscope {
namespace {

constexpr int mostRecentFiles = 8;
constexpr int typingPauseMs = 350;

std::pair<QDateTime, qint64> stampOf(const QString &path) {
  const QFileInfo file(path);
  return {file.lastModified(), file.size()};
}

/// The stamp comes first, so that a change during the reading is noticed later.
auto readStamped(const QString &path) {
  const auto stamp = stampOf(path);
  return std::pair(stamp, readInput(path));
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
  connect(&settling, &QTimer::timeout, this, &Document::checkDisk);
  pause.setSingleShot(true);
  pause.setInterval(typingPauseMs);
  connect(&pause, &QTimer::timeout, this, [this] { start(draft, this->session.options()); });
}

/// The stack signals as it is destroyed, when the window around it is already gone.
Document::~Document() { edits.disconnect(); }

void Document::checkDisk() {
  if (reading.isWaiting() || saving.isWaiting())
    settling.start();
  else if (hasChangedOnDisk() && !isModified())
    reload();
  else if (hasChangedOnDisk() &&
           std::exchange(toldOf, stampOf(draft->path())) != stampOf(draft->path()))
    Q_EMIT changedOnDisk();
}

bool Document::hasFile() const {
  return draft && !draft->path().isEmpty() && !draft->path().startsWith(':') &&
         (QFileInfo(draft->path()).isFile() || !QFileInfo::exists(draft->path()));
}

bool Document::hasChangedOnDisk() const {
  return hasFile() && QFileInfo::exists(draft->path()) && stampOf(draft->path()) != stamp;
}

QStringList Document::recentFiles() { return QSettings().value("recentFiles").toStringList(); }

void Document::open(const QString &path, const RunOptions &options) {
  read(path, options, /*isSameFile=*/false);
}

void Document::open(const QString &path) {
  const RunOptions &last = session.options();
  open(path, {.timeoutSeconds = last.timeoutSeconds,
              .tool = last.tool,
              .toolArguments = last.toolArguments,
              .plugins = last.plugins});
}

void Document::reload() {
  if (!draft)
    return;
  if (QFileInfo(draft->path()).isFile() && !isModified())
    read(draft->path(), session.options(), /*isSameFile=*/true);
  else
    start(draft, session.options());
}

void Document::revert() {
  reading.run([path = draft->path()] { return readStamped(path); },
              [this](const auto &outcome) {
                const auto &[readAt, source] = outcome;
                if (!source)
                  return Q_EMIT failed(QString::fromStdString(source.error().message));
                stamp = readAt;
                replaceText(**source, tr("revert"), {});
                edits.setClean();
              });
}

void Document::read(const QString &path, const RunOptions &options, bool isSameFile) {
  if (!session.source())
    session.warmUp();
  reading.run([path] { return readStamped(path); },
              [this, options, isSameFile](const auto &outcome) {
                const auto &[readAt, source] = outcome;
                // The user has typed meanwhile.
                if (isSameFile && isModified())
                  return;
                if (isSameFile)
                  stamp = readAt;
                if (!source)
                  return Q_EMIT failed(QString::fromStdString(source.error().message));
                const Then proceed = [this, options, isSameFile, readAt, source = *source] {
                  adopt(source, options, isSameFile, readAt);
                };
                isModified() ? Q_EMIT wouldLoseEdits(proceed) : proceed();
              });
}

void Document::adopt(const Shared<Source> &source, RunOptions options, bool isSameFile,
                     const Stamp &readAt) {
  if (!isSameFile)
    selection.forget();
  else if (std::cmp_greater_equal(options.chunk.value_or(0), source->chunks().size()))
    options.chunk.reset();
  const Shared<Source> old = std::exchange(draft, source);
  if (const Result<Done> opened = session.open(source, options); !opened) {
    draft = old;
    return Q_EMIT failed(QString::fromStdString(opened.error().message));
  }
  pause.stop();
  stamp = readAt;
  if (!isSameFile || old->bytes() != source->bytes())
    edits.clear();
  watch(source->path());
}

void Document::start(const Shared<Source> &source, RunOptions options) {
  pause.stop();
  if (std::cmp_greater_equal(options.chunk.value_or(0), source->chunks().size()))
    options.chunk.reset();
  if (const Result<Done> opened = session.open(source, options); !opened)
    Q_EMIT failed(QString::fromStdString(opened.error().message));
}

void Document::saveAs(const QString &path, Then then) {
  saving.run(
      [path, written = draft]() -> Result<std::pair<Stamp, Shared<Source>>> {
        BUFSCOPE_TRY(done, writeFile(path, written->bytes(), {}));
        return std::pair(stampOf(path), written);
      },
      [this, path, then = std::move(then)](const auto &outcome) {
        if (!outcome)
          return Q_EMIT failed(QString::fromStdString(outcome.error().message));
        const bool isCurrent = outcome->second == draft;
        if (path != draft->path())
          if (const Result<Shared<Source>> moved = draft->edited(draft->bytes(), path))
            start(draft = *moved, session.options());
        stamp = outcome->first;
        isCurrent ? edits.setClean() : edits.resetClean();
        watch(path);
        Q_EMIT saved();
        if (then && isCurrent)
          then();
      });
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
  start(draft, options);
}

void Document::usePreset(const QString &name) {
  if (!session.source())
    return;
  RunOptions options = session.options();
  options.wish = {.preset = name.toStdString()};
  start(draft, options);
}

} // namespace bufscope
