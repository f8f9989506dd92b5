#include "views/compare/OverlayCanvas.h"

#include "core/explain/Words.h"
#include "views/common/Panel.h"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

namespace bufscope {

OverlayCanvas::OverlayCanvas() {
  setAccessibleName(tr("Heap in both runs"));
  setMinimumHeight(70);
}

void OverlayCanvas::setOverlay(Shared<Overlay> overlay) {
  shown = std::move(overlay);
  setMark(-1);
}

void OverlayCanvas::setMark(int place) {
  mark = place;
  update();
}

int OverlayCanvas::placeAt(double x) const {
  const TimelineView view = shown->view(size());
  return static_cast<int>(std::clamp(view.timeAt(x), 0.0, view.last - 1));
}

bool OverlayCanvas::event(QEvent *event) {
  if (event->type() != QEvent::ToolTip || !shown)
    return QWidget::event(event);
  const auto *help = static_cast<QHelpEvent *>(event);
  const OpId place(placeAt(help->x()));
  QToolTip::showText(help->globalPos(),
                     tr("Baseline %1, now %2")
                         .arg(qt(sizeText(shown->before.curve.at(place))),
                              qt(sizeText(shown->after.curve.at(place)))),
                     this);
  return true;
}

void OverlayCanvas::paintEvent(QPaintEvent * /*event*/) {
  QPainter painter(this);
  const Colours colours(palette());
  painter.fillRect(rect(), colours.paper);
  if (shown)
    paintOverlay(painter, size(), *shown, colours, mark);
}

void OverlayCanvas::mousePressEvent(QMouseEvent *event) {
  if (shown && event->button() == Qt::LeftButton)
    Q_EMIT clicked(placeAt(event->position().x()));
  else
    event->ignore();
}

} // namespace bufscope
