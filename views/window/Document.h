// The open file and the edits to it. It is read and saved off the main thread, read again when it
// changes on disk, and run again when it is edited.
#pragma once

#include "views/Selection.h"

#include <QDateTime>
#include <QFileSystemWatcher>
#include <QUndoStack>

namespace bufscope {

struct Fix;

class Document : public QObject {
  Q_OBJECT

public:
  using Then = std::function<void()>;

  Document(Session &session, Selection &selection);
  ~Document() override;
  Q_DISABLE_COPY_MOVE(Document)

  /// `-` is standard input.
  void open(const QString &path, const RunOptions &options);
  /// With the options that the user gave for the last file that are not about that file.
  void open(const QString &path);
  /// Unsaved edits stay, and are run again.
  void reload();
  /// Drops unsaved edits for what is on disk, in a step that can be undone.
  void revert();
  void showChunk(int chunk);
  /// An empty name lets the file choose again.
  void usePreset(const QString &name);
  static QStringList recentFiles();

  /// With all edits. The session has it too, once typing has paused.
  const Shared<Source> &text() const { return draft; }
  void edit(const TextEdit &change);
  /// `fix` must have been found for `text()`.
  void apply(const Fix &fix);
  QUndoStack &history() { return edits; }
  bool isModified() const { return !edits.isClean(); }
  /// Standard input and the examples have none.
  bool hasFile() const;
  bool hasChangedOnDisk() const;
  /// Replaces whatever is at `path`, which is then the open file.
  void saveAs(const QString &path, Then then = {});

Q_SIGNALS:
  void failed(const QString &message);
  /// `caret` is the offset in bytes at which the edit ends.
  void edited(std::size_t caret);
  void saved();
  /// There are unsaved edits, which `proceed` would drop for another file.
  void wouldLoseEdits(const bufscope::Document::Then &proceed);
  /// There are unsaved edits, so it was not read again.
  void changedOnDisk();

private:
  class Revision;
  using Stamp = std::pair<QDateTime, qint64>;

  void read(const QString &path, const RunOptions &options, bool isSameFile);
  void adopt(const Shared<Source> &source, RunOptions options, bool isSameFile,
             const Stamp &readAt);
  void start(const Shared<Source> &source, RunOptions options);
  void watch(const QString &path);
  void checkDisk();
  void replaceText(const Source &source, const QString &title, std::optional<PipelineWish> wish);
  void splice(const TextEdit &change, const std::optional<PipelineWish> &wish, bool isTyped);

  Session &session;
  Selection &selection;
  Shared<Source> draft;
  QUndoStack edits;
  QTimer pause;
  QFileSystemWatcher watcher;
  QTimer settling;
  /// When the file that is open was last changed, and its size then.
  Stamp stamp;
  /// The last change on disk that was told of.
  Stamp toldOf;
  Latest reading;
  Latest saving;
};

} // namespace bufscope
