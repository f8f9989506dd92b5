// The open file: reads it off the main thread, and again whenever it changes on disk.
#pragma once

#include "views/Selection.h"

#include <QDateTime>
#include <QFileSystemWatcher>

namespace bufscope {

class Document : public QObject {
  Q_OBJECT

public:
  Document(Session &session, Selection &selection);

  /// `-` is standard input.
  void open(const QString &path, const RunOptions &options);
  /// With the options that the user gave for the last file that are not about that file.
  void open(const QString &path);
  void reload();
  void showChunk(int chunk);
  /// An empty name lets the file choose again.
  void usePreset(const QString &name);
  static QStringList recentFiles();

Q_SIGNALS:
  void failed(const QString &message);

private:
  void read(const QString &path, const RunOptions &options, bool isSameFile);
  void start(const Shared<Source> &source, const RunOptions &options);
  void watch(const QString &path);

  Session &session;
  Selection &selection;
  QFileSystemWatcher watcher;
  QTimer settling;
  /// When the file that is open was last changed, and its size then.
  std::pair<QDateTime, qint64> stamp;
  Latest reading;
};

} // namespace bufscope
