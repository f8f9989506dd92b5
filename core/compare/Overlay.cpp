#include "core/compare/Overlay.h"

#include "core/explain/Diff.h"
#include "core/explain/Words.h"

#include <QPainter>

namespace bufscope {
namespace {

using Anchor = std::pair<int, int>;

/// The times of as many common entries as come in the same order on both sides.
std::vector<Anchor> anchorsOf(const Comparison &comparison, const Heap &before, const Heap &after) {
  std::vector<Anchor> pairs;
  for (const std::vector<Delta> *changes : {&comparison.same, &comparison.changes})
    for (const Delta &change : *changes)
      if (change.before && change.after && change.before->function == before.function &&
          change.after->function == after.function && change.before->time < before.length)
        pairs.emplace_back(change.before->time, change.after->time);
  std::ranges::sort(pairs);
  std::vector<std::size_t> inTurn;
  inTurn.reserve(pairs.size());
  for (const Anchor &pair : pairs)
    inTurn.push_back(pair.second);
  std::vector<std::size_t> sorted = inTurn;
  std::ranges::sort(sorted);
  std::vector<Anchor> anchors;
  for (const DiffRow &row : alignTokens(inTurn, sorted))
    if (row.same)
      anchors.push_back(pairs[row.before]);
  return anchors;
}

void fill(Overlay::Side &side, const Heap *heap, int length, const std::string &name) {
  side.curve = {.start = OpId(0), .bytes = std::vector<std::int64_t>(std::max(length, 1))};
  side.label = name + ": no such function";
  if (!heap)
    return;
  auto placeOf = [&](std::size_t level) {
    const bool isInside = level < heap->levels.size() && heap->levels[level].first < heap->length;
    return side.curve.bytes.begin() + (isInside ? side.places[heap->levels[level].first] : length);
  };
  for (std::size_t level = 0; level < heap->levels.size(); ++level) {
    std::fill(placeOf(level), placeOf(level + 1), heap->levels[level].second);
    side.curve.peak = std::max(side.curve.peak, heap->levels[level].second);
  }
  side.label = name + (heap->peak ? ": peak " + sizeText(heap->peak)
                                  : ": peak unknown; buffers of unknown size are left out");
}

} // namespace

Overlay::Overlay(const Comparison &comparison, std::size_t heap, const std::string &beforeName,
                 const std::string &afterName)
    : heaps(comparison.heaps.at(heap)) {
  const auto [left, right] = heaps;
  std::vector<Anchor> anchors =
      left && right ? anchorsOf(comparison, *left, *right) : std::vector<Anchor>();
  anchors.emplace_back(left ? left->length : 0, right ? right->length : 0);
  int length = 0;
  for (const auto &[leftEnd, rightEnd] : anchors) {
    const std::int64_t leftOps = leftEnd - std::ssize(before.places);
    const std::int64_t rightOps = rightEnd - std::ssize(after.places);
    const std::int64_t room = std::max(leftOps, rightOps);
    for (const auto &[side, ops] : {std::pair(&before, leftOps), {&after, rightOps}})
      for (std::int64_t op = 0; op < ops; ++op)
        side->places.push_back(length + static_cast<int>(op * room / ops));
    length += static_cast<int>(room);
  }
  fill(before, left, length, beforeName);
  fill(after, right, length, afterName);
}

int Overlay::placeOf(const Delta &change) const {
  const Entry &entry = change.either();
  const Heap *heap = change.after ? heaps.second : heaps.first;
  const Side &side = change.after ? after : before;
  return heap && heap->function == entry.function && entry.time < heap->length
             ? side.places[entry.time]
             : -1;
}

TimelineView Overlay::view(QSizeF size) const {
  return {size, 0, static_cast<double>(after.curve.bytes.size()), /*curveShare=*/0.96};
}

void paintOverlay(QPainter &painter, QSizeF size, const Overlay &overlay, const Colours &colours,
                  int cursor) {
  const TimelineView view = overlay.view(size);
  const QRectF area = view.curveArea();
  const std::int64_t highest = std::max(overlay.before.curve.peak, overlay.after.curve.peak);
  // A little room above, so that a line at the peak stays clear of the legend.
  const double top = std::max(1.0, static_cast<double>(highest) * 1.04);
  useSmallFont(painter);
  const QColor fill = colours.wash(colours.accent, 0.4);
  const QPen line(colours.caution, 1.5);
  fillOutline(painter, outline(overlay.after.curve, view, top), area, fill);
  painter.setPen(line);
  painter.drawPolyline(outline(overlay.before.curve, view, top));
  painter.drawLine(QPointF(area.left(), 9), QPointF(area.left() + 14, 9));

  const QString before = QString::fromStdString(overlay.before.label);
  const double second = area.left() + 36 + painter.fontMetrics().horizontalAdvance(before);
  painter.fillRect(QRectF(second, 4, 14, 10), fill);
  painter.setPen(colours.ink);
  painter.drawText(QPointF(area.left() + 18, 13), before);
  painter.drawText(QPointF(second + 18, 13), QString::fromStdString(overlay.after.label));
  painter.setPen(colours.faint);
  painter.drawLine(area.bottomLeft(), area.bottomRight());
  paintAxisLabel(painter, area, area.bottom() - 4, "0");
  if (highest > 0)
    paintAxisLabel(painter, area, area.top() + (area.height() * 0.04), sizeText(highest));
  if (cursor < 0)
    return;
  const double x = view.xOf(cursor + 0.5);
  painter.setPen(QPen(colours.ink, 1, Qt::DashLine));
  painter.drawLine(QPointF(x, area.top()), QPointF(x, area.bottom()));
}

Picture pictureOf(const Overlay &overlay) {
  const QSize size(1200, 300);
  const Heap *heap = overlay.heaps.second ? overlay.heaps.second : overlay.heaps.first;
  return {"The heap of @" + heap->function + " in both runs", size,
          [&overlay, size](QPainter &painter) { paintOverlay(painter, size, overlay, Colours()); }};
}

} // namespace bufscope
