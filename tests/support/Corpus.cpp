#include "tests/support/Corpus.h"

#include "tests/support/Support.h"

#include <QDirIterator>
#include <QRegularExpression>

namespace bufscope::test {

std::vector<CorpusChunk> corpusChunks(const QString &folder) {
  static const QRegularExpression testDialect(R"(\btest\.\w|\btransform\.test_)");
  static const QRegularExpression directive("// (RUN|DEFINE):.*\n");
  QStringList paths;
  for (QDirIterator files(corpusPath(folder), {"*.mlir"}, QDir::Files,
                          QDirIterator::Subdirectories);
       files.hasNext();)
    paths << files.next();
  paths.sort();
  std::vector<CorpusChunk> chunks;
  for (const QString &path : paths) {
    const Shared<Source> source = must(Source::read(path));
    QByteArray header;
    for (const QRegularExpressionMatch &match :
         directive.globalMatch(QString::fromUtf8(readAll(path))))
      header += match.captured().toUtf8();
    for (const Chunk &chunk : source->chunks()) {
      const QByteArray text =
          header + QByteArray::fromStdString(
                       std::string(source->bytes().substr(chunk.begin, chunk.end - chunk.begin)));
      const QString parsed = QString::fromUtf8(chunk.hasCode ? normalized(text) : QByteArray());
      if (!parsed.isEmpty() && !parsed.contains(testDialect))
        chunks.push_back(
            {path.mid(corpusPath().size()) + ":" + QString::number(chunk.linesBefore + 1), text});
    }
  }
  return chunks;
}

} // namespace bufscope::test
