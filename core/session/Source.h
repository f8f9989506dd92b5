// The user's file as it was when opened, in memory that the worker shares.
#pragma once

#include "core/model/Listing.h"
#include "core/model/Protocol.h"

#include <QFile>
#include <QString>

#include <memory>

namespace bufscope {

/// A part of a file between `// -----` lines.
struct Chunk {
  std::size_t begin = 0;
  std::size_t end = 0;
  int linesBefore = 0;
  int lineCount = 0;
  /// Its first symbol, such as `@main`.
  std::string title;
  bool hasCode = false;
};

class Source {
public:
  static constexpr qint64 largestFile = qint64{4} << 30U;

  /// `-` reads standard input.
  static Result<std::shared_ptr<const Source>> read(const QString &path);
  /// `name` is for messages only.
  static Result<std::shared_ptr<const Source>> fromBytes(const QByteArray &bytes,
                                                         const QString &name);
  /// The same file with other content, which is not written anywhere. It may have no code.
  Result<std::shared_ptr<const Source>> edited(std::string_view bytes) const;
  /// The same content, as the file at `path`.
  std::shared_ptr<const Source> movedTo(const QString &path) const;

  /// Empty unless it was read from a file.
  const QString &path() const { return filePath; }
  const QString &name() const { return displayName; }
  std::string_view bytes() const { return content; }
  bool isBytecode() const;
  /// For showing: very long lines are cut short. Empty for bytecode.
  const Lines &lines() const { return stored->shownLines; }

  /// There is always at least one.
  const std::vector<Chunk> &chunks() const { return parts; }
  /// The chunk that defines `function` if one does, else the first with any code.
  int defaultChunk(std::string_view function = {}) const;
  Input input(int chunk) const;

private:
  static Result<std::shared_ptr<const Source>> copyOf(QIODevice &from, const QString &path,
                                                      const QString &name);
  struct Stored {
    /// An anonymous file, so nothing is left behind however the process ends.
    QFile memory;
    Lines shownLines;
  };
  Result<Done> index();

  QString filePath;
  QString displayName;
  std::shared_ptr<Stored> stored;
  std::string_view content;
  std::vector<Chunk> parts;
};

} // namespace bufscope
