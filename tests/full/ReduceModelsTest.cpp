// Reducing and comparing real models.
#include "tests/compare/Editing.h"

using namespace bufscope;
using namespace bufscope::test;

class ReduceModelsTest : public QObject {
  Q_OBJECT

  const QString deepSeek = corpusPath("models/buddy-mlir/subgraph0_decode_linalg.mlir");

private Q_SLOTS:
  void eachKindOfCopyInDeepSeekReducesToUnder20Ops() {
    NEEDS_CORPUS();
    for (const char *cause : {"ownership-clone", "not-writable", "insert-slice"}) {
      const QJsonValue reduced =
          cli({"reduce", deepSeek, "--cause", cause, "--json"}).json()["reduced"];
      const QByteArray text = reduced["text"].toString().toUtf8();
      const Output counted = mlirOpt({"--mlir-print-op-generic"}, text);
      QCOMPARE(QString(counted.out).count(QRegularExpression(R"("\w+\.\w+"\()")),
               reduced["ops"].toInt());
      QVERIFY2(reduced["ops"].toInt(20) < 20, text);
      VERIFY_HAS(mlirOpt({"--pass-pipeline=" + reduced["pipeline"].toString()}, text).out,
                 "memref.copy");
      VERIFY_HAS(cli({"explain", "-"}, text).out, cause);
    }
  }

  void oneEditInDeepSeekIsOneChange() {
    NEEDS_CORPUS();
    // One matmul in the middle gets an accumulator of its own, and all later numbers shift.
    QByteArray text = readAll(deepSeek);
    const qsizetype use = text.indexOf("outs(%cst_5 ", text.size() / 2);
    const qsizetype line = text.lastIndexOf('\n', use) + 1;
    text.replace(use, 11, "outs(%fresh");
    text.insert(line, "%fresh = tensor.empty() : tensor<1x8960xf32>\n");
    const Output output = cli({"diff", deepSeek, "-", "--json"}, normalized(text));
    const QString number = QString::number(text.left(line).count('\n') + 1);
    QCOMPARE(fieldsOf(listOf(output, "went"), {"kind", "line"}),
             "copy " + number + ", alloc " + number);
    QCOMPARE(fieldsOf(listOf(output, "appeared"), {"kind", "cause"}), "alloc empty-tensor");
    QCOMPARE(listOf(output, "changed").size(), 0);
  }
};

QTEST_GUILESS_MAIN(ReduceModelsTest)
#include "ReduceModelsTest.moc"
