#include "views/memory/TimelineCanvas.h"

#include "core/explain/Words.h"
#include "views/common/Panel.h"
#include "views/common/Widgets.h"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

namespace bufscope {

TimelineCanvas::TimelineCanvas() {
  setAccessibleName(tr("Memory timeline"));
  setFocusPolicy(Qt::StrongFocus);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void TimelineCanvas::setModel(std::shared_ptr<const TimelineModel> given, const QString &text) {
  const bool isSameTime = model && given && model->plan == given->plan;
  model = std::move(given);
  placeholder = text;
  emphasis = {};
  selectedBuffer = {};
  if (!model)
    return update();
  const TimelineView view = isSameTime ? shown.view : TimelineView::whole(*model, size());
  show(view.first, view.last);
}

void TimelineCanvas::setEmphasis(BufferId selected, OpId cursor,
                                 const std::map<OpId, std::int64_t> &measured) {
  if (!model)
    return;
  emphasis.cursor = cursor;
  if (std::exchange(selectedBuffer, selected) != selected) {
    emphasis.selected.clear();
    std::ranges::copy_if(model->bars, std::back_inserter(emphasis.selected),
                         [&](const TimelineBar &bar) { return bar.buffer == selected; });
  }
  const Interval span = model->plan->facts().span;
  const bool isHeap = model->pool->storage == Storage::Heap;
  std::map<OpId, std::int64_t> own(measured.lower_bound(span.first),
                                   isHeap ? measured.upper_bound(span.last)
                                          : measured.lower_bound(span.first));
  if (std::exchange(emphasis.measured, std::move(own)) != emphasis.measured)
    show(shown.view.first, shown.view.last);
  update();
}

void TimelineCanvas::show(double first, double last) {
  const TimelineView whole = TimelineView::whole(*model, size());
  const double length = std::min(std::max(last - first, 4.0), whole.last - whole.first);
  first = std::clamp(first, whole.first, whole.last - length);
  double highest = 0;
  for (const auto &[op, bytes] : emphasis.measured)
    highest = std::max(highest, static_cast<double>(bytes));
  shown = drawTimeline(*model, {size(), first, first + length}, highest);
  update();
}

void TimelineCanvas::zoomAbout(double time, double factor) {
  show(time - ((time - shown.view.first) / factor), time + ((shown.view.last - time) / factor));
}

OpId TimelineCanvas::opAt(double time) const {
  const Interval span = model->plan->facts().span;
  return std::clamp(OpId(static_cast<std::size_t>(std::max(time, 0.0))), span.first, span.last);
}

bool TimelineCanvas::event(QEvent *event) {
  if (event->type() != QEvent::ToolTip || !model)
    return QWidget::event(event);
  const auto *help = static_cast<QHelpEvent *>(event);
  const BufferId buffer = shown.bufferAt(help->pos());
  const std::string text =
      buffer ? describeLife(*model->plan, buffer).plain()
             : sizeText(model->pool->curve.at(opAt(shown.view.timeAt(help->x())))) +
                   " in use. Scroll to zoom, drag to pan. Hatching is the time between last use "
                   "and free.";
  QToolTip::showText(help->globalPos(), plainTip(qt(text)), this);
  return true;
}

void TimelineCanvas::paintEvent(QPaintEvent * /*event*/) {
  const Colours colours(palette());
  QPainter painter(this);
  painter.fillRect(rect(), colours.paper);
  if (model)
    return paintTimeline(painter, *model, shown, colours, emphasis);
  painter.setPen(colours.faint);
  painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap, placeholder);
}

void TimelineCanvas::resizeEvent(QResizeEvent * /*event*/) {
  if (model)
    show(shown.view.first, shown.view.last);
}

void TimelineCanvas::wheelEvent(QWheelEvent *event) {
  if (model)
    zoomAbout(shown.view.timeAt(event->position().x()), std::pow(1.003, event->angleDelta().y()));
}

void TimelineCanvas::mousePressEvent(QMouseEvent *event) {
  pressed = event->position();
  grabbedTime = shown.view.timeAt(pressed.x());
  isDragging = false;
  event->setAccepted(event->button() == Qt::LeftButton);
}

void TimelineCanvas::mouseMoveEvent(QMouseEvent *event) {
  isDragging |= std::abs(event->position().x() - pressed.x()) > 4;
  if (!model || !isDragging)
    return;
  const double shift = grabbedTime - shown.view.timeAt(event->position().x());
  show(shown.view.first + shift, shown.view.last + shift);
}

void TimelineCanvas::mouseReleaseEvent(QMouseEvent *event) {
  if (!model || isDragging || event->button() != Qt::LeftButton)
    return;
  if (const BufferId buffer = shown.bufferAt(event->position()))
    Q_EMIT bufferPicked(buffer);
  else
    Q_EMIT timePicked(opAt(shown.view.timeAt(event->position().x())));
}

void TimelineCanvas::keyPressEvent(QKeyEvent *event) {
  if (!model)
    return QWidget::keyPressEvent(event);
  const double middle =
      emphasis.cursor ? emphasis.cursor.toInt() + 0.5 : (shown.view.first + shown.view.last) / 2;
  switch (event->key()) {
  case Qt::Key_Plus:
  case Qt::Key_Equal:
    return zoomAbout(middle, 2);
  case Qt::Key_Minus:
    return zoomAbout(middle, 0.5);
  case Qt::Key_0:
    return show(0, std::numeric_limits<float>::max());
  case Qt::Key_Left:
  case Qt::Key_Right:
    return Q_EMIT timePicked(opAt(middle + (event->key() == Qt::Key_Left ? -1 : 1)));
  default:
    QWidget::keyPressEvent(event);
  }
}

} // namespace bufscope
