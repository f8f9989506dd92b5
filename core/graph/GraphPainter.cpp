#include "core/graph/GraphPainter.h"

#include <QPainter>
#include <QPainterPath>

#include <array>

namespace bufscope {
namespace {

using Kind = Edge::Kind;

QFont graphFont(bool bold = false) {
  QFont font = codeFont();
  font.setPixelSize(static_cast<int>(graphFontPixels));
  font.setBold(bold);
  return font;
}

QPen penFor(Kind kind, const Colours &colours) {
  switch (kind) {
  case Kind::Equivalent:
    return {colours.ink, 2.4};
  case Kind::Region:
  case Kind::Aliasing:
    return {colours.ink, 1.6, Qt::DashLine};
  case Kind::Broken:
    return {colours.caution, 2.2, Qt::DotLine};
  case Kind::Reuse:
    return {colours.good, 2.2};
  case Kind::Candidate:
    return {colours.good, 1.6, Qt::DashLine};
  case Kind::Branch:
    return {colours.ink, 1.6};
  case Kind::Unfit:
  case Kind::Undecided:
    return {colours.faint, 1.2, Qt::DotLine};
  case Kind::Conflict:
    return {colours.alarm, 2.2};
  case Kind::Result:
    return {colours.wash(colours.faint, 0.5), 1};
  case Kind::Use:
    break;
  }
  return {colours.faint, 1};
}

void paintText(QPainter &painter, QRectF box, const std::string &text, const QColor &colour,
               bool bold = false, Qt::Alignment alignment = Qt::AlignCenter) {
  painter.setFont(graphFont(bold));
  painter.setPen(colour);
  painter.drawText(box, static_cast<int>(alignment) | Qt::TextDontClip,
                   QString::fromStdString(text));
}

void paintEdge(QPainter &painter, const Edge &edge, const EdgePath &geometry,
               const Colours &colours) {
  if (geometry.spline.isEmpty())
    return;
  QPainterPath path(geometry.spline.front());
  for (qsizetype at = 1; at + 2 < geometry.spline.size(); at += 3)
    path.cubicTo(geometry.spline[at], geometry.spline[at + 1], geometry.spline[at + 2]);
  if (edge.stressed)
    painter.strokePath(path,
                       QPen(colours.wash(colours.caution, 0.25), 9, Qt::SolidLine, Qt::RoundCap));
  const QPen pen = penFor(edge.kind, colours);
  painter.strokePath(path, pen);
  if (!geometry.tip.isNull()) {
    const QPointF base = geometry.spline.back();
    const QPointF side = QPointF(base.y() - geometry.tip.y(), geometry.tip.x() - base.x()) * 0.42;
    painter.setPen(Qt::NoPen);
    painter.setBrush(pen.color());
    painter.drawPolygon(QPolygonF({geometry.tip, base + side, base - side}));
  }
  paintText(painter, {geometry.labelCentre, QSizeF()}, edge.label,
            edge.kind == Kind::Broken ? colours.caution : colours.faint);
}

void paintNode(QPainter &painter, const Node &node, QRectF box, const Colours &colours) {
  const QColor outline = node.alarming ? colours.alarm : colours.hue(node.hue);
  painter.setPen(QPen(outline, node.alarming ? 2 : 1.2));
  painter.setBrush(node.hue < 0 ? colours.paper : colours.wash(colours.hue(node.hue), 0.22));
  if (node.shape == Node::Shape::Folded)
    painter.drawRect(box.translated(4, 4));
  const double radius = node.shape == Node::Shape::Value ? 10 : 0;
  painter.drawRoundedRect(box, radius, radius);

  QRectF line(box.left(), box.top() + 6, box.width(), graphLineHeight);
  if (!node.badge.empty()) {
    paintText(painter, line, node.badge, node.alarming ? colours.alarm : colours.accent);
    line.translate(0, graphLineHeight);
  }
  paintText(painter, line, node.title, colours.ink, /*bold=*/true);
  if (node.hidden > 0)
    paintText(painter, line.adjusted(0, 0, -5, 0), "+" + std::to_string(node.hidden),
              colours.accent, /*bold=*/false, Qt::AlignRight | Qt::AlignVCenter);
  paintText(painter, line.translated(0, graphLineHeight), node.detail, colours.faint);
}

} // namespace

void paintGraph(QPainter &painter, const Drawing &drawing, const Colours &colours,
                const Emphasis &emphasis) {
  const Graph &graph = drawing.graph;
  painter.setRenderHint(QPainter::Antialiasing);
  for (const ClusterId id : graph.clusters.ids()) {
    const QColor hue = colours.hue(graph.clusters[id].hue);
    painter.setPen(QPen(colours.wash(hue, 0.5), 1));
    painter.setBrush(colours.wash(hue, 0.07));
    painter.drawRoundedRect(drawing.clusters[id], 6, 6);
    paintText(painter, drawing.clusters[id].adjusted(8, 4, 0, 0), graph.clusters[id].title, hue,
              /*bold=*/false, Qt::AlignLeft | Qt::AlignTop);
  }
  for (const EdgeId id : graph.edges.ids())
    paintEdge(painter, graph.edges[id], drawing.edges[id], colours);
  for (const NodeId id : graph.nodes.ids()) {
    const bool isFound = emphasis.found.contains(id);
    if (id == emphasis.selected || id == emphasis.hovered || isFound) {
      painter.setPen(Qt::NoPen);
      painter.setBrush(colours.wash(isFound ? QColor(0xf5, 0xc2, 0x11) : colours.accent,
                                    id == emphasis.selected || isFound ? 0.6 : 0.25));
      painter.drawRoundedRect(drawing.nodes[id].adjusted(-4, -4, 4, 4), 12, 12);
    }
    paintNode(painter, graph.nodes[id], drawing.nodes[id], colours);
  }
}

double paintLegend(QPainter &painter, QPointF origin, const Graph &graph, const Colours &colours) {
  constexpr std::array names = {
      "use",      "equivalent",     "may alias", "out of place",   "not yet decided",
      "conflict", "dead temporary", "argument",  "unfit argument", "branch",
      "region"};
  constexpr double sampleWidth = 22;
  QPointF at = origin;
  for (std::size_t index = 0; index < names.size(); ++index) {
    const auto kind = static_cast<Kind>(index);
    if (std::ranges::find(graph.edges, kind, &Edge::kind) == graph.edges.end())
      continue;
    painter.setPen(penFor(kind, colours));
    painter.drawLine(at, at + QPointF(sampleWidth, 0));
    const std::string name = names.at(index);
    paintText(painter, {at + QPointF(sampleWidth + 5, 0), QSizeF()}, name, colours.faint,
              /*bold=*/false, Qt::AlignLeft | Qt::AlignVCenter);
    at.rx() += sampleWidth + 20 + (static_cast<double>(name.size()) * graphCharacterWidth);
  }
  return at.x() - origin.x();
}

} // namespace bufscope
