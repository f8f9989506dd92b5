#include "tests/support/Corpus.h"

#include "tests/support/Support.h"

#include <QDirIterator>
#include <QRegularExpression>

namespace bufscope::test {

std::vector<CorpusChunk> allChunks(const QString &folder) {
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
      if (chunk.hasCode)
        chunks.push_back(
            {path.mid(corpusPath().size()) + ":" + QString::number(chunk.linesBefore + 1), text});
    }
  }
  return chunks;
}

std::vector<CorpusChunk> corpusChunks(const QString &folder) {
  static const QRegularExpression testDialect(R"(\btest\.\w|\btransform\.test_)");
  std::vector<CorpusChunk> chunks = allChunks(folder);
  std::erase_if(chunks, [](const CorpusChunk &chunk) {
    const QString parsed = QString::fromUtf8(normalized(chunk.text));
    return parsed.isEmpty() || parsed.contains(testDialect);
  });
  return chunks;
}

} // namespace bufscope::test
