// Shows the memory timeline, and lets the user zoom, pan and point in it.
#pragma once

#include "core/graph/TimelinePainter.h"

#include <QWidget>

namespace bufscope {

class TimelineCanvas : public QWidget {
  Q_OBJECT

public:
  TimelineCanvas();

  /// `model` keeps its plan alive. With none, `placeholder` is shown.
  void setModel(std::shared_ptr<const TimelineModel> model, const QString &placeholder = {});
  void setEmphasis(BufferId selected, OpId cursor, const std::map<OpId, std::int64_t> &measured);
  const TimelineDrawing &drawing() const { return shown; }
  QSize minimumSizeHint() const override { return {200, 90}; }

Q_SIGNALS:
  void bufferPicked(bufscope::BufferId buffer);
  void timePicked(bufscope::OpId op);

protected:
  bool event(QEvent *event) override;
  void paintEvent(QPaintEvent *event) override;
  void resizeEvent(QResizeEvent *event) override;
  void wheelEvent(QWheelEvent *event) override;
  void mousePressEvent(QMouseEvent *event) override;
  void mouseMoveEvent(QMouseEvent *event) override;
  void mouseReleaseEvent(QMouseEvent *event) override;
  void keyPressEvent(QKeyEvent *event) override;

private:
  void show(double first, double last);
  void zoomAbout(double time, double factor);
  OpId opAt(double time) const;

  std::shared_ptr<const TimelineModel> model;
  QString placeholder;
  TimelineDrawing shown;
  TimelineEmphasis emphasis;
  BufferId selectedBuffer;
  QPointF pressed;
  double grabbedTime = 0;
  bool isDragging = false;
};

} // namespace bufscope
