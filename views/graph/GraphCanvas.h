// Shows a laid-out graph, and lets the user pan, zoom and point at its nodes.
#pragma once

#include "core/graph/GraphPainter.h"

#include <QWidget>

namespace bufscope {

class GraphCanvas : public QWidget {
  Q_OBJECT

public:
  explicit GraphCanvas(const QString &name);

  /// Fits it into view, or if that would be too small to read, centres on `centre`.
  void setDrawing(Drawing given, NodeId centre);
  void setPlaceholder(const QString &text);
  const Drawing &drawing() const { return shown; }
  void setSelected(NodeId node);
  NodeId selected() const { return emphasis.selected; }

  void zoomBy(double factor);
  void fit();
  void centreOn(NodeId node);
  double zoom() const { return scale; }
  QPoint pixelOf(NodeId node) const;

  /// Marks the nodes whose text has `text`, and returns how many there are.
  int find(const QString &text);
  void showMatch(int index);

Q_SIGNALS:
  void picked(bufscope::NodeId node);
  void activated(bufscope::NodeId node);

protected:
  void paintEvent(QPaintEvent *event) override;
  void resizeEvent(QResizeEvent *event) override;
  void wheelEvent(QWheelEvent *event) override;
  void mousePressEvent(QMouseEvent *event) override;
  void mouseMoveEvent(QMouseEvent *event) override;
  void mouseDoubleClickEvent(QMouseEvent *event) override;
  void keyPressEvent(QKeyEvent *event) override;

private:
  QTransform transform() const;
  NodeId nodeAt(QPointF pixel) const { return shown.nodeAt(transform().inverted().map(pixel)); }
  void zoomAbout(double factor, QPointF pixel);
  void place();
  void pickTowards(QPointF direction);

  Drawing shown;
  QString placeholder;
  Emphasis emphasis;
  double scale = 1;
  /// The point of the drawing that is in the middle of the widget.
  QPointF middle;
  QPointF dragFrom;
  NodeId startNode;
  bool isPlacedByUser = false;
};

} // namespace bufscope
