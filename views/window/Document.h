// The open file, with the edits and notes to it. It is read and saved off the main thread, read
// again when it changes on disk, and run again when it is edited.
#pragma once

#include "core/investigation/Opening.h"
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
  /// When a file was last changed, and its size then.
  using Stamp = std::pair<QDateTime, qint64>;

  Document(Session &session, Selection &selection);
  ~Document() override;
  Q_DISABLE_COPY_MOVE(Document)

  /// `-` is standard input.
  void open(const QString &path, const RunOptions &options);
  /// With the options that the user gave for the last file that are not about that file.
  void open(const QString &path);
  /// Unsaved edits stay, and are run again.
  void reload();
  /// What the user chose for this file that is not about this file.
  RunOptions optionsForAnotherFile() const;
  /// Drops unsaved edits for what is on disk, in a step that can be undone.
  void revert();
  void showChunk(int chunk);
  /// An empty one lets the file choose again.
  void usePipeline(const PipelineWish &wish);
  /// The session's, or if no file is open those for the first.
  const RunOptions &options() const { return draft ? session.options() : ahead; }
  void useOptions(const RunOptions &options);
  /// While the result lives, a change on disk waits.
  std::shared_ptr<void> holdReloads() const { return holds; }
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
  /// Replaces whatever is at `path`, which is then the open file. The ending `.bufscope` makes it
  /// an investigation.
  void saveAs(const QString &path, Then then = {});

  /// With the place that is selected now.
  Notebook notebook() const;
  void setNotes(std::vector<Bookmark> bookmarks, std::string notes);
  void setView(std::string view) { noted.view = std::move(view); }
  bool isInvestigation() const { return cameWithNotes; }
  /// The pipeline of an investigation counts too.
  bool hasUnsavedNotes() const;
  bool hasUnsavedWork() const { return isModified() || hasUnsavedNotes(); }
  /// Whether saving would change the open file. Plain MLIR has no room for notes.
  bool differsFromFile() const { return isInvestigation() ? hasUnsavedWork() : isModified(); }
  /// The open file stays the same.
  void saveInvestigation(const QString &path, Then then = {});
  const Stamp &readAt() const { return stamp; }
  /// Opens work that was never saved, whose file had the stamp `readAt`. `then` follows, unless the
  /// user would rather keep what is open.
  void recover(const OpenedInput &input, const Stamp &readAt, bool hasEdits, const Then &then);

Q_SIGNALS:
  void failed(const QString &message);
  /// `caret` is the offset in bytes at which the edit ends.
  void edited(std::size_t caret);
  void saved(const QString &path);
  /// By the user, or by saving.
  void notesChanged();
  /// They came from a file, or another file has none.
  void notesReplaced();
  /// There are unsaved edits, which `proceed` would drop for another file.
  void wouldLoseEdits(const bufscope::Document::Then &proceed);
  /// There are unsaved edits, so it was not read again.
  void changedOnDisk();

private:
  class Typing;
  class Replacement;
  /// What is not set stays as it is.
  struct Version {
    Shared<Source> text;
    std::optional<PipelineWish> wish;
    std::optional<Notebook> notebook;
  };

  void read(const QString &path, const RunOptions &options, bool isSameFile);
  bool adopt(OpenedInput input, bool isSameFile, const Stamp &readAt);
  void takeNotes(const std::optional<Notebook> &notebook);
  void write(const QString &path, bool withNotes, bool moves, Then then);
  void start(const Shared<Source> &source, RunOptions options);
  static Stamp stampOf(const QString &path);
  static std::pair<Stamp, Result<OpenedInput>> readStamped(const QString &path,
                                                           const RunOptions &options);
  void watch(const QString &path);
  void checkDisk();
  void replace(const QString &title, Version version);
  void swapWith(Version &other);
  void splice(const TextEdit &change);

  Session &session;
  Selection &selection;
  Shared<Source> draft;
  QUndoStack edits;
  QTimer pause;
  QFileSystemWatcher watcher;
  QTimer settling;
  Notebook noted;
  Notebook lastSaved;
  PipelineWish savedWish;
  /// How many files have been opened, which tells a late outcome from one that is about this file.
  int fileCount = 0;
  /// What the user chose before any file was open.
  RunOptions ahead;
  std::shared_ptr<void> holds = std::make_shared<char>();
  bool cameWithNotes = false;
  Stamp stamp;
  /// The last change on disk that was told of.
  Stamp toldOf;
  Latest reading;
  Latest saving;
};

} // namespace bufscope
