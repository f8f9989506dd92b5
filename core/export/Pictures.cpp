#include "core/export/Pictures.h"

#include "core/graph/GraphPainter.h"

#include <QBuffer>
#include <QPainter>
#include <QSvgGenerator>

namespace bufscope {
namespace {

void paintOn(QPaintDevice &device, const Picture &picture) {
  QPainter painter(&device);
  painter.fillRect(QRect({}, picture.size), Colours().paper);
  picture.paint(painter);
}

} // namespace

Picture pictureOf(Drawing drawing) {
  constexpr int margin = 16;
  constexpr int legendWidth = 680;
  const QSize size(std::max(legendWidth, qCeil(drawing.size.width()) + (2 * margin)),
                   qCeil(drawing.size.height()) + (4 * margin));
  std::string title = drawing.graph.title;
  return {std::move(title), size, [size, drawing = std::move(drawing)](QPainter &painter) {
            paintLegend(painter, QPointF(margin, size.height() - margin), drawing.graph, Colours());
            painter.translate((size.width() - drawing.size.width()) / 2, margin);
            paintGraph(painter, drawing, Colours());
          }};
}

Picture pictureOf(const TimelineModel &model) {
  constexpr int titleHeight = 24;
  const QSize size(1200, 440);
  const std::string title = "@" + model.plan->facts().name + ", " + model.pool->title() + ": " +
                            figuresText(*model.plan, *model.pool);
  // A few lanes leave most of their area empty.
  const TimelineView whole = TimelineView::whole(model, size);
  double bottom = whole.barArea().top() + titleHeight;
  for (const TimelineBar &bar : model.bars)
    bottom = std::max(bottom, whole.boxOf(bar, model.height).bottom());
  const int height = model.mode == TimelineMode::Arena ? size.height() : qCeil(bottom) + 4;
  return {title, QSize(size.width(), height + titleHeight),
          [&model, size, title](QPainter &painter) {
            painter.setPen(Colours().ink);
            painter.drawText(QPointF(8, 17), QString::fromStdString(title));
            painter.translate(0, titleHeight);
            paintTimeline(painter, model, drawTimeline(model, TimelineView::whole(model, size)),
                          Colours());
          }};
}

Picture pictureOf(const std::vector<StepFigures> &figures, const Run &run) {
  const QSize size(std::max(400, 16 + (150 * static_cast<int>(figures.size()))), 300);
  return {"Heap peak and copied bytes after each step", size,
          [&figures, &run, size](QPainter &painter) {
            paintStepFigures(painter, size, figures, run, Colours());
          }};
}

std::string toSvg(const Picture &picture) {
  QBuffer buffer;
  QSvgGenerator generator;
  generator.setOutputDevice(&buffer);
  // Qt 6.4 writes the title as it is given.
  generator.setTitle(QString::fromStdString(picture.title).toHtmlEscaped());
  generator.setDescription("Drawn by bufscope");
  generator.setResolution(96);
  generator.setSize(picture.size);
  generator.setViewBox(QRect({}, picture.size));
  paintOn(generator, picture);
  // Qt's name for the default font is not the one that browsers know.
  return buffer.buffer()
      .replace(R"(font-family="Sans Serif")", R"(font-family="sans-serif")")
      .toStdString();
}

Result<std::string> toPng(const Picture &picture) {
  constexpr int scale = 2;
  constexpr qint64 mostPixels = 200'000'000;
  if (qint64{picture.size.width()} * picture.size.height() * scale * scale > mostPixels)
    return Error{"the picture is too large for PNG; export it as SVG"};
  QImage image(picture.size * scale, QImage::Format_RGB32);
  image.setDevicePixelRatio(scale);
  paintOn(image, picture);
  QBuffer buffer;
  if (!image.save(&buffer, "PNG"))
    return Error{"cannot encode the picture as PNG"};
  return buffer.data().toStdString();
}

} // namespace bufscope
