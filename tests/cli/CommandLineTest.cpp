// The command-line contract: documents, exit statuses, and what bad input is told.
#include "tests/support/Programs.h"
#include "tests/support/Support.h"

#include <QImage>
#include <QProcess>

using namespace bufscope;
using namespace bufscope::test;

class CommandLineTest : public QObject {
  Q_OBJECT

  const QString sample = casePath("cse-shared-accumulator");
  QTemporaryDir folder;

private Q_SLOTS:
  void stepsHasItsFields() {
    const Output output = cli({"steps", sample, "--json"});
    QCOMPARE(output.status, 0);
    QCOMPARE(output.json()["formatVersion"], 1);
    QCOMPARE(output.json()["status"], "ok");
    const QJsonObject step = output.json()["steps"].toArray()[2].toObject();
    QCOMPARE(step["index"], 2);
    QCOMPARE(step["pass"], "one-shot-bufferize");
    QCOMPARE(step["changed"], true);
    QCOMPARE(step["change"]["copiedBytes"], 336);
    VERIFY_HAS(cli({"steps", sample}).out, "Pipeline: the file's '// pipeline:' line");
  }

  void decisionsHasItsFields() {
    QJsonObject found;
    for (const auto decision : cli({"decisions", sample, "--json"}).json()["decisions"].toArray())
      if (!decision.toObject()["inPlace"].toBool())
        found = decision.toObject();
    QCOMPARE(found["function"], "two_heads");
    QCOMPARE(found["op"], "linalg.matmul");
    QCOMPARE(found["operand"], 2);
    QCOMPARE(found["line"], 13);
    QCOMPARE(found.value("conflict")["read"]["line"], 16);
    VERIFY_HAS(cli({"decisions", sample, "--at", "4"}).out, "{%accq = %k}");
  }

  void explainHasItsFields() {
    const QJsonObject document = cli({"explain", sample, "--json"}).json();
    QCOMPARE((QList{document["allocs"], document["copies"], document["copiedBytes"]}),
             (QList<QJsonValue>{2, 1, 336}));
    const QJsonValue finding = document["findings"][0];
    QCOMPARE((QList{finding["kind"], finding["cause"], finding["pass"], finding["line"],
                    finding["bytes"]}),
             (QList<QJsonValue>{"copy", "read-after-write", "cse", 13, 336}));
    QVERIFY(finding["values"].toArray().contains("%acck"));
    VERIFY_HAS(cli({"explain", sample}).out, ":13:8: copy of 336 B, with its own buffer "
                                             "[read-after-write]\n   13 |   %q = linalg.matmul");
    VERIFY_HAS(cli({"history", sample, "--value", "%ek"}).out, "%ek is merged into %eq");
  }

  void memoryHasItsFieldsAndExports() {
    const QString file = casePath("peak-memory-late-frees");
    const QJsonValue function = cli({"memory", file, "--json"}).json().value("functions")[0];
    QCOMPARE((QList{function["name"], function["peakBytes"], function["stackBytes"],
                    function["packedBytes"]}),
             (QList<QJsonValue>{"stages", 4 << 20, 0, 2 << 20}));
    QCOMPARE(function["buffers"].toArray().size(), 6);
    VERIFY_HAS(cli({"memory", file}).out, "late free of 1 MiB [freed-late]");
    VERIFY_HAS(cli({"memory", file, "--share", "%s1,%s3"}).out, "%e1 and %e3 can share");
    VERIFY_HAS(cli({"memory", file, "--placement", "--preset", "placement"}).out,
               "peak 4 MiB before, 2 MiB after");
    VERIFY_HAS(cli({"memory", file, "--bind", "%n=1"}).err, "no size depends on %n");
    const QList<QByteArray> csv = cli({"export", file, "--format", "csv"}).out.split('\n');
    QCOMPARE(csv[0], "id,lower,upper,size");
    QVERIFY(csv[1].startsWith("%e1,") && csv[1].endsWith(",1048576"));
    for (const char *picture : {"reuse", "liveness", "timeline", "arena", "steps"})
      VERIFY_HAS(cli({"export", file, "--format", "svg", "--picture", picture}).out, "</text>");
    VERIFY_HAS(normalized(cli({"export", file, "--step", "last", "--attributes"}).out),
               "reuse_input_candidates = [0 : i32], reuse_output = -1 : i32");
  }

  void anUnknownSizeIsNullAndNotZero() {
    const QByteArray input = "func.func @f(%n: index) -> tensor<?xf32> { %e = tensor.empty(%n) : "
                             "tensor<?xf32>\nreturn %e : tensor<?xf32> }";
    QVERIFY(cli({"explain", "-", "--json"}, input).json().value("findings")[0]["bytes"].isNull());
    VERIFY_HAS(cli({"explain", "-"}, input).out, "1 alloc (unknown size)");
  }

  void aFailedPipelineStillReports() {
    for (const auto &[name, status] : {std::pair("elementwise-not-bufferized", "failed"),
                                       {"out-params-duplicate-crash", "crashed"}})
      for (const char *command : {"steps", "decisions", "explain", "ir"}) {
        const Output output = cli({command, casePath(name), "--json"});
        QCOMPARE(output.status, 1);
        QCOMPARE(output.json()["status"], status);
      }
    const Output slow = cli({"steps", "-", "--timeout", "3", "--json"}, insertChain(400));
    QCOMPARE(slow.status, 1);
    QCOMPARE(slow.json()["status"], "timeout");
    VERIFY_HAS(slow.err, "is slow. %s0 to %s400 in @chain");
  }

  void refuses_data() {
    QTest::addColumn<QByteArray>("input");
    QTest::addColumn<QStringList>("options");
    QTest::addColumn<QString>("message");
    const QByteArray good = "func.func @f() { return }";
    auto row = [](const char *name, const QByteArray &input, const char *message,
                  const QStringList &options = {}) {
      QTest::newRow(name) << input << options << message;
    };
    row("parse error", "func.func @f() {\n  return %x : i32\n}",
        "in put.mlir:2:10: error: use of undeclared SSA value");
    row("in a chunk", good + "\n// -----\n\nbad", "in put.mlir:4:1: error", {"--chunk", "1"});
    row("truncated", "func.func @f() {\n", "in put.mlir:1:17: error");
    row("empty", "", "is empty");
    row("binary",
        QByteArray("\x7f"
                   "ELF\0\0",
                   6),
        "neither MLIR text nor MLIR bytecode");
    row("UTF-16",
        QByteArray("\xff\xfe"
                   "f\0",
                   4),
        "UTF-16");
    row("cut bytecode", mlirOpt({"--emit-bytecode"}, good).out.left(30),
        "bytecode that is damaged");
    row("unknown dialect", "%x = mine.op : i32", "the dialect 'mine' is not part of MLIR 22");
    row("known tool", "%x = tt.splat : i32", "choose its compiler with --tool triton-opt");
    row("cut in an op", "func.func @f(%a: tensor<4x", "may have been cut short");
    row("bare CR", "// note\rfunc.func @f() {\rreturn\r}\r", "bare CR line ends");
    row("non-ASCII name", "%größe = arith.constant 1 : i32", "only ASCII in names");
    row("newer bytecode", mlirOpt({"--emit-bytecode"}, good).out.replace(4, 1, QByteArray(1, 41)),
        "version 20 is newer");
    row("expand_shape",
        "func.func @f(%a: tensor<4xf32>) {\n%x = tensor.expand_shape %a [[0, 1]] : tensor<4xf32> "
        "into tensor<2x2xf32>\nreturn }",
        "now needs 'output_shape [...]'");
    row("missing tool", good, "there is no program 'no-such-opt'", {"--tool", "no-such-opt"});
    row("silent tool", good, "wrote no IR", {"--tool", "true"});
    row("failing tool", good, "false failed, and gave no reason", {"--tool", "false"});
    row("missing plugin", good, "cannot load the pass plugin", {"--load-pass-plugin", "none.so"});
    row("bare func", "func @f() { return }", "'func' is now 'func.func'");
    row("init_tensor", "func.func @f() {\n%x = linalg.init_tensor [2] : tensor<2xf32>\nreturn }",
        "tensor.empty()");
    row("nesting", QByteArray("module {").repeated(100'000), "nest more than 500 deep");
    row("no chunk", good, "there is no chunk 3", {"--chunk", "3"});
    row("no step", good, "there is no step 99", {"--step", "99"});
    row("no function", good, "there is no function @g", {"--function", "g"});
    row("bad option", good, "Unknown option 'fast'", {"--fast"});
    row("bad time limit", good, "--timeout takes a number", {"--timeout", "soon"});
  }

  void refuses() {
    QFETCH(QByteArray, input);
    QFETCH(QStringList, options);
    QFETCH(QString, message);
    const QString path = put(folder, "in put.mlir", input);
    const Output output = cli(QStringList{"explain", path, "--json"} + options);
    QCOMPARE(output.status, 2);
    VERIFY_HAS(output.err, message);
    QCOMPARE(output.json()["status"], "failed");
    QCOMPARE(readAll(path), input);
  }

  void readsFilesAsPeopleSaveThem() {
    const QByteArray clean = readAll(sample);
    const QJsonValue expected = cli({"explain", sample, "--json"}).json()["findings"];
    for (const QByteArray &saved :
         {QByteArray(clean).replace("\n", "\r\n"), "\xEF\xBB\xBF" + clean, clean.trimmed()}) {
      QCOMPARE(cli({"explain", put(folder, "größe 测试.mlir", saved), "--json"}).json()["findings"],
               expected);
      QCOMPARE(cli({"explain", "-", "--json"}, saved).json()["findings"], expected);
    }
  }

  void findsTheChunkOfAFunction() {
    const QByteArray input = "// RUN: mlir-opt -cse\n// -----\nfunc.func @f() { return }\r\n// "
                             "-----\r\nfunc.func @g() { return }\n";
    QCOMPARE(cli({"steps", "-", "--json"}, input).json()["chunk"], 1);
    VERIFY_HAS(cli({"ir", "-", "--function", "g"}, input).out, "@g");
  }

  void exportsCommentsOrAttributes() {
    const QString path = folder.filePath("out.mlir");
    QCOMPARE(cli({"export", sample, "-o", path}).status, 0);
    for (const char *part :
         {"// conflict 0: definition %accq\n", "// conflict 0: later read of #2 %accq",
          "// alias set 0: %eq %accq %k", "// out of place: #2 %accq", "cse is to blame"})
      VERIFY_HAS(readAll(path), part);
    QCOMPARE(cli({"explain", path, "--json"}).json()["copies"], 1);
    VERIFY_HAS(normalized(cli({"export", sample, "--attributes"}).out), "bufscope.conflicts = [");
  }

  void exportsKeepTheInputsOwnLocations() {
    const QByteArray exported =
        cli({"export", "-"}, "func.func @f() { return loc(\"model.py\":7:1) }").out;
    VERIFY_HAS(mlirOpt({"--mlir-print-debuginfo", "--mlir-print-local-scope"}, exported).out,
               "return loc(\"model.py\":7:1)");
  }

  void exportsGraphs() {
    for (const char *name : {"g.dot", "g.svg", "g.png"})
      QCOMPARE(cli({"export", sample, "-o", folder.filePath(name)}).status, 0);
    QCOMPARE(runProgram("dot", {"-Tplain", folder.filePath("g.dot")}).status, 0);
    VERIFY_HAS(readAll(folder.filePath("g.svg")), "2 conflicting write");
    QVERIFY(QImage(folder.filePath("g.png")).width() > 300);
  }

  void neverOverwritesTheInputAndTellsOfAFullDisk() {
    const QString path = put(folder, "own.mlir", readAll(sample));
    QVERIFY(QFile::link(path, folder.filePath("link.mlir")));
    for (const QString &target : {path, folder.filePath("link.mlir")}) {
      VERIFY_HAS(cli({"export", path, "-o", target}).err, "is the input itself");
      QCOMPARE(readAll(path), readAll(sample));
    }
    const Output full = cli({"export", path, "-o", "/dev/full"});
    QCOMPARE(full.status, 2);
    VERIFY_HAS(full.err, "No space left");
  }

  void theWorkerDiesWithItsParent() {
    QProcess parent;
    parent.start(bufscopePath(), {"steps", put(folder, "slow.mlir", insertChain(400))});
    QVERIFY(parent.waitForStarted());
    const QString children = QString("/proc/%1/task/%1/children").arg(parent.processId());
    QTRY_VERIFY(!readAll(children).isEmpty());
    const QString worker = "/proc/" + readAll(children).trimmed() + "/exe";
    parent.kill();
    parent.waitForFinished();
    QTRY_VERIFY(!QFileInfo::exists(worker));
  }

  void aHangingToolIsNamedAndLeavesNoProcess() {
    const QString pidFile = folder.filePath("sleeper");
    const QString tool = put(
        folder, "hang-opt", "#!/bin/sh\nsleep 600 &\necho $! > '" + pidFile.toUtf8() + "'\nwait\n");
    QVERIFY(QFile::setPermissions(tool, QFile::ReadOwner | QFile::ExeOwner));
    const Output output = cli({"steps", sample, "--tool", tool, "--timeout", "2"});
    QCOMPARE(output.status, 1);
    VERIFY_HAS(output.err, "hang-opt did not finish within the time limit");
    QTRY_VERIFY(!QFileInfo::exists("/proc/" + readAll(pidFile).trimmed() + "/exe"));
  }

  void aToolWithNoRoomForItsFilesSaysSo() {
    const Output output = runProgram("env", {"TMPDIR=" + folder.filePath("gone"), bufscopePath(),
                                             "steps", sample, "--tool", mlirOptPath()});
    QCOMPARE(output.status, 2);
    VERIFY_HAS(output.err, "input.mlir: No such file or directory");
  }

  void refusesAnOutputThatCannotBeWrittenBeforeTheWork() {
    const QTemporaryDir place;
    const QString input = casePath("cse-shared-accumulator");
    for (const char *command : {"reduce", "fix", "export"}) {
      const Output refused = cli({command, input, "-o", place.filePath("none/x.mlir")});
      QCOMPARE(refused.err, "bufscope: error: cannot write " +
                                place.filePath("none/x.mlir").toUtf8() +
                                ": there is no such folder\n");
    }
    VERIFY_HAS(cli({"export", input, "-o", place.filePath("x.pdf")}).err, "no format ends in .pdf");
    QCOMPARE(cli({"export", input, "-o", place.filePath("x.SVG")}).status, 0);
    VERIFY_HAS(readAll(place.filePath("x.SVG")), "<svg");
    QVERIFY(!normalized(cli({"fix", input, "--no-execute", "-o", "-"}).out).isEmpty());
    const QString log = put(place, "log", "earlier\n");
    runProgram("sh",
               {"-c", R"("$0" export "$1" -o /dev/stdout >> "$2")", bufscopePath(), input, log});
    QVERIFY(readAll(log).startsWith("earlier\n") && readAll(log).contains("func.func"));
  }

  void historyAsksWhichOfTwoValuesIsMeant() {
    const QByteArray text = R"(
func.func @f(%a: tensor<8xf32>, %b: tensor<8xf32> {bufferization.writable = false}, %c: i1, %i: index, %v: f32) -> tensor<8xf32> {
  %x = scf.if %c -> tensor<8xf32> {
    %r = tensor.insert %v into %a[%i] : tensor<8xf32>
    scf.yield %r : tensor<8xf32>
  } else {
    %r = tensor.insert %v into %b[%i] : tensor<8xf32>
    scf.yield %r : tensor<8xf32>
  }
  return %x : tensor<8xf32>
})";
    VERIFY_HAS(cli({"history", "-", "--value=r"}, text).err, "on line 4, and another on line 7");
    VERIFY_HAS(cli({"history", "-", "--value=r", "--line=4"}, text).out, "buffer %a");
    VERIFY_HAS(cli({"history", "-", "--value=r", "--line=7"}, text).out, "(memref.alloc)");
  }

  void readsARunLineAsAShellWould_data() {
    QTest::addColumn<QByteArray>("command");
    QTest::addColumn<QString>("passes");
    QTest::newRow("version") << QByteArray("mlir-opt-22 %s --cse") << "cse";
    QTest::newRow("two runs") << QByteArray("mlir-opt %s --cse -o %t && mlir-opt --sccp %s")
                              << "cse";
    QTest::newRow("by a file") << QByteArray("mlir-opt %s --cse -o %t && mlir-opt %t --sccp")
                               << "cse,sccp";
    QTest::newRow("no space") << QByteArray("mlir-opt %s --cse| FileCheck %s --check-prefix=A")
                              << "cse";
  }
  void readsARunLineAsAShellWould() {
    QFETCH(QByteArray, command);
    QFETCH(QString, passes);
    QCOMPARE(cli({"steps", "-", "--json"}, "// RUN: " + command + "\nmodule {}").json()["pipeline"],
             "builtin.module(" + passes + ")");
  }
};

QTEST_GUILESS_MAIN(CommandLineTest)
#include "CommandLineTest.moc"
