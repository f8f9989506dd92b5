#include "core/graph/TimelinePainter.h"

#include "core/explain/Words.h"
#include "core/graph/Graph.h"

#include <QPainter>

namespace bufscope {
namespace {

QString qt(const std::string &text) { return QString::fromStdString(text); }

void paintCurve(QPainter &painter, const TimelineModel &model, const TimelineDrawing &drawing,
                const Colours &colours) {
  const QRectF area = drawing.view.curveArea();
  const Curve &curve = model.pool->curve;
  fillOutline(painter, drawing.curve, area, colours.wash(colours.accent, 0.4));
  painter.setPen(colours.faint);
  painter.drawLine(area.bottomLeft(), area.bottomRight());
  paintAxisLabel(painter, area, area.bottom() - 4, "0");
  if (!curve.peakAt)
    return;
  paintAxisLabel(painter, area, area.top(), sizeText(std::llround(drawing.curveTop)));
  const double x = drawing.view.xOf(static_cast<double>(curve.peakAt.index()) + 0.5);
  if (x < area.left() || x > area.right())
    return;
  const QString label = qt("peak " + sizeText(curve.peak));
  const int width = painter.fontMetrics().horizontalAdvance(label);
  painter.setPen(colours.alarm);
  painter.drawLine(QPointF(x, 3), QPointF(x, area.bottom()));
  painter.drawText(QPointF(x + width + 8 < area.right() ? x + 4 : x - width - 4, 13), label);
}

void paintMeasured(QPainter &painter, const TimelineDrawing &drawing,
                   const TimelineEmphasis &emphasis, const Colours &colours) {
  const QRectF area = drawing.view.curveArea();
  QPolygonF line;
  for (const auto &[op, bytes] : emphasis.measured) {
    const QPointF point(
        std::clamp(drawing.view.xOf(static_cast<double>(op.index())), area.left(), area.right()),
        area.bottom() - (area.height() * static_cast<double>(bytes) / drawing.curveTop));
    if (!line.isEmpty())
      line << QPointF(point.x(), line.back().y());
    line << point;
  }
  painter.setPen(QPen(colours.caution, 1.5));
  painter.drawPolyline(line);
  if (!line.isEmpty())
    paintAxisLabel(painter, area, area.center().y(), "measured");
}

void paintBars(QPainter &painter, const TimelineModel &model, const TimelineDrawing &drawing,
               const Colours &colours) {
  const QColor grey = colours.wash(colours.faint, 0.55);
  for (const QRectF &run : drawing.folded)
    painter.fillRect(run, grey);
  for (const TimelineDrawing::Box &bar : drawing.boxes) {
    const Buffer &buffer = (*model.plan)[bar.buffer];
    const QColor hue = colours.hue(hueOf(buffer));
    const QRectF box = bar.box.adjusted(0, 0, -1, -1);
    painter.fillRect(box, colours.wash(hue, 0.55));
    if (const QRectF waste(QPointF(bar.wasteLeft, box.top()), box.bottomRight());
        waste.width() >= 1) {
      painter.fillRect(waste, colours.wash(hue, 0.12));
      painter.fillRect(waste, QBrush(colours.wash(hue, 0.6), Qt::BDiagPattern));
    }
    if (box.height() >= 12 && box.width() >= 36) {
      painter.setPen(colours.ink);
      painter.drawText(box.adjusted(4, 0, -2, 0), Qt::AlignVCenter,
                       painter.fontMetrics().elidedText(
                           qt(bufferName(buffer) + "  " + bufferSizeText(*model.plan, bar.buffer)),
                           Qt::ElideRight, static_cast<int>(box.width()) - 6));
    }
  }
  const QRectF area = drawing.view.barArea();
  painter.setPen(colours.faint);
  paintAxisLabel(painter, area, area.top() + 8,
                 model.mode == TimelineMode::Arena ? "offset 0" : "buffers");
  if (model.mode == TimelineMode::Arena)
    paintAxisLabel(painter, area, area.bottom() - 6, sizeText(model.pool->packed));
}

void paintSelected(QPainter &painter, const TimelineModel &model, const TimelineView &view,
                   const TimelineBar &bar, const Colours &colours) {
  const QRectF box = view.boxOf(bar, model.height);
  if (box.width() < 0)
    return;
  painter.setPen(QPen(colours.ink, 2));
  painter.setBrush(Qt::NoBrush);
  painter.drawRect(box);
  // A write is a triangle that points down into the bar, and a read one that points up out of it.
  double lastX = -smallestBar;
  painter.setPen(Qt::NoPen);
  for (const Access &access : (*model.plan)[bar.buffer].accesses) {
    const double x = view.xOf(static_cast<double>(access.op.index()) + 0.5);
    if (x < box.left() || x > box.right() || x - lastX < smallestBar)
      continue;
    lastX = x;
    const double base = access.writes ? box.top() - 5 : box.bottom() + 5;
    painter.setBrush(access.writes ? colours.alarm : colours.good);
    painter.drawPolygon(
        QPolygonF({{x - 5, base}, {x + 5, base}, {x, base + (access.writes ? 9 : -9)}}));
  }
}

} // namespace

void useSmallFont(QPainter &painter) {
  QFont font = painter.font();
  font.setPixelSize(11);
  painter.setFont(font);
}

void paintAxisLabel(QPainter &painter, QRectF area, double y, const std::string &text) {
  painter.drawText(QRectF(0, y - 7, area.left() - 5, 14), Qt::AlignRight | Qt::AlignVCenter,
                   qt(text));
}

void fillOutline(QPainter &painter, const QPolygonF &outline, QRectF area, const QColor &fill) {
  // As columns, since a polygon with a step at each pixel is slow to fill.
  for (qsizetype index = 1; index < outline.size(); ++index)
    if (const QPointF from = outline[index - 1]; from.x() < outline[index].x())
      painter.fillRect(QRectF(from, QPointF(outline[index].x(), area.bottom())), fill);
}

void paintTimeline(QPainter &painter, const TimelineModel &model, const TimelineDrawing &drawing,
                   const Colours &colours, const TimelineEmphasis &emphasis) {
  useSmallFont(painter);
  paintCurve(painter, model, drawing, colours);
  paintMeasured(painter, drawing, emphasis, colours);
  paintBars(painter, model, drawing, colours);
  const TimelineView &view = drawing.view;
  const double x = view.xOf(static_cast<double>(emphasis.cursor.toInt()) + 0.5);
  if (emphasis.cursor && x >= view.barArea().left() && x <= view.barArea().right()) {
    painter.setPen(QPen(colours.ink, 1, Qt::DashLine));
    painter.drawLine(QPointF(x, view.curveArea().top()), QPointF(x, view.barArea().bottom()));
  }
  painter.setRenderHint(QPainter::Antialiasing);
  for (const TimelineBar &bar : emphasis.selected)
    paintSelected(painter, model, view, bar, colours);
}

QRectF stepColumn(QSizeF size, std::size_t index, std::size_t count) {
  const double width = std::min(170.0, (size.width() - 16) / static_cast<double>(count));
  return {8 + (static_cast<double>(index) * width), 20, width, size.height() - 22};
}

void paintStepFigures(QPainter &painter, QSizeF size, const std::vector<StepFigures> &figures,
                      const Run &run, const Colours &colours, StepId selected) {
  useSmallFont(painter);
  double highest = 1;
  for (const StepFigures &step : figures)
    highest = std::max({highest, static_cast<double>(step.peak.value_or(0)),
                        static_cast<double>(step.copiedBytes.value_or(0))});
  const QBrush peakBrush(colours.wash(colours.accent, 0.7));
  const QBrush copyBrush(colours.caution, Qt::Dense4Pattern);
  painter.fillRect(QRectF(8, 4, 10, 10), peakBrush);
  painter.fillRect(QRectF(96, 4, 10, 10), copyBrush);
  painter.setPen(colours.faint);
  painter.drawText(QPointF(22, 13), "heap peak");
  painter.drawText(QPointF(110, 13), "copied bytes");
  for (std::size_t index = 0; index < figures.size(); ++index) {
    const StepFigures &step = figures[index];
    const QRectF column = stepColumn(size, index, figures.size());
    if (step.step == selected)
      painter.fillRect(column, colours.wash(colours.accent, 0.12));
    const double floor = column.bottom() - 16;
    auto paintBar = [&](double left, Bytes bytes, const QBrush &brush) {
      const double height =
          (column.height() - 32) * static_cast<double>(bytes.value_or(0)) / highest;
      const QRectF bar(left, floor - std::max(height, 1.0), column.width() * 0.44,
                       std::max(height, 1.0));
      painter.fillRect(bar.adjusted(1, 0, -1, 0), brush);
      painter.setPen(colours.ink);
      if (bar.width() > 40 && bytes != 0)
        painter.drawText(QRectF(bar.left(), bar.top() - 14, bar.width(), 14),
                         Qt::AlignCenter | Qt::TextDontClip,
                         bytes ? qt(sizeText(bytes)) : "unknown");
    };
    paintBar(column.left() + (column.width() * 0.06), step.peak, peakBrush);
    paintBar(column.center().x(), step.copiedBytes, copyBrush);
    painter.drawText(QRectF(column.left(), floor, column.width(), 16), Qt::AlignCenter,
                     painter.fontMetrics().elidedText(qt(run.steps[step.step].pass),
                                                      Qt::ElideMiddle,
                                                      static_cast<int>(column.width()) - 6));
  }
}

} // namespace bufscope
