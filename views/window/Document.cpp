#include "views/window/Document.h"

#include <QFileInfo>
#include <QSettings>
#include <QThreadPool>

namespace bufscope {
namespace {

constexpr int mostRecentFiles = 8;
constexpr int typingPauseMs = 350;

} // namespace

Document::Stamp Document::stampOf(const QString &path) {
  const QFileInfo file(path);
  return {file.lastModified(), file.size()};
}

/// The stamp comes first, so that a change during the reading is noticed later.
std::pair<Document::Stamp, Result<OpenedInput>> Document::readStamped(const QString &path,
                                                                      const RunOptions &options) {
  const Stamp stamp = stampOf(path);
  return {stamp, openInput(path, options)};
}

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
  connect(&session, &Session::restarted, this, [this] {
    if (isInvestigation())
      Q_EMIT notesChanged();
  });
  pause.setSingleShot(true);
  pause.setInterval(typingPauseMs);
  connect(&pause, &QTimer::timeout, this, [this] { start(draft, this->session.options()); });
}

/// The stack signals as it is destroyed, when the window around it is already gone.
Document::~Document() { edits.disconnect(); }

void Document::checkDisk() {
  if (reading.isWaiting() || saving.isWaiting() || holds.use_count() > 1)
    settling.start();
  else if (hasChangedOnDisk() && !differsFromFile())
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

void Document::open(const QString &path) { open(path, optionsForAnotherFile()); }

RunOptions Document::optionsForAnotherFile() const {
  const RunOptions &last = options();
  return {.timeoutSeconds = last.timeoutSeconds,
          .tool = last.tool,
          .toolArguments = last.toolArguments,
          .plugins = last.plugins};
}

void Document::reload() {
  if (!draft)
    return;
  if (!QFileInfo(draft->path()).isFile() || differsFromFile())
    return start(draft, session.options());
  // A newer investigation brings its own pipeline.
  read(draft->path(),
       isInvestigation() && hasChangedOnDisk() ? optionsForAnotherFile() : session.options(),
       /*isSameFile=*/true);
}

void Document::revert() {
  reading.run([path = draft->path()] { return readStamped(path, {}); },
              [this](const auto &outcome) {
                const auto &[readAt, input] = outcome;
                if (!input)
                  return Q_EMIT failed(QString::fromStdString(input.error().message));
                stamp = readAt;
                replace(tr("revert"),
                        {input->source,
                         input->notebook ? std::optional(input->options.wish) : std::nullopt,
                         input->notebook});
                edits.setClean();
                if (input->notebook)
                  takeNotes(input->notebook);
              });
}

void Document::read(const QString &path, const RunOptions &options, bool isSameFile) {
  if (!session.source())
    session.warmUp();
  reading.run([path, options] { return readStamped(path, options); },
              [this, isSameFile](const auto &outcome) {
                const auto &[readAt, input] = outcome;
                // The user has typed meanwhile.
                if (isSameFile && differsFromFile())
                  return;
                if (isSameFile)
                  stamp = readAt;
                if (!input)
                  return Q_EMIT failed(QString::fromStdString(input.error().message));
                const Then proceed = [this, isSameFile, readAt, input = *input] {
                  adopt(input, isSameFile, readAt);
                };
                !isSameFile &&hasUnsavedWork() ? Q_EMIT wouldLoseEdits(proceed) : proceed();
              });
}

void Document::recover(const OpenedInput &input, const Stamp &readAt, bool hasEdits,
                       const Then &then) {
  const Then proceed = [=, this] {
    if (!adopt(input, /*isSameFile=*/false, readAt))
      return;
    cameWithNotes = draft->path().endsWith(investigationSuffix);
    lastSaved = {};
    if (hasEdits)
      edits.resetClean();
    Q_EMIT notesChanged();
    then();
  };
  reading.cancel();
  hasUnsavedWork() ? Q_EMIT wouldLoseEdits(proceed) : proceed();
}

bool Document::adopt(OpenedInput input, bool isSameFile, const Stamp &readAt) {
  auto &[source, options, notebook] = input;
  if (!isSameFile)
    selection.forget();
  else if (std::cmp_greater_equal(options.chunk.value_or(0), source->chunks().size()))
    options.chunk.reset();
  const Shared<Source> old = std::exchange(draft, source);
  if (const Result<Done> opened = session.open(source, options); !opened) {
    draft = old;
    Q_EMIT failed(QString::fromStdString(opened.error().message));
    return false;
  }
  pause.stop();
  stamp = readAt;
  fileCount += isSameFile ? 0 : 1;
  if (!isSameFile || (edits.count() > 0 && old->bytes() != source->bytes()))
    edits.clear();
  if (!isSameFile || notebook)
    takeNotes(notebook);
  if (!isSameFile && noted.place)
    selection.goToPlace(*noted.place);
  watch(source->path());
  return true;
}

void Document::start(const Shared<Source> &source, RunOptions options) {
  pause.stop();
  if (std::cmp_greater_equal(options.chunk.value_or(0), source->chunks().size()))
    options.chunk.reset();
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
  // Writing the settings waits for the disk.
  QThreadPool::globalInstance()->start([newest = file.absoluteFilePath()] {
    QStringList recent = QStringList(newest) + recentFiles();
    recent.removeDuplicates();
    QSettings().setValue("recentFiles", recent.mid(0, mostRecentFiles));
  });
}

void Document::showChunk(int chunk) {
  RunOptions options = session.options();
  options.chunk = chunk;
  selection.forget();
  start(draft, options);
}

void Document::usePipeline(const PipelineWish &wish) {
  RunOptions changed = options();
  changed.wish = wish;
  useOptions(changed);
}

void Document::useOptions(const RunOptions &options) {
  if (draft)
    start(draft, options);
  else
    ahead = options;
}

} // namespace bufscope
