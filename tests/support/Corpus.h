// The chunks of the public corpus.
#pragma once

#include <QByteArray>
#include <QString>

#include <vector>

namespace bufscope::test {

struct CorpusChunk {
  QString name;
  /// With the RUN lines of its file in front.
  QByteArray text;
};

/// Those under `folder` that `mlir-opt` parses and that do not use its `test` dialect.
std::vector<CorpusChunk> corpusChunks(const QString &folder);

/// All chunks under `folder`.
std::vector<CorpusChunk> allChunks(const QString &folder);

} // namespace bufscope::test
