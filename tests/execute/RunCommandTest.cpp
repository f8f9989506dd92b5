// `bufscope run` on the CPU: inputs, outputs, the trace and the check.
#include "tests/execute/Running.h"

#include "core/execute/Npy.h"

using namespace bufscope;
using namespace bufscope::test;

namespace {

QByteArray doubling(const QByteArray &type, const QByteArray &add) {
  return QByteArray("func.func @f(%a: tensor<?xT>, %s: T) -> (T, tensor<?xT>) {\n"
                    "  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], "
                    "iterator_types = [\"parallel\"]} outs(%a : tensor<?xT>) {\n"
                    "  ^bb0(%x: T):\n"
                    "    %y = ADD %x, %s : T\n"
                    "    linalg.yield %y : T\n"
                    "  } -> tensor<?xT>\n"
                    "  return %s, %r : T, tensor<?xT>\n"
                    "}\n")
      .replace("ADD", add)
      .replace("T", type);
}

/// `body` starts at line 5.
QByteArray withBuffer(const QByteArray &body) {
  return "func.func @f(%i: index, %in: memref<8xf32>) {\n"
         "  %c0 = arith.constant 0 : index\n"
         "  %one = arith.constant 1.0 : f32\n"
         "  %b = memref.alloc() : memref<8xf32>\n" +
         body + "\n  return\n}\n";
}

const char *const forever = "func.func @main() {\n cf.br ^again\n^again:\n cf.br ^again\n}";

} // namespace

class RunCommandTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void passesEveryElementType_data() {
    QTest::addColumn<QString>("type");
    QTest::addColumn<QString>("add");
    QTest::addColumn<QString>("values");
    QTest::addColumn<QString>("scalar");
    QTest::addColumn<QString>("sum");
    auto row = [](const char *type, const char *add, const char *values, const char *scalar,
                  const char *sum) {
      QTest::newRow(type) << type << add << values << scalar << sum;
    };
    row("i1", "arith.xori", "1 0", "1", "[0,1]");
    for (const char *type : {"i8", "i16", "i32", "index"})
      row(type, "arith.addi", "-5 7", "2", "[-3,9]");
    row("i64", "arith.addi", "9007199254740993 0", "2", "[9007199254740995,2]");
    for (const char *type : {"f16", "bf16", "f32", "f64"})
      row(type, "arith.addf", "-1.5 4", "0.25", "[-1.25,4.25]");
    for (const char *type : {"complex<f32>", "complex<f64>"})
      row(type, "complex.add", "(1, 2) (3, 4)", "(10, 20)", "[[11,22],[13,24]]");
  }
  void passesEveryElementType() {
    QFETCH(QString, type);
    QFETCH(QString, add);
    QFETCH(QString, values);
    QFETCH(QString, scalar);
    const QJsonObject ran =
        runJsonOf({"-", "--input", "2x" + type + "=" + values, "--input", scalar},
                  doubling(type.toUtf8(), add.toUtf8()));
    QTEST(QString(valuesOf(ran, 1)), "sum");
    QCOMPARE(shown(ran["outputs"][1]["shape"]), "[2]");
    QCOMPARE(ran["exit"], 0);
  }

  void computesAProductAtEveryKindOfStep_data() {
    QTest::addColumn<QString>("pipeline");
    const QString buffers = "one-shot-bufferize{bufferize-function-boundaries "
                            "function-boundary-type-conversion=identity-layout-map}";
    QTest::newRow("tensors") << "builtin.module()";
    QTest::newRow("tensors at the boundary") << "one-shot-bufferize";
    QTest::newRow("dynamic layouts") << "one-shot-bufferize{bufferize-function-boundaries}";
    QTest::newRow("out-parameter")
        << buffers + ",buffer-results-to-out-params{modify-public-functions}";
    QTest::newRow("affine loops") << buffers + ",convert-linalg-to-affine-loops";
    QTest::newRow("LLVM") << buffers + ",convert-linalg-to-loops,convert-scf-to-cf,convert-to-llvm,"
                                       "reconcile-unrealized-casts";
  }
  void computesAProductAtEveryKindOfStep() {
    QFETCH(QString, pipeline);
    const QJsonObject ran = runJsonOf(
        {"-", "--pipeline", pipeline, "--check", "--input", "2x3xf32=[[1 2 3][4 5 6]]", "--input",
         "3x2xf32=1 2 3 4 5 6"},
        R"(func.func @product(%a: tensor<2x3xf32>, %b: tensor<3x2xf32>) -> tensor<2x2xf32> {
             %zero = arith.constant dense<0.0> : tensor<2x2xf32>
             %c = linalg.matmul ins(%a, %b : tensor<2x3xf32>, tensor<3x2xf32>) outs(%zero : tensor<2x2xf32>) -> tensor<2x2xf32>
             return %c : tensor<2x2xf32>
           })");
    VERIFY_PASSES(ran);
    QCOMPARE(valuesOf(ran), "[22,28,49,64]");
    // With no deallocation, only what is returned is not a leak.
    QCOMPARE(findingOf(ran, "leak").isEmpty(), !pipeline.contains("out-params"));
  }

  /// The reference shares the kernels, so here they are held against MLIR's own loops.
  void kernelsAgreeWithPlainLoops() {
    for (const char *model : {"mlp", "convnet"}) {
      const QString buffers = "one-shot-bufferize{bufferize-function-boundaries}";
      const QByteArray plain = valuesOf(
          runJsonOf({programPath(model), "--pipeline", buffers + ",convert-linalg-to-loops"}));
      QVERIFY(plain.size() > 100);
      QCOMPARE(valuesOf(runJsonOf({programPath(model), "--pipeline", buffers})), plain);
    }
  }

  void lowersWhatMlirCannot() {
    const QJsonObject shares =
        runJsonOf({"-", "--check", "--input", "2x2xf32=1000 1000 -1000 5"}, R"(
      func.func @f(%a: tensor<2x2xf32>) -> tensor<2x2xf32> {
        %e = tensor.empty() : tensor<2x2xf32>
        %s = linalg.softmax dimension(1) ins(%a : tensor<2x2xf32>) outs(%e : tensor<2x2xf32>) -> tensor<2x2xf32>
        return %s : tensor<2x2xf32>
      })");
    VERIFY_PASSES(shares);
    QCOMPARE(valuesOf(shares), "[0.5,0.5,0,1]");
    const QJsonObject packed = runAsIs(R"(
      func.func @f(%a: tensor<2x3xi8>, %pad: i8) -> (tensor<2x2x2xi8>, tensor<2x3xi8>) {
        %e = tensor.empty() : tensor<2x2x2xi8>
        %p = linalg.pack %a padding_value(%pad : i8) outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [2] into %e : tensor<2x3xi8> -> tensor<2x2x2xi8>
        %e2 = tensor.empty() : tensor<2x3xi8>
        %u = linalg.unpack %p outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [2] into %e2 : tensor<2x2x2xi8> -> tensor<2x3xi8>
        return %p, %u : tensor<2x2x2xi8>, tensor<2x3xi8>
      })",
                                       {"--input", "1 2 3 4 5 6", "--input", "9"});
    QCOMPARE(valuesOf(packed, 0), "[1,2,4,5,3,9,6,9]");
    QCOMPARE(valuesOf(packed, 1), "[1,2,3,4,5,6]");
  }

  void randomInputsFollowTheSeed() {
    const QByteArray ir = doubling("f32", "arith.addf");
    const QByteArray first = valuesOf(runJsonOf({"-", "--seed", "1"}, ir), 1);
    QCOMPARE(first.count(','), 3);
    QCOMPARE(valuesOf(runJsonOf({"-", "--seed", "1"}, ir), 1), first);
    QVERIFY(valuesOf(runJsonOf({"-", "--seed", "2"}, ir), 1) != first);
  }

  void readsAndWritesNpy() {
    const QTemporaryDir folder;
    // As numpy.save writes np.asfortranarray([[1, 2, 3], [4, 5, 6]], dtype=np.int8).
    const QByteArray header =
        QByteArray("{'descr': '|i1', 'fortran_order': True, 'shape': (2, 3), }")
            .leftJustified(117) +
        "\n";
    const QString input =
        put(folder, "in.npy", QByteArray("\x93NUMPY\1\0v\0", 10) + header + "\1\4\2\5\3\6");
    const Output ran = cli(
        {"run", "-", "--input", input, "--output", folder.filePath("out.npy"), "--slice", "1,1:"},
        "func.func @same(%a: tensor<?x3xi8>) -> tensor<?x3xi8> { return %a : tensor<?x3xi8> }");
    VERIFY_HAS(ran.out, "[1, :]  5  6\n");
    const QByteArray saved = readAll(folder.filePath("out.npy"));
    QCOMPARE(saved.size(), 128 + 6);
    const Array back = must(fromNpy(saved.toStdString()));
    QCOMPARE(back.type.text(), "2x3xi8");
    QCOMPARE(back.data, "\1\2\3\4\5\6");
    QVERIFY(!fromNpy(saved.chopped(1).toStdString()));
  }

  void refusesBadRequests_data() {
    QTest::addColumn<QStringList>("arguments");
    QTest::addColumn<QString>("message");
    auto row = [](const QStringList &arguments, const char *message) {
      QTest::newRow(message) << arguments << message;
    };
    row({"--input", "2x2xi8=1"}, "input 0 (%a) should be ?xi8, and is 2x2xi8");
    row({"--input", "3xi8=1 2"}, "it has 2 numbers, and 3xi8 takes 1 or 3");
    row({"--input", "3xi8=300"}, "'300' is not a value of type i8");
    row({"--input", "999999999999xi8"}, "the memory limit");
    row({"--input", "none.npy"}, "cannot open none.npy");
    row({"--input", "1", "--input", "1", "--input", "1"}, "@f takes 2 arguments");
    row({"--entry", "g"}, "there is no function @g");
    row({"--device", "tpu"}, "there is no device 'tpu'");
  }
  void refusesBadRequests() {
    QFETCH(QStringList, arguments);
    QFETCH(QString, message);
    const Output ran = cli(QStringList{"run", "-"} + arguments, doubling("i8", "arith.addi"));
    VERIFY_HAS(ran.err, message);
    QCOMPARE(ran.status, 2);
  }

  void reportsMisuseAtItsLine_data() {
    QTest::addColumn<QString>("body");
    QTest::addColumn<QString>("kind");
    QTest::addColumn<int>("line");
    const QString free = "memref.dealloc %b : memref<8xf32>\n";
    QTest::newRow("leak") << "" << "leak" << 4;
    QTest::newRow("double free") << free + free << "double-free" << 6;
    QTest::newRow("freed argument") << "memref.dealloc %in : memref<8xf32>" << "invalid-free" << 5;
    QTest::newRow("use after free")
        << free + "memref.copy %in, %b : memref<8xf32> to memref<8xf32>" << "use-after-free" << 6;
    QTest::newRow("index") << "memref.store %one, %b[%i] : memref<8xf32>" << "out-of-bounds" << 5;
    QTest::newRow("view")
        << "%v = memref.subview %b[%i][4][1] : memref<8xf32> to memref<4xf32, strided<[1], offset: "
           "?>>\n"
           "linalg.fill ins(%one : f32) outs(%v : memref<4xf32, strided<[1], offset: ?>>)"
        << "out-of-bounds" << 6;
    QTest::newRow("shapes")
        << "%d = memref.alloc(%i) : memref<?xf32>\n"
           "linalg.add ins(%d, %d : memref<?xf32>, memref<?xf32>) outs(%b : memref<8xf32>)"
        << "out-of-bounds" << 6;
    QTest::newRow("input") << "%c1 = arith.constant 1 : index\nscf.for %j = %c0 to %c1 step %c1 {\n"
                              "memref.store %one, %in[%j] : memref<8xf32>\n}"
                           << "overwritten-input" << 7;
    QTest::newRow("restrict")
        << "%p = bufferization.to_tensor %in restrict : memref<8xf32> to tensor<8xf32>\n"
           "%q = bufferization.to_tensor %in restrict : memref<8xf32> to tensor<8xf32>"
        << "restrict-overlap" << 6;
    QTest::newRow("recursion")
        << "memref.dealloc %b : memref<8xf32>\n%s = memref.alloca() : memref<999xf32>\n"
           "func.call @f(%i, %in) : (index, memref<8xf32>) -> ()"
        << "stack-overflow" << 6;
    QTest::newRow("too large") << "%h = memref.alloc() : memref<1000000000000xf32>"
                               << "out-of-memory" << 5;
    QTest::newRow("assertion")
        << "%no = arith.cmpi eq, %i, %c0 : index\ncf.assert %no, \"not zero\"" << "crash" << 6;
  }
  void reportsMisuseAtItsLine() {
    QFETCH(QString, body);
    QFETCH(QString, kind);
    QFETCH(int, line);
    const QJsonObject ran = runAsIs(withBuffer(body.toUtf8()), {"--input", "9"});
    QVERIFY2(findingOf(ran, kind)["line"] == line, shown(ran["findings"]));
    QCOMPARE(ran["exit"], kind == "leak" || kind == "overwritten-input" ? 0 : 1);
  }

  void checksLoopsOnRequest() {
    const QByteArray ir = withBuffer(
        "%c1 = arith.constant 1 : index\nscf.for %j = %c0 to %i step %c1 {\n"
        "memref.store %one, %b[%j] : memref<8xf32>\n}\nmemref.dealloc %b : memref<8xf32>");
    QCOMPARE(shown(runAsIs(ir, {"--bounds", "--input", "8"})["findings"]), "[]");
    VERIFY_HAS(
        findingOf(runAsIs(ir, {"--bounds", "--input", "9"}), "out-of-bounds")["text"].toString(),
        "uses index 8 in a dimension of size 8");
  }

  void tracesRealSizesAndCounts() {
    const QJsonObject ran = runAsIs(R"(func.func @f(%n: index, %in: memref<?xf32>) {
        %c1 = arith.constant 1 : index
        scf.for %i = %c1 to %n step %c1 {
          %part = memref.subview %in[0][%i][1] : memref<?xf32> to memref<?xf32, strided<[1]>>
          %b = memref.alloc(%i) {alignment = 128} : memref<?xf32>
          memref.copy %part, %b : memref<?xf32, strided<[1]>> to memref<?xf32>
          memref.dealloc %b : memref<?xf32>
        }
        return
      })",
                                    {"--input", "4"});
    QCOMPARE(shown(ran["trace"]), R"([{"bytes":24,"count":3,"kind":"alloc","line":5,"value":"%b"},)"
                                  R"({"bytes":24,"count":3,"kind":"copy","line":6,"value":"%b"},)"
                                  R"({"bytes":24,"count":3,"kind":"free","line":7,"value":"%b"}])");
    QCOMPARE(ran["peakBytes"], 12);
  }

  void measuresThePredictedPeak_data() {
    QTest::addColumn<QString>("path");
    for (const char *name : {"mlp", "convnet"})
      QTest::newRow(name) << programPath(name);
    for (const char *name :
         {"peak-memory-late-frees", "cse-shared-accumulator", "dealloc-before-bufferize-leak"})
      QTest::newRow(name) << casePath(name);
  }
  void measuresThePredictedPeak() {
    QFETCH(QString, path);
    const QJsonObject ran = runJsonOf({path});
    QVERIFY(ran["peakBytes"].toInteger() > 0);
    QCOMPARE(ran["peakBytes"], predictedPeak(path, ran["entry"].toString()));
  }

  void reportsTheLeakCase() {
    const QJsonObject ran = runJsonOf({casePath("dealloc-before-bufferize-leak")});
    QCOMPARE(findingOf(ran, "leak")["bytes"], 1000);
    QCOMPARE(ran["printed"], "49\n");
  }

  void reportsStackGrowth() {
    const QJsonObject ran = runJsonOf({casePath("loop-alloca-stack-overflow")});
    QCOMPARE(findingOf(ran, "stack-overflow")["line"], 16);
    QCOMPARE(findingOf(ran, "stack-overflow")["bytes"], 800);
    QCOMPARE(runJsonOf({casePath("loop-alloca-stack-overflow"), "--step", "1"})["printed"],
             "50000\n");
  }

  void stopsAtTheTimeLimit() {
    const QJsonObject ran = runAsIs(forever, {"--timeout", "2"});
    QCOMPARE(ran["status"], "timeout");
    QCOMPARE(ran["exit"], 1);
  }

  void namesWhatItCannotRun() {
    const QJsonObject ran = runAsIs("func.func private @nowhere()\nfunc.func @main() {\n call "
                                    "@nowhere() : () -> ()\n return\n}");
    VERIFY_HAS(findingOf(ran, "not-finished")["text"].toString(), "@nowhere has no body");
    QCOMPARE(ran["exit"], 1);
  }

  void blamesThePass_data() {
    QTest::addColumn<QString>("difference");
    QTest::addColumn<QString>("pass");
    QTest::newRow("stale-analysis-after-hoist") << "300 for 102" << "loop-invariant-code-motion";
    QTest::newRow("canonicalize-stale-load") << "1 for 7" << "canonicalize";
  }
  void blamesThePass() {
    const QString path = casePath(QTest::currentDataTag());
    const QJsonObject ran = runJsonOf({path, "--check"});
    const QJsonValue first = ran["check"]["firstDifference"];
    QTEST(first["got"].toString() + " for " + first["expected"].toString(), "difference");
    QTEST(findingOf(ran, "wrong-result")["pass"].toString(), "pass");
    QCOMPARE(ran["exit"], 1);
    const QJsonObject fixed = runJsonOf({path, "--check", "--preset", "placement"});
    VERIFY_PASSES(fixed);
  }

  void findsAWrongValueThatTheOutputHides() {
    // %alias claims to be a buffer of its own, so %clobbered is written over %twice.
    const QJsonObject ran = runJsonOf({"-", "--check", "--input", "4xf32=1"}, R"(
      func.func @f(%a: tensor<4xf32>) -> tensor<4xf32> {
        %zero = arith.constant 0.0 : f32
        %e = tensor.empty() : tensor<4xf32>
        %twice = linalg.add ins(%a, %a : tensor<4xf32>, tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
        %m = bufferization.to_buffer %twice read_only : tensor<4xf32> to memref<4xf32>
        %alias = bufferization.to_tensor %m restrict writable : memref<4xf32> to tensor<4xf32>
        %clobbered = linalg.sub ins(%a, %a : tensor<4xf32>, tensor<4xf32>) outs(%alias : tensor<4xf32>) -> tensor<4xf32>
        %e2 = tensor.empty() : tensor<4xf32>
        %sum = linalg.add ins(%twice, %a : tensor<4xf32>, tensor<4xf32>) outs(%e2 : tensor<4xf32>) -> tensor<4xf32>
        %hidden = linalg.mul ins(%sum, %clobbered : tensor<4xf32>, tensor<4xf32>) outs(%sum : tensor<4xf32>) -> tensor<4xf32>
        return %hidden : tensor<4xf32>
      })");
    QCOMPARE(valuesOf(ran), "[0,0,0,0]");
    const QJsonObject wrong = findingOf(ran, "wrong-result");
    VERIFY_HAS(wrong["text"].toString(), "%sum: it is 1 at [0], and should be 3");
    QCOMPARE(wrong["line"], 10);
    QCOMPARE(wrong["pass"], "one-shot-bufferize");
  }

  void blamesNoPassForAClock() {
    const QByteArray clock = "func.func private @rtclock() -> f64\n"
                             "func.func @f() -> i64 {\n"
                             "  %t = call @rtclock() : () -> f64\n"
                             "  %bits = arith.bitcast %t : f64 to i64\n"
                             "  %one = arith.constant 1 : i64\n"
                             "  vector.print %bits : i64\n"
                             "  return RESULT : i64\n}";
    const QJsonObject printed =
        runJsonOf({"-", "--check"}, QByteArray(clock).replace("RESULT", "%one"));
    VERIFY_PASSES(printed);
    const QJsonObject returned =
        runJsonOf({"-", "--check"}, QByteArray(clock).replace("RESULT", "%bits"));
    VERIFY_HAS(returned["check"]["text"].toString(), "do not agree");
    QVERIFY(returned["check"]["culprit"].isNull());
  }

  void theReferenceSurvivesCalls() {
    const QJsonObject ran = runJsonOf(
        {casePath("copy-before-write-call"), "--preset", "placement", "--check", "--input", "5"});
    VERIFY_PASSES(ran);
    QCOMPARE(valuesOf(ran), "[5]");
  }

  void saysWhenOutputsProveLittle() {
    for (const auto &[input, note] : {std::pair("1", "is 1 everywhere"), {"nan", "17 NaN"}})
      VERIFY_HAS(
          findingOf(runJsonOf({casePath("argument-overwritten"), "--check", "--input", input}),
                    "weak-check")["text"]
              .toString(),
          note);
  }

  void aParallelLoopOnAllCoresIsTracedAndRight() {
    const QByteArray tiled = R"(
func.func @f(%in: memref<1026x512xf32>, %rows: index) -> memref<1026x512xf32> {
  %out = memref.alloc() : memref<1026x512xf32>
  scf.forall (%i) = (0) to (1026) step (2) {
    %from = memref.subview %in[%i, 0] [%rows, 512] [1, 1] : memref<1026x512xf32> to memref<?x512xf32, strided<[512, 1], offset: ?>>
    %to = memref.subview %out[%i, 0] [%rows, 512] [1, 1] : memref<1026x512xf32> to memref<?x512xf32, strided<[512, 1], offset: ?>>
    memref.copy %from, %to : memref<?x512xf32, strided<[512, 1], offset: ?>> to memref<?x512xf32, strided<[512, 1], offset: ?>>
    linalg.add ins(%from, %to : memref<?x512xf32, strided<[512, 1], offset: ?>>, memref<?x512xf32, strided<[512, 1], offset: ?>>) outs(%to : memref<?x512xf32, strided<[512, 1], offset: ?>>)
  }
  return %out : memref<1026x512xf32>
})";
    const QJsonObject run = runAsIs(tiled, {"--input", "3", "--input", "2", "--lowering"});
    VERIFY_HAS(shown(run["lowering"]), "bufscope_kernel_shared_parallel");
    QCOMPARE(run["outputs"][0]["min"], 6);
    QCOMPARE(run["outputs"][0]["max"], 6);
    QCOMPARE(run["trace"][1]["count"], 513);
    QVERIFY(
        !findingOf(runAsIs(tiled, {"--input", "3", "--input", "3"}), "out-of-bounds").isEmpty());
  }

  void theCheckAllowsWhatTensorSemanticsLeaveOpen() {
    const QJsonObject dropped = runJsonOf({"-", "--check"}, R"(
func.func private @same(%t: tensor<4xf32>) -> tensor<4xf32> { return %t : tensor<4xf32> }
func.func private @user(%t: tensor<4xf32>) -> tensor<4xf32> {
  %r = call @same(%t) : (tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
})");
    VERIFY_PASSES(dropped);
    const QJsonObject lent = runJsonOf({"-", "--check", "--preset", "bufferize"}, R"(
func.func @f(%m: memref<4xf32>, %i: index, %v: f32) -> f32 {
  %t = bufferization.to_tensor %m restrict writable : memref<4xf32> to tensor<4xf32>
  %u = tensor.insert %v into %t[%i] : tensor<4xf32>
  %w = vector.transfer_read %u[%i], %v : tensor<4xf32>, vector<2xf32>
  %s = vector.reduction <add>, %w : vector<2xf32> into f32
  return %s : f32
})");
    VERIFY_PASSES(lent);
  }
};

QTEST_GUILESS_MAIN(RunCommandTest)
#include "RunCommandTest.moc"
