// The geometry of the memory timeline. It is built once for a view, and is then as large as the
// pixels that it covers, however many buffers there are.
#pragma once

#include "core/memory/Plan.h"

#include <QPolygonF>
#include <QRectF>

namespace bufscope {

enum class TimelineMode : std::uint8_t {
  /// A bar for each buffer, for as long as it is held.
  Lifetimes,
  /// Offset against time, as an arena would hold the buffers while they are needed.
  Arena
};

/// A buffer in time and in the vertical unit of the mode: lanes or bytes.
struct TimelineBar {
  BufferId buffer;
  Interval time;
  /// The first moment at which it is waste, if there is one.
  OpId wasteFrom;
  double low = 0;
  double high = 0;
};

/// What does not depend on the view.
struct TimelineModel {
  TimelineModel(const FunctionPlan &plan, const Pool &pool, TimelineMode mode);

  const FunctionPlan *plan;
  const Pool *pool;
  TimelineMode mode;
  std::vector<TimelineBar> bars;
  double height = 1;
};

/// A stretch of time on a surface. Op `n` takes up the time from `n` to `n + 1`.
struct TimelineView {
  QSizeF size;
  double first = 0;
  double last = 1;
  /// How much of the height the curve takes. The bars have the rest.
  double curveShare = 0.46;

  static TimelineView whole(const TimelineModel &model, QSizeF size);
  QRectF curveArea() const;
  QRectF barArea() const;
  double xOf(double time) const;
  double timeAt(double x) const;
  QRectF boxOf(const TimelineBar &bar, double height) const;
};

struct TimelineDrawing {
  struct Box {
    BufferId buffer;
    QRectF box;
    /// The left edge of its wasted part.
    double wasteLeft = 0;
  };
  TimelineView view;
  /// The outline of live bytes. A column shows the highest figure in it, so no peak is lost.
  QPolygonF curve;
  double curveTop = 1;
  std::vector<Box> boxes;
  /// Where bars under 3 px lie.
  std::vector<QRectF> folded;

  BufferId bufferAt(QPointF point) const;
};

inline constexpr double smallestBar = 3;

/// The outline of `curve` in the view's curve area, whose upper edge stands for `top` bytes.
QPolygonF outline(const Curve &curve, const TimelineView &view, double top);

/// `leastTop` keeps room above the curve for another that is to be drawn over it.
TimelineDrawing drawTimeline(const TimelineModel &model, const TimelineView &view,
                             double leastTop = 0);

} // namespace bufscope
