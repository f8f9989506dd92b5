// Fixes for the real models, for IREE, and for many generated programs.
#include "tests/fixes/Fixing.h"

#include "core/session/Programs.h"
#include "tests/support/Corpus.h"

using namespace bufscope;
using namespace bufscope::test;

namespace {

struct Figures {
  qint64 copies = 0;
  qint64 copiedBytes = 0;
  qint64 peakBytes = 0;
};

/// Read off `mlir-opt`'s text alone. It holds for models that allocate outside loops and branches.
Figures figuresIn(const QByteArray &ir) {
  static const QRegularExpression op(
      R"(^\s*(?:(%\w+) = memref\.alloc\(|memref\.(copy|dealloc) (%\w+)).*?: memref<((?:\d+x)*)[a-z]+(\d+))");
  Figures figures;
  QHash<QString, qint64> sizes;
  qint64 live = 0;
  for (const QByteArray &line : ir.split('\n')) {
    live = line.contains("func.func") ? 0 : live;
    const QRegularExpressionMatch found = op.match(QString(line.left(400)));
    qint64 bytes = (found.captured(5).toInt() + 7) / 8;
    for (const QString &size : found.captured(4).split('x', Qt::SkipEmptyParts))
      bytes *= size.toLongLong();
    if (found.captured(2) == "copy") {
      ++figures.copies;
      figures.copiedBytes += bytes;
    } else if (found.captured(2) == "dealloc") {
      live -= sizes.take(found.captured(3));
    } else {
      live += sizes[found.captured(1)] = bytes;
    }
    figures.peakBytes = std::max(figures.peakBytes, live);
  }
  return figures;
}

} // namespace

class FixCorpusTest : public QObject {
  Q_OBJECT

  static constexpr unsigned batch = 20;
  std::map<std::string, int> seen;

private Q_SLOTS:
  void cutsTheModels_data() {
    QTest::addColumn<int>("copiedCut");
    QTest::addColumn<int>("peakCut");
    QTest::addColumn<QStringList>("flags");
    QTest::newRow("heir/lenet.mlir") << 100 << 85 << QStringList();
    QTest::newRow("imex/resnet-50-linalg.mlir") << 90 << 20 << QStringList();
    QTest::newRow("buddy-mlir/subgraph0_decode_linalg.mlir")
        << 99 << 95 << QStringList("--change-contracts");
  }
  void cutsTheModels() {
    NEEDS_CORPUS();
    QFETCH(const int, copiedCut);
    QFETCH(const int, peakCut);
    QFETCH(const QStringList, flags);
    const QTemporaryDir folder;
    const QString out = folder.filePath("fixed.mlir");
    const QString model = corpusPath(QString("models/") + QTest::currentDataTag());
    const QJsonObject document =
        cli(QStringList{"fix", model, "--all", "--json", "--budget=900", "-o", out} + flags).json();
    const QJsonValue best = document["fixes"][0];
    QVERIFY2(best["executed"].toBool(), shown(best["notes"]));
    for (const auto &[side, file, pipeline] :
         {std::tuple("before", model, document["pipeline"]), {"after", out, best["pipeline"]}}) {
      const Figures plain =
          figuresIn(mlirOpt({file, "--pass-pipeline=" + pipeline.toString()}).out);
      QCOMPARE(best[side]["copies"].toInteger(), plain.copies);
      QCOMPARE(best[side]["copiedBytes"].toInteger(), plain.copiedBytes);
      QCOMPARE(best[side]["peakBytes"].toInteger(), plain.peakBytes);
    }
    for (const auto &[figure, cut] : {std::pair("copiedBytes", copiedCut), {"peakBytes", peakCut}})
      QVERIFY(best["after"][figure].toInteger() * 100 <=
              best["before"][figure].toInteger() * (100 - cut));
    qInfo("%s",
          (shown(best["after"]) + shown(best["notes"]) + shown(document["search"])).constData());
  }

  void fixesIreeCases_data() {
    QTest::addColumn<bool>("isExecutable");
    QTest::newRow("caller-argument-cloned") << true;
    QTest::newRow("old-value-read-later") << true;
    QTest::newRow("flow-op-tour") << false;
    QTest::newRow("readonly-binding-as-destination") << false;
    QTest::newRow("tie-shape-reaches-stream") << false;
  }
  void fixesIreeCases() {
    if (findIreeProgram("iree-opt").isEmpty())
      QSKIP("IREE is not installed");
    QFETCH(const bool, isExecutable);
    const QString path = casePath(QString("iree/") + QTest::currentDataTag());
    const QJsonObject document = cli({"fix", path, "--change-contracts", "--json"}).json();
    checkAgainstHeader(readAll(path), document["fixes"][0].toObject());
    QVERIFY(document["fixes"][0]["executed"].toBool() || !isExecutable);
  }

  /// The argument is cloned for two reasons, so neither change gains anything alone.
  void removesTwoCausesOfOneClone() {
    if (findIreeProgram("iree-opt").isEmpty())
      QSKIP("IREE is not installed");
    const QByteArray source = R"(// preset: iree-cpu
!Row = tensor<16xf32>
!All = tensor<64x16xf32>
func.func @f(%m: !Row, %c: !All) -> (!Row, !All) {
  %q = arith.mulf %m, %m : !Row
  %u = tensor.insert_slice %q into %c[3, 0] [1, 16] [1, 1] : !Row into !All
  %old = tensor.extract_slice %c[5, 0] [1, 16] [1, 1] : !All to !Row
  %w = arith.addf %old, %m : !Row
  return %w, %u : !Row, !All
})";
    const QJsonValue best =
        cli({"fix", "-", "--change-contracts", "--json"}, source).json().value("fixes")[0];
    QCOMPARE(best["changes"].toArray().size(), 2);
    QCOMPARE(best["after"]["copies"], 0);
    QCOMPARE(best["executed"], true);
  }

  void everyRewriteOfTheCorpusIsValid() {
    NEEDS_CORPUS();
    int checked = 0;
    for (const CorpusChunk &chunk : corpusChunks("mlir")) {
      Opened opened(chunk.text, withPreset("placement"));
      if (!opened.run().refusal.empty() || opened.run().status == Status::Crashed)
        continue;
      for (const auto &[kind, text] : rewrittenTexts(opened)) {
        QVERIFY2(!normalized(text).isEmpty(), chunk.name.toUtf8() + "\n" + text);
        ++checked;
      }
    }
    qInfo("%d edited sources", checked);
    QVERIFY(checked > 50);
  }

  /// In batches, since Qt Test gives each five minutes.
  void noFixOfAGeneratedProgramChangesAResult_data() {
    QTest::addColumn<unsigned>("first");
    for (unsigned first = 100; first < 300; first += batch)
      QTest::addRow("from seed %u", first) << first;
  }
  void noFixOfAGeneratedProgramChangesAResult() {
    QFETCH(const unsigned, first);
    for (unsigned seed = first; seed < first + batch && !QTest::currentTestFailed(); ++seed)
      checkGeneratedProgram(seed, seen);
  }
  void theGeneratedProgramsNeededEveryRewrite() {
    for (const auto &[id, count] : seen)
      qInfo("%s: %d", id.c_str(), count);
    for (const char *id :
         {"move-read", "slice-loop-argument", "fresh-destination", "own-accumulator",
          "fill-constant", "reuse-input", "move-offset", "unify-offsets"})
      QVERIFY2(seen.contains(id), id);
  }
};

QTEST_GUILESS_MAIN(FixCorpusTest)
#include "FixCorpusTest.moc"
