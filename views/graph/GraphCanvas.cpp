#include "views/graph/GraphCanvas.h"

#include "views/common/Panel.h"

#include <QMouseEvent>
#include <QPainter>

namespace bufscope {
namespace {

constexpr double smallestReadable = 0.72;
constexpr int legendHeight = 24;

} // namespace

GraphCanvas::GraphCanvas(const QString &name) {
  setAccessibleName(name);
  setMouseTracking(true);
  setFocusPolicy(Qt::StrongFocus);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void GraphCanvas::setDrawing(Drawing given, NodeId centre) {
  shown = std::move(given);
  emphasis = {};
  startNode = centre;
  place();
}

void GraphCanvas::place() {
  fit();
  if (scale < smallestReadable && !shown.nodes.empty()) {
    scale = smallestReadable;
    const QPointF wanted = startNode ? shown.nodes[startNode].center() : QPointF(middle.x(), 0);
    // No further than leaves the view full.
    const QSizeF reach =
        ((shown.size - (QSizeF(width() - 30, height() - 30 - legendHeight) / scale)) / 2)
            .expandedTo({0, 0});
    middle = {std::clamp(wanted.x(), middle.x() - reach.width(), middle.x() + reach.width()),
              std::clamp(wanted.y(), middle.y() - reach.height(), middle.y() + reach.height())};
  }
  isPlacedByUser = false;
}

void GraphCanvas::setPlaceholder(const QString &text) {
  placeholder = text;
  setDrawing({}, {});
}

void GraphCanvas::setSelected(NodeId node) {
  emphasis.selected = node;
  update();
}

QTransform GraphCanvas::transform() const {
  return QTransform::fromTranslate(width() / 2.0, (height() - legendHeight) / 2.0)
      .scale(scale, scale)
      .translate(-middle.x(), -middle.y());
}

QPoint GraphCanvas::pixelOf(NodeId node) const {
  return transform().map(shown.nodes[node].center()).toPoint();
}

void GraphCanvas::fit() {
  const QSizeF room(std::max(1, width() - 30), std::max(1, height() - 30 - legendHeight));
  scale =
      shown.size.isEmpty()
          ? 1
          : std::min({1.1, room.width() / shown.size.width(), room.height() / shown.size.height()});
  middle = QRectF({}, shown.size).center();
  isPlacedByUser = true;
  update();
}

void GraphCanvas::centreOn(NodeId node) {
  middle = shown.nodes[node].center();
  isPlacedByUser = true;
  update();
}

void GraphCanvas::zoomBy(double factor) { zoomAbout(factor, QRectF(rect()).center()); }

void GraphCanvas::zoomAbout(double factor, QPointF pixel) {
  const QPointF fixed = transform().inverted().map(pixel);
  scale = std::clamp(scale * factor, 0.05, 4.0);
  middle += fixed - transform().inverted().map(pixel);
  isPlacedByUser = true;
  update();
}

int GraphCanvas::find(const QString &text) {
  emphasis.found.clear();
  for (const NodeId id : shown.graph.nodes.ids())
    if (const Node &node = shown.graph.nodes[id];
        !text.isEmpty() && qt(node.title + " " + node.detail).contains(text))
      emphasis.found.insert(id);
  update();
  return static_cast<int>(emphasis.found.size());
}

void GraphCanvas::showMatch(int index) {
  if (std::cmp_less(index, emphasis.found.size()))
    centreOn(*std::next(emphasis.found.begin(), index));
}

void GraphCanvas::paintEvent(QPaintEvent * /*event*/) {
  const Colours colours(palette());
  QPainter painter(this);
  painter.fillRect(rect(), colours.paper);
  if (shown.nodes.empty()) {
    painter.setPen(colours.faint);
    painter.drawText(rect().adjusted(20, 20, -20, -20), Qt::AlignCenter | Qt::TextWordWrap,
                     placeholder);
    return;
  }
  painter.setTransform(transform());
  paintGraph(painter, shown, colours, emphasis);
  painter.resetTransform();
  painter.fillRect(0, height() - legendHeight, width(), legendHeight,
                   colours.wash(colours.faint, 0.06));
  paintLegend(painter, QPointF(10, height() - (legendHeight / 2.0)), shown.graph, colours);
}

void GraphCanvas::resizeEvent(QResizeEvent * /*event*/) {
  if (!isPlacedByUser)
    place();
}

void GraphCanvas::wheelEvent(QWheelEvent *event) {
  if (event->modifiers().testFlag(Qt::ControlModifier))
    return zoomAbout(std::pow(1.0015, event->angleDelta().y()), event->position());
  middle -= QPointF(event->angleDelta()) / (2 * scale);
  isPlacedByUser = true;
  update();
}

void GraphCanvas::mousePressEvent(QMouseEvent *event) {
  dragFrom = event->position();
  if (event->button() != Qt::LeftButton && event->button() != Qt::RightButton)
    return event->ignore();
  if (const NodeId node = nodeAt(event->position())) {
    setSelected(node);
    Q_EMIT picked(node);
  }
}

void GraphCanvas::mouseMoveEvent(QMouseEvent *event) {
  if (event->buttons().testFlag(Qt::LeftButton)) {
    middle -= (event->position() - std::exchange(dragFrom, event->position())) / scale;
    isPlacedByUser = true;
  } else {
    emphasis.hovered = nodeAt(event->position());
  }
  update();
}

void GraphCanvas::mouseDoubleClickEvent(QMouseEvent *event) {
  if (const NodeId node = nodeAt(event->position()))
    Q_EMIT activated(node);
}

void GraphCanvas::keyPressEvent(QKeyEvent *event) {
  const std::map<int, QPointF> directions = {{Qt::Key_Up, {0, -1}},
                                             {Qt::Key_Down, {0, 1}},
                                             {Qt::Key_Left, {-1, 0}},
                                             {Qt::Key_Right, {1, 0}}};
  if (const auto direction = directions.find(event->key()); direction != directions.end())
    pickTowards(direction->second);
  else if ((event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) && emphasis.selected)
    Q_EMIT activated(emphasis.selected);
  else
    QWidget::keyPressEvent(event);
}

void GraphCanvas::pickTowards(QPointF direction) {
  const QPointF from =
      emphasis.selected ? shown.nodes[emphasis.selected].center() : middle - direction;
  NodeId best;
  double bestCost = std::numeric_limits<double>::max();
  for (const NodeId id : shown.nodes.ids()) {
    const QPointF offset = shown.nodes[id].center() - from;
    const double along = QPointF::dotProduct(offset, direction);
    if (const double cost = along + (2 * (offset.manhattanLength() - along));
        along > 0.5 && cost < bestCost) {
      best = id;
      bestCost = cost;
    }
  }
  if (!best)
    return;
  setSelected(best);
  if (!rect().adjusted(40, 40, -40, -40).contains(pixelOf(best)))
    centreOn(best);
  Q_EMIT picked(best);
}

} // namespace bufscope
