// The GPU path as far as it goes without a GPU, and IREE's devices where they are present.
#include "tests/execute/Running.h"

#include "core/execute/Devices.h"

#include <QStandardPaths>

using namespace bufscope;
using namespace bufscope::test;

namespace {

Result<std::string> find(const QString &device) {
  return probe(*must(deviceNamed(device.toStdString())), {});
}

Output runner(const QStringList &arguments) {
  return runProgram(helperPath("bufscope-gpu-runner"), arguments);
}

} // namespace

class DevicesTest : public QObject {
  Q_OBJECT

  QTemporaryDir folder;
  QJsonObject compiled;

private Q_SLOTS:
  void initTestCase() {
    compiled =
        runJsonOf({programPath("mlp"), "--device", "cuda", "--emit", folder.filePath("mlp")});
    QVERIFY2(compiled["exit"] == 0, shown(compiled["findings"]));
  }

  void plansAThreadForEachOutputElement() {
    QStringList plan;
    for (const auto &entry : compiled["launches"].toArray()) {
      const QJsonObject launch = entry.toObject();
      plan << QString("%1 %2x%3")
                  .arg(launch["value"].toString())
                  .arg(launch["blocks"].toInt())
                  .arg(launch["threads"].toInt());
    }
    // 8 x 384 elements make 12 blocks.
    QCOMPARE(plan.join(", "),
             "%cleared 12x256, %product 12x256, %hidden 12x256, %blank 1x256, %logits 1x256, "
             "%powers 1x256, %zeros 1x256, %sums 1x256, %shares 1x256");
    QCOMPARE(shown(compiled["outputs"]), "[]");
  }

  void keepsTheAllocsAndCopies() {
    const QJsonObject planned = runJsonOf(
        {programPath("convnet"), "--device", "cuda", "--emit", folder.filePath("convnet")});
    const QJsonObject onHost = runJsonOf({programPath("convnet")});
    VERIFY_HAS(shown(onHost["trace"]), "copy");
    QCOMPARE(planned["trace"], onHost["trace"]);
    QCOMPARE(planned["peakBytes"], onHost["peakBytes"]);
  }

  void kernelsNeedNoToolkit() {
    QCOMPARE(compiled["kernels"].toArray().size(), 9);
    for (const auto &kernel : compiled["kernels"].toArray()) {
      const QString ptx = kernel.toObject()["ptx"].toString();
      VERIFY_HAS(ptx, ".visible .entry " + kernel.toObject()["name"].toString());
      QVERIFY(!ptx.contains("__nv_") && !ptx.contains(".extern"));
    }
  }

  void ptxasAcceptsTheKernels() {
    const QString ptxas = QStandardPaths::findExecutable("ptxas");
    if (ptxas.isEmpty())
      QSKIP("ptxas is not installed");
    for (const auto &kernel : compiled["kernels"].toArray()) {
      const QString path = put(folder, "kernel.ptx", kernel.toObject()["ptx"].toString().toUtf8());
      const Output assembled =
          runProgram(ptxas, {"-arch=sm_80", path, "-o", folder.filePath("cubin")});
      QVERIFY2(assembled.status == 0, assembled.err);
    }
  }

  void thePlanEndsWhereItDependsOnData() {
    const Output ran = cli({"run", programPath("halving"), "--device", "cuda", "--emit",
                            folder.filePath("halving"), "--input", "9xf32=40", "--input", "1"});
    VERIFY_HAS(ran.out, "The plan ends where");
    QCOMPARE(ran.status, 0);
  }

  void theRunnerStandsAlone() {
    const QByteArray libraries = runProgram("ldd", {helperPath("bufscope-gpu-runner")}).out;
    VERIFY_HAS(libraries, "libc.so");
    for (const char *library : {"MLIR", "LLVM", "Qt", "cuda"})
      QVERIFY2(!libraries.contains(library), library);
    VERIFY_HAS(runner({"--plan", folder.filePath("mlp")}).out, "9 launches");
    const Output cut = runner({put(folder, "cut", readAll(folder.filePath("mlp")).chopped(9))});
    VERIFY_HAS(cut.err, "is not a whole program");
    QCOMPARE(cut.status, 2);
  }

  void aMissingDeviceSaysWhatToInstall() {
    const Output listed = cli({"run", "--list-devices"});
    for (const DeviceKind &kind : deviceKinds())
      VERIFY_HAS(listed.out, std::string(kind.id));
    if (find("hip"))
      QSKIP("this machine has a HIP device");
    const Output ran = cli({"run", programPath("mlp"), "--device", "hip"});
    VERIFY_HAS(ran.err, "install");
    QCOMPARE(ran.status, 2);
  }

  void devicesAgree_data() {
    QTest::addColumn<QString>("model");
    QTest::addColumn<QString>("device");
    for (const char *model : {"mlp", "convnet"})
      for (const char *device : {"iree-cpu", "vulkan", "cuda", "iree-cuda"})
        QTest::addRow("%s on %s", model, device) << model << device;
  }
  void devicesAgree() {
    QFETCH(QString, model);
    QFETCH(QString, device);
    if (const Result<std::string> found = find(device); !found)
      QSKIP(found.error().message.c_str());
    const QJsonObject ran = runJsonOf({programPath(model), "--device", device, "--check"});
    VERIFY_PASSES(ran);
    const QJsonArray got = ran["outputs"][0]["values"].toArray();
    const QJsonArray onHost =
        runJsonOf({programPath(model)}).value("outputs")[0]["values"].toArray();
    QCOMPARE(got.size(), onHost.size());
    QVERIFY(onHost.first() != onHost.last());
    for (qsizetype i = 0; i < got.size(); ++i)
      QVERIFY(std::abs(got[i].toDouble() - onHost[i].toDouble()) < 1e-5);
    QVERIFY(ran["peakBytes"].toInteger() > 0);
    if (device != "cuda")
      QCOMPARE(ran["plannedBytes"], ran["peakBytes"]);
  }

  void ireeTakesScalarsAndDynamicShapes() {
    if (const Result<std::string> found = find("iree-cpu"); !found)
      QSKIP(found.error().message.c_str());
    const QJsonObject ran = runJsonOf({programPath("halving"), "--device", "iree-cpu", "--input",
                                       "3xf32=8 16 4", "--input", "1"});
    QCOMPARE(valuesOf(ran, 0), "[1,2,0.5]");
    QCOMPARE(valuesOf(ran, 1), "[3]");
    QVERIFY(ran["plannedBytes"].isNull());
  }

  void inputThatOnlyIreeReadsRunsThere() {
    const QByteArray input = R"(
func.func @f(%x: tensor<?xf32> {my.note = {a = 1}}, %y: tensor<?xf32>) -> tensor<?xf32> {
  %sum = stablehlo.add %x, %y : tensor<?xf32>
  return %sum : tensor<?xf32>
})";
    const QJsonObject run =
        runJsonOf({"-", "--input", "3xf32=1 2 3", "--input", "3xf32=10"}, input);
    QCOMPARE(valuesOf(run), "[11,12,13]");
    QCOMPARE(run["device"], "iree-cpu");
    VERIFY_HAS(cli({"run", "-", "--check"}, input).err, "has no reference");
  }
};

QTEST_GUILESS_MAIN(DevicesTest)
#include "DevicesTest.moc"
