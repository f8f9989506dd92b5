#include "core/graph/Layout.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>
#include <QStandardPaths>

#include <array>
#include <csignal>
#include <sys/prctl.h>

namespace bufscope {
namespace {

constexpr int layoutLimitMs = 30'000;
constexpr double pointsPerInch = 72;

std::string dotString(std::string_view text) {
  std::string result = "\"";
  for (const char letter : text) {
    if (letter == '&')
      result += "&amp;";
    else if (letter == '\n')
      result += "\\n";
    else
      result += letter == '"' || letter == '\\' ? std::string{'\\', letter} : std::string{letter};
  }
  return result + "\"";
}

std::string inches(double points) { return QString::number(points / pointsPerInch).toStdString(); }

/// An empty label of the size that `text` will take. Graphviz loads no fonts for it, which would
/// take longer than the layout.
std::string blankLabel(const std::string &text) {
  return "<<table border=\"0\" cellpadding=\"0\" cellspacing=\"0\"><tr><td width=\"" +
         std::to_string(static_cast<int>(static_cast<double>(text.size()) * graphCharacterWidth) +
                        6) +
         "\" height=\"15\"></td></tr></table>>";
}

std::string nodeAttributes(const Node &node, bool forLayout) {
  if (!forLayout) {
    constexpr std::array styles = {"style=rounded", "style=solid", "shape=box3d"};
    const std::string label =
        (node.badge.empty() ? "" : node.badge + "\n") + node.title + "\n" + node.detail;
    return "label=" + dotString(label) + " " + styles.at(static_cast<std::size_t>(node.shape)) +
           (node.alarming ? " color=red" : "");
  }
  const std::size_t widest = std::max(
      {node.title.size() + (node.hidden > 0 ? 6 : 0), node.detail.size(), node.badge.size()});
  return "width=" + inches((static_cast<double>(widest) * graphCharacterWidth) + 20) +
         " height=" + inches((graphLineHeight * (node.badge.empty() ? 2 : 3)) + 12);
}

std::string edgeAttributes(const Edge &edge, bool forLayout) {
  constexpr std::array styles = {"color=gray40",
                                 "penwidth=2.5 weight=4",
                                 "style=dashed penwidth=1.5 weight=2",
                                 "style=dotted color=darkorange penwidth=2",
                                 "style=dotted color=gray60",
                                 "color=red penwidth=2",
                                 "color=darkgreen penwidth=2",
                                 "color=darkgreen style=dashed",
                                 "color=gray60 style=dotted",
                                 "penwidth=1.5",
                                 "style=dashed",
                                 "color=gray70 arrowhead=none"};
  std::string style = styles.at(static_cast<std::size_t>(edge.kind));
  if (edge.label.empty())
    return style;
  return style + " label=" + (forLayout ? blankLabel(edge.label) : dotString(edge.label));
}

std::string write(const Graph &graph, bool forLayout) {
  std::string dot =
      "digraph bufscope {\n  graph [nodesep=0.3 ranksep=0.3 newrank=true labeljust=l];\n";
  dot += forLayout ? "  node [shape=box fixedsize=true label=\"\"];\n"
                   : "  labelloc=t; label=" + dotString(graph.title) +
                         ";\n  node [shape=box fontname=monospace];\n";
  for (const NodeId id : graph.nodes.ids())
    dot += "  n" + std::to_string(id.index()) + " [" + nodeAttributes(graph.nodes[id], forLayout) +
           "];\n";
  for (const ClusterId id : graph.clusters.ids()) {
    const std::string &title = graph.clusters[id].title;
    dot += "  subgraph cluster" + std::to_string(id.index()) +
           " { label=" + (forLayout ? blankLabel(title) : dotString(title)) + ";";
    for (const NodeId node : graph.nodes.ids())
      if (graph.nodes[node].cluster == id)
        dot += " n" + std::to_string(node.index()) + ";";
    dot += " }\n";
  }
  for (const EdgeId id : graph.edges.ids()) {
    const Edge &edge = graph.edges[id];
    dot += "  n" + std::to_string(edge.from.index()) + " -> n" + std::to_string(edge.to.index()) +
           " [id=" + std::to_string(id.index()) + " " + edgeAttributes(edge, forLayout) + "];\n";
  }
  return dot + "}\n";
}

/// Reads "x,y", or the pair at `index` of a longer list.
QPointF pointAt(const QString &numbers, int index = 0) {
  return {numbers.section(',', index, index).toDouble(),
          numbers.section(',', index + 1, index + 1).toDouble()};
}

QRectF boxOf(const QJsonObject &object) {
  const QString corners = object["bb"].toString();
  return QRectF(pointAt(corners), pointAt(corners, 2)).normalized();
}

void readGeometry(const QJsonObject &root, Drawing &drawing) {
  drawing.size = boxOf(root).size();
  for (const auto entry : root["objects"].toArray()) {
    const QJsonObject object = entry.toObject();
    const QString name = object["name"].toString();
    if (name.startsWith("cluster")) {
      drawing.clusters.put(ClusterId(name.mid(7).toUInt()), boxOf(object));
      continue;
    }
    QRectF box(0, 0, object["width"].toString().toDouble() * pointsPerInch,
               object["height"].toString().toDouble() * pointsPerInch);
    box.moveCenter(pointAt(object["pos"].toString()));
    drawing.nodes.put(NodeId(name.mid(1).toUInt()), box);
  }
  for (const auto entry : root["edges"].toArray()) {
    const QJsonObject object = entry.toObject();
    EdgePath path{.labelCentre = pointAt(object["lp"].toString())};
    for (const QString &point : object["pos"].toString().split(' ', Qt::SkipEmptyParts))
      if (point.startsWith("e,"))
        path.tip = pointAt(point, 1);
      else
        path.spline << pointAt(point);
    drawing.edges.put(EdgeId(object["id"].toString().toUInt()), path);
  }
}

} // namespace

NodeId Drawing::nodeAt(QPointF point) const {
  for (const NodeId id : nodes.ids())
    if (nodes[id].contains(point))
      return id;
  return {};
}

std::string toDot(const Graph &graph) { return write(graph, /*forLayout=*/false); }

Result<Drawing> layOut(Graph graph) {
  Drawing drawing{.graph = std::move(graph)};
  if (drawing.graph.nodes.empty())
    return drawing;
  QProcess dot;
  dot.setChildProcessModifier([] { prctl(PR_SET_PDEATHSIG, SIGKILL); });
  // In a conda environment, Graphviz lies beside LLVM, and need not be on PATH.
  const QString own = QStandardPaths::findExecutable("dot", {BUFSCOPE_TOOLS});
  dot.start(own.isEmpty() ? "dot" : own, {"-Tjson0", "-y"});
  if (!dot.waitForStarted())
    return Error{"cannot start Graphviz's 'dot'; install the package graphviz"};
  dot.write(QByteArray::fromStdString(write(drawing.graph, /*forLayout=*/true)));
  dot.closeWriteChannel();
  if (!dot.waitForFinished(layoutLimitMs)) {
    dot.kill();
    dot.waitForFinished();
    return Error{"Graphviz did not finish the layout in 30 s; fold a part of the graph"};
  }
  const QJsonObject root = QJsonDocument::fromJson(dot.readAllStandardOutput()).object();
  if (root.isEmpty())
    return Error{"Graphviz failed: " + dot.readAllStandardError().toStdString()};
  drawing.nodes.resize(drawing.graph.nodes.size());
  drawing.edges.resize(drawing.graph.edges.size());
  drawing.clusters.resize(drawing.graph.clusters.size());
  readGeometry(root, drawing);
  return drawing;
}

} // namespace bufscope
