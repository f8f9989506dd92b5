// Paints the memory timeline and the plot across steps, for the window and for exports alike.
#pragma once

#include "core/explain/Placement.h"
#include "core/graph/Colours.h"
#include "core/graph/Timeline.h"

class QPainter;

namespace bufscope {

struct TimelineEmphasis {
  /// The bars of the selected buffer, which is shown even if it is folded.
  std::vector<TimelineBar> selected;
  OpId cursor;
  /// Heap bytes that a real run had in use at each op that it has a figure for.
  std::map<OpId, std::int64_t> measured;
};

void useSmallFont(QPainter &painter);
/// To the left of `area`, at the height `y`.
void paintAxisLabel(QPainter &painter, QRectF area, double y, const std::string &text);
void fillOutline(QPainter &painter, const QPolygonF &outline, QRectF area, const QColor &fill);

void paintTimeline(QPainter &painter, const TimelineModel &model, const TimelineDrawing &drawing,
                   const Colours &colours, const TimelineEmphasis &emphasis = {});

/// The column of the step at `index` of `count`.
QRectF stepColumn(QSizeF size, std::size_t index, std::size_t count);
void paintStepFigures(QPainter &painter, QSizeF size, const std::vector<StepFigures> &figures,
                      const Run &run, const Colours &colours, StepId selected = {});

} // namespace bufscope
