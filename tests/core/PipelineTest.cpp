// Pipeline text, presets, completion, and the choice of a pipeline for a file.
#include "core/explain/Completion.h"
#include "core/session/Presets.h"
#include "tests/support/Support.h"

#include <random>

using namespace bufscope;
using namespace bufscope::test;

class PipelineTest : public QObject {
  Q_OBJECT

  const QByteArray function =
      "func.func @f(%x: tensor<4xf32>) -> tensor<4xf32> { return %x : tensor<4xf32> }\n";

private Q_SLOTS:
  void flattensNestingAndKeepsOptions() {
    const Pipeline pipeline = must(Pipeline::parse(
        " builtin.module( cse, func.func(a{x={1,2} y=(}, b), gpu.module(gpu.func(c)) )"));
    QCOMPARE(pipeline.stages.size(), 4U);
    QCOMPARE(pipeline.stages[1].options, "x={1,2} y=(");
    QCOMPARE(pipeline.stages[3].text(), "gpu.module(gpu.func(c))");
    QCOMPARE(pipeline.text(),
             "builtin.module(cse,func.func(a{x={1,2} y=(},b),gpu.module(gpu.func(c)))");
  }

  void keepsAnInnerModule() {
    QCOMPARE(must(Pipeline::parse("builtin.module(builtin.module(cse))")).stages[0].text(),
             "builtin.module(cse)");
    QCOMPARE(must(Pipeline::parse("func.func(cse)")).text(), "builtin.module(func.func(cse))");
  }

  void namesThePlaceOfASyntaxError() {
    VERIFY_HAS(Pipeline::parse("cse,a{x").error().message, "character 6: this '{' is never closed");
    VERIFY_HAS(Pipeline::parse("func.func(cse").error().message, "'func.func(' is never closed");
    VERIFY_HAS(Pipeline::parse("cse)").error().message, "closes nothing");
    VERIFY_HAS(Pipeline::parse("cse canonicalize").error().message, "expected ','");
  }

  void anyPipelineSurvivesPrintingAndParsing() {
    std::mt19937 random(1);
    const std::vector<std::vector<std::string>> anchors = {
        {}, {"func.func"}, {"builtin.module"}, {"builtin.module", "func.func"}};
    for (int round = 0; round < 500; ++round) {
      Pipeline pipeline;
      for (auto count = random() % 6; count > 0; --count)
        pipeline.stages.push_back({anchors[random() % anchors.size()], "p" + std::to_string(count),
                                   random() % 2 ? "" : "a=1,2 b={c}"});
      QVERIFY2(must(Pipeline::parse(pipeline.text())) == pipeline, pipeline.text().c_str());
    }
  }

  void choosesThePipelineAndSaysWhy_data() {
    QTest::addColumn<QByteArray>("header");
    QTest::addColumn<QString>("pipeline");
    QTest::addColumn<QString>("reason");
    QTest::newRow("header wins") << QByteArray("// RUN: mlir-opt -canonicalize\n// pipeline: cse\n")
                                 << "builtin.module(cse)" << "'// pipeline:'";
    QTest::newRow("preset") << QByteArray("// preset: out-params\n") << "modify-public-functions"
                            << "'// preset:'";
    QTest::newRow("continued and piped")
        << QByteArray("// RUN: mlir-opt %s -cse \\\r\n// RUN:  "
                      "-one-shot-bufferize=\"allow-unknown-ops\" -o %t |\\\n"
                      "// RUN: my-opt --buffer-hoisting -split-input-file | FileCheck %s -v\n// "
                      "RUN: mlir-opt -inline\n")
        << "builtin.module(cse,one-shot-bufferize{allow-unknown-ops},func.func(buffer-hoisting))"
        << "RUN line";
    QTest::newRow("defined") << QByteArray("// DEFINE: %{go} = mlir-opt %s \\\n// DEFINE: -p "
                                           "'builtin.module(cse)'\n// RUN: rm %t && %{go}\n")
                             << "builtin.module(cse)" << "RUN line";
    QTest::newRow("unknown pass") << QByteArray("// RUN: mlir-opt -cse -test-nothing\n")
                                  << "optimize-allocation-liveness" << "'test-nothing'";
    QTest::newRow("plugin") << QByteArray("// RUN: mlir-opt --load-pass-plugin=x.so -cse\n")
                            << "optimize-allocation-liveness" << "the default";
  }

  void choosesThePipelineAndSaysWhy() {
    QFETCH(QByteArray, header);
    QFETCH(QString, pipeline);
    QFETCH(QString, reason);
    const Opened opened(header + function);
    VERIFY_HAS(opened.run().pipeline.text(), pipeline);
    VERIFY_HAS(opened.run().reason, reason);
    QCOMPARE(opened.run().status, Status::Ok);
  }

  void lowersTosaOnlyWhereThereIsSome() {
    QVERIFY(Opened(function).run().pipeline.text().find("tosa") == std::string::npos);
    Opened tosa(
        "func.func @f(%x: tensor<4xf32>) -> tensor<4xf32> {\n"
        "  %7 = tosa.abs %x : (tensor<4xf32>) -> tensor<4xf32>\n  return %7 : tensor<4xf32>\n}");
    QCOMPARE(tosa.run().pipeline.stages.front().name, "tosa-to-linalg-named");
    VERIFY_HAS(tosa.lastText(), "%7 = memref.alloc()");
  }

  void aFileCannotHaveAPassWriteFilesOrRunPrograms() {
    const QTemporaryDir folder;
    const QString victim = put(folder, "victim", "precious");
    const QByteArray snapshot = "snapshot-op-locations{filename=" + victim.toUtf8() + "}";
    const QByteArray script =
        "module attributes {transform.with_named_sequence} {\n"
        "transform.named_sequence @__transform_main(%m: !transform.any_op {transform.readonly}) {\n"
        "%f = transform.structured.match ops{[\"func.func\"]} in %m : (!transform.any_op) -> "
        "!transform.any_op\n"
        "transform.apply_registered_pass \"snapshot-op-locations\" with options = {filename = \"" +
        victim.toUtf8() +
        "\"} to %f : (!transform.any_op) -> !transform.any_op\ntransform.yield } }\n";
    for (const QByteArray &header :
         {"// pipeline: " + snapshot + "\n",
          "// pipeline: composite-fixed-point-pass{pipeline=" + snapshot + "}\n",
          "// RUN: mlir-opt -transform-interpreter\n" + script,
          QByteArray("// RUN: mlir-opt -gpu-module-to-binary=toolkit=/nowhere\n")}) {
      const Opened opened(header + function);
      QCOMPARE(opened.run().status, Status::Failed);
      VERIFY_HAS(opened.run().errorOf(opened.run().faultyStep())->message,
                 "which a file may not ask for");
      QCOMPARE(readAll(victim), "precious");
    }
    QCOMPARE(Opened(function, withPipeline(snapshot.toStdString())).run().status, Status::Ok);
    VERIFY_HAS(readAll(victim), "func.func");
  }

  void refusesUnknownPassesAndOptions() {
    VERIFY_HAS(Opened(function, withPipeline("canonicalise")).run().refusal.at(0).message,
               "did you mean 'canonicalize'?");
    VERIFY_HAS(Opened(function, withPipeline("cse{fast}")).run().refusal.at(0).message,
               "no such option fast");
    VERIFY_HAS(Opened(function, withPipeline("one-shot-bufferize{analysis-heuristic=up}"))
                   .run()
                   .refusal.at(0)
                   .message,
               "no analysis-heuristic 'up'");
    VERIFY_HAS(Opened(function, withPreset("fast")).run().refusal.at(0).message,
               "there is no preset 'fast'");
    VERIFY_HAS(parsePreset("mine", "{").error().message, "at offset");
  }

  void completesFromTheRegistry() {
    const Shared<PassCatalog> catalog = Opened(function).get(CatalogQuery{});
    auto first = [&](std::string_view typed) {
      const Completions found = complete(*catalog, typed);
      return found.choices.empty() ? "" : found.choices.front().text;
    };
    QCOMPARE(first("cse,one-shot-buf"), "one-shot-bufferize");
    QCOMPARE(first("buffer-deallocation-pipe"), "buffer-deallocation-pipeline");
    QCOMPARE(first("one-shot-bufferize{print-conflicts bufferize-f"),
             "bufferize-function-boundaries");
    QCOMPARE(first("one-shot-bufferize{function-boundary-type-conversion=id"),
             "identity-layout-map");
    Pipeline pipeline = must(Pipeline::parse("buffer-hoisting,cse"));
    addMissingAnchors(*catalog, pipeline);
    QCOMPARE(pipeline.text(), "builtin.module(func.func(buffer-hoisting),cse)");
  }
};

QTEST_GUILESS_MAIN(PipelineTest)
#include "PipelineTest.moc"
