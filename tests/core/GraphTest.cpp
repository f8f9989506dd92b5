// The alias graph and its layout, without a window.
#include "core/export/Pictures.h"
#include "core/graph/AliasGraph.h"
#include "tests/support/Programs.h"
#include "tests/support/Support.h"

#include <QXmlStreamReader>

using namespace bufscope;
using namespace bufscope::test;

class GraphTest : public QObject {
  Q_OBJECT

  static QStringList edgesOf(const Graph &graph, Edge::Kind kind) {
    QStringList found;
    for (const Edge &edge : graph.edges)
      if (edge.kind == kind)
        found << QString::fromStdString(graph.nodes[edge.from].title + ">" +
                                        graph.nodes[edge.to].title);
    found.sort();
    return found;
  }

private Q_SLOTS:
  void drawsAConflictFromDefinitionToWriteToRead() {
    const Graph graph =
        buildAliasGraph(*Opened(readAll(casePath("cse-shared-accumulator"))).decisions(), {});
    QCOMPARE(edgesOf(graph, Edge::Kind::Conflict), QStringList({"%accq>%q", "%q>%k"}));
    QCOMPARE(edgesOf(graph, Edge::Kind::Broken), QStringList{"%accq>%q"});
    QCOMPARE(edgesOf(graph, Edge::Kind::Equivalent), QStringList{"%accq>%k"});
    QCOMPARE(graph.clusters.size(), 1U);
  }

  void tellsViewsFromEquivalents() {
    const Shared<Decisions> decisions =
        Opened(readAll(casePath("disjoint-halves-copy"))).decisions();
    const Graph graph = buildAliasGraph(*decisions, {.op = OpId(1), .wholeFunction = true});
    QCOMPARE(edgesOf(graph, Edge::Kind::Aliasing), QStringList{"%wave>%high"});
    QCOMPARE(edgesOf(graph, Edge::Kind::Equivalent), QStringList({"%low>%mixed", "%wave>%done"}));
  }

  void drawsTheConflictOfAFailedStep() {
    const Graph graph =
        buildAliasGraph(*Opened(readAll(casePath("materialize-old-value-read"))).decisions(), {});
    QVERIFY(edgesOf(graph, Edge::Kind::Conflict).contains("%state>%stored"));
  }

  void foldsALargeFunctionAndOpensItDownToValues() {
    const Shared<Decisions> decisions =
        Opened(layeredModel(60), withPreset("bufferize")).decisions();
    AliasView view{.op = decisions->listing().findFunction("model0"), .wholeFunction = true};
    Graph graph = buildAliasGraph(*decisions, view);
    QVERIFY(graph.nodes.size() <= 36);
    auto isShown = [&] { return std::ranges::count(graph.nodes, "%kt30", &Node::title) == 1; };
    const OpId wanted(std::ranges::find(decisions->listing().ops, "%kt30", &OpInfo::label) -
                      decisions->listing().ops.begin());
    for (int depth = 0; depth < 4 && !isShown(); ++depth) {
      view.opened.insert(std::ranges::find_if(graph.nodes, [&](const Node &n) {
                           return n.span.first <= wanted && wanted < n.span.end;
                         })->span);
      graph = buildAliasGraph(*decisions, view);
    }
    QVERIFY(isShown());
    QVERIFY(graph.nodes.size() < 120);
  }

  void layoutsKeepNodesApartAndInsideTheirClusters() {
    for (unsigned seed = 0; seed < 8; ++seed) {
      const Shared<Decisions> decisions =
          Opened(randomProgram(seed, 14), withPreset("bufferize")).decisions();
      const Drawing drawing =
          must(layOut(buildAliasGraph(*decisions, {.wholeFunction = seed % 2 == 0})));
      QVERIFY(drawing.nodes.size() > 1);
      for (const NodeId id : drawing.nodes.ids()) {
        QCOMPARE(drawing.nodeAt(drawing.nodes[id].center()), id);
        const ClusterId cluster = drawing.graph.nodes[id].cluster;
        QVERIFY(!cluster || drawing.clusters[cluster].contains(drawing.nodes[id]));
      }
      for (const EdgeId id : drawing.edges.ids())
        QVERIFY(drawing.edges[id].spline.size() >= 4);
    }
  }

  void textStaysTextInDotAndSvg() {
    const std::string nasty = "a\"];x->y[\\N<b>&amp;</title>";
    Graph graph{.title = nasty};
    const NodeId node = graph.nodes.add({.title = nasty, .cluster = graph.clusters.add({nasty})});
    graph.edges.add({.from = node, .to = graph.nodes.add({.title = "b"}), .label = nasty});
    auto textsIn = [](const QByteArray &svg) {
      QStringList texts;
      for (QXmlStreamReader reader(svg); !reader.atEnd();)
        if (reader.readNext() == QXmlStreamReader::StartElement && reader.name() == u"text")
          texts << reader.readElementText();
      return texts;
    };
    QCOMPARE(textsIn(runProgram("dot", {"-Tsvg"}, QByteArray::fromStdString(toDot(graph))).out)
                 .count(QString::fromStdString(nasty)),
             4);
    QCOMPARE(textsIn(QByteArray::fromStdString(toSvg(pictureOf(must(layOut(graph))))))
                 .count(QString::fromStdString(nasty)),
             3);
  }
};

QTEST_MAIN(GraphTest)
#include "GraphTest.moc"
