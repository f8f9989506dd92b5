#include "core/graph/Timeline.h"

#include <cmath>
#include <queue>

namespace bufscope {
namespace {

constexpr double leftMargin = 66;
constexpr double edgeMargin = 8;
constexpr double tallestLane = 18;

double startOf(OpId op) { return static_cast<double>(op.index()); }

/// Puts each bar in the lowest lane that is free by then, and returns how many lanes that takes.
double assignLanes(std::vector<TimelineBar> &bars) {
  std::ranges::stable_sort(bars, {}, [](const TimelineBar &bar) { return bar.time.first; });
  using Busy = std::pair<OpId, int>;
  std::priority_queue<Busy, std::vector<Busy>, std::greater<>> busy;
  std::priority_queue<int, std::vector<int>, std::greater<>> idle;
  int count = 0;
  for (TimelineBar &bar : bars) {
    for (; !busy.empty() && busy.top().first < bar.time.first; busy.pop())
      idle.push(busy.top().second);
    if (idle.empty())
      idle.push(count++);
    bar.low = idle.top();
    bar.high = bar.low + 1;
    busy.emplace(bar.time.last, idle.top());
    idle.pop();
  }
  return std::max(count, 1);
}

/// A grid of cells of `smallestBar` pixels, in which the small bars are marked.
class Folder {
public:
  explicit Folder(QRectF area)
      : area(area), columns(cell(area.width()) + 1), rows(cell(area.height()) + 1),
        edges(static_cast<std::size_t>(columns + 1) * (rows + 1)) {}

  void mark(QRectF box) {
    const int left = cell(box.left() - area.left());
    const int right = std::min(cell(box.right() - area.left()), columns - 1) + 1;
    const int top = cell(box.top() - area.top());
    const int bottom = std::min(cell(box.bottom() - area.top() - 0.01), rows - 1) + 1;
    // Only the corners are noted, and summed up once at the end.
    ++at(top, left);
    --at(top, right);
    --at(bottom, left);
    ++at(bottom, right);
  }

  std::vector<QRectF> runs() && {
    std::vector<QRectF> found;
    for (int row = 0; row < rows; ++row)
      for (int column = 0, sum = 0, start = -1; column <= columns; ++column) {
        sum += at(row, column);
        at(row + 1, column) += at(row, column);
        if (sum > 0 && start < 0)
          start = column;
        if (sum > 0 || start < 0)
          continue;
        found.push_back(QRectF(start * smallestBar, row * smallestBar,
                               (column - start) * smallestBar, smallestBar)
                            .translated(area.topLeft()) &
                        area);
        start = -1;
      }
    return found;
  }

private:
  static int cell(double pixels) { return std::max(0, static_cast<int>(pixels / smallestBar)); }
  int &at(int row, int column) {
    return edges[(static_cast<std::size_t>(row) * (columns + 1)) + column];
  }

  QRectF area;
  int columns;
  int rows;
  std::vector<int> edges;
};

} // namespace

QPolygonF outline(const Curve &curve, const TimelineView &view, double top) {
  const QRectF area = view.curveArea();
  QPolygonF points{area.bottomLeft()};
  auto indexAt = [&](double x) {
    return static_cast<std::ptrdiff_t>(std::clamp(view.timeAt(x) - startOf(curve.start), 0.0,
                                                  static_cast<double>(curve.bytes.size()) - 0.5));
  };
  for (int column = 0; column < static_cast<int>(area.width()); ++column) {
    const double x = area.left() + column;
    const auto highest = *std::max_element(curve.bytes.begin() + indexAt(x),
                                           curve.bytes.begin() + indexAt(x + 0.999) + 1);
    const double y = area.bottom() - (area.height() * static_cast<double>(highest) / top);
    if (y != points.back().y())
      points << QPointF(x, points.back().y()) << QPointF(x, y);
  }
  return points << QPointF(area.right(), points.back().y()) << area.bottomRight();
}

TimelineModel::TimelineModel(const FunctionPlan &plan, const Pool &pool, TimelineMode mode)
    : plan(&plan), pool(&pool), mode(mode) {
  for (const BufferId id : pool.buffers) {
    if (mode == TimelineMode::Lifetimes) {
      for (const Interval &held : plan[id].held)
        bars.push_back({id, held, plan.waste(id).first});
    } else if (const Bytes offset = plan.offset(id)) {
      bars.push_back({id,
                      plan[id].needed,
                      {},
                      static_cast<double>(*offset),
                      static_cast<double>(plus(*offset, plan.size(id).value_or(0)))});
    }
  }
  height = mode == TimelineMode::Lifetimes ? assignLanes(bars)
                                           : std::max(1.0, static_cast<double>(pool.packed));
}

TimelineView TimelineView::whole(const TimelineModel &model, QSizeF size) {
  const Interval span = model.plan->facts().span;
  return {size, startOf(span.first), startOf(span.last) + 1};
}

QRectF TimelineView::curveArea() const {
  return {leftMargin, 18, std::max(1.0, size.width() - leftMargin - edgeMargin),
          std::max(1.0, (size.height() * curveShare) - 18)};
}

QRectF TimelineView::barArea() const {
  const QRectF above = curveArea();
  return {above.left(), above.bottom() + 5, above.width(),
          std::max(1.0, size.height() - above.bottom() - 9)};
}

double TimelineView::xOf(double time) const {
  return curveArea().left() + ((time - first) * curveArea().width() / (last - first));
}

double TimelineView::timeAt(double x) const {
  return first + ((x - curveArea().left()) * (last - first) / curveArea().width());
}

QRectF TimelineView::boxOf(const TimelineBar &bar, double height) const {
  const QRectF area = barArea();
  const double left = std::max(xOf(startOf(bar.time.first)), area.left());
  const double right = std::min(xOf(startOf(bar.time.last) + 1), area.right());
  if (bar.high - bar.low == 1 && area.height() / height > tallestLane)
    return {left, area.top() + (bar.low * tallestLane), right - left, tallestLane};
  return {left, area.top() + (bar.low * area.height() / height), right - left,
          (bar.high - bar.low) * area.height() / height};
}

BufferId TimelineDrawing::bufferAt(QPointF point) const {
  const auto found =
      std::ranges::find_if(boxes, [&](const Box &box) { return box.box.contains(point); });
  return found == boxes.end() ? BufferId() : found->buffer;
}

TimelineDrawing drawTimeline(const TimelineModel &model, const TimelineView &view,
                             double leastTop) {
  TimelineDrawing drawing{
      .view = view,
      .curveTop = std::max({1.0, leastTop, static_cast<double>(model.pool->curve.peak)})};
  drawing.curve = outline(model.pool->curve, view, drawing.curveTop);
  Folder folder(view.barArea());
  for (const TimelineBar &bar : model.bars) {
    if (startOf(bar.time.first) >= view.last || startOf(bar.time.last) + 1 <= view.first)
      continue;
    const QRectF box = view.boxOf(bar, model.height);
    if (box.width() < smallestBar || box.height() < smallestBar)
      folder.mark(box);
    else
      drawing.boxes.push_back(
          {bar.buffer, box,
           bar.wasteFrom ? std::clamp(view.xOf(startOf(bar.wasteFrom)), box.left(), box.right())
                         : box.right()});
  }
  drawing.folded = std::move(folder).runs();
  return drawing;
}

} // namespace bufscope
