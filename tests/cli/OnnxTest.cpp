// ONNX models open through IREE's importer.
#include "core/session/Programs.h"
#include "tests/support/Support.h"

using namespace bufscope;
using namespace bufscope::test;

class OnnxTest : public QObject {
  Q_OBJECT

  QTemporaryDir folder;

private Q_SLOTS:
  void anOldModelOpensAndRuns() {
    const QString path = folder.filePath("kleines modell ü.onnx");
    const QString python =
        "PYTHONPATH=" + environmentFor(findIreeProgram("iree-import-onnx")).value("PYTHONPATH");
    QCOMPARE(runProgram("env", {python, "python3", "-c", R"(import onnx, onnx.parser, sys
onnx.save(onnx.parser.parse_model('<ir_version: 6, opset_import: ["": 11]> twice (float[4] x) => (float[1,4] y) { s = Add(x, x) y = Unsqueeze<axes=[0]>(s) }'), sys.argv[1]))",
                                path})
                 .status,
             0);
    const QJsonObject report = cli({"explain", path, "--json"}).json();
    QCOMPARE(report["status"], "ok");
    QCOMPARE(report["allocs"], 1);
    const QJsonObject run = cli({"run", path, "--input", "1 2 3 4", "--json"}).json();
    QCOMPARE(run["outputs"][0]["values"], QJsonValue(QJsonArray{2, 4, 6, 8}));
  }

  void aBrokenModelNamesTheImporter() {
    const Output output = cli({"steps", put(folder, "broken.onnx", "no protobuf")});
    QCOMPARE(output.status, 2);
    VERIFY_HAS(output.err, "iree-import-onnx cannot import");
  }
};

QTEST_GUILESS_MAIN(OnnxTest)
#include "OnnxTest.moc"
