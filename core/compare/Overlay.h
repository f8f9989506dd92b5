// The heap of one function in two runs, over one axis of time.
#pragma once

#include "core/compare/Comparison.h"
#include "core/export/Pictures.h"

namespace bufscope {

/// Time is stretched so that the allocs and copies that both runs have stand above each other.
struct Overlay {
  struct Side {
    std::string label;
    Curve curve;
    /// Where each op of the function is on the common axis.
    std::vector<int> places;
  };
  Overlay(const Comparison &comparison, std::size_t heap, const std::string &before,
          const std::string &after);

  /// Where the change is on the axis; -1 if it is in another function.
  int placeOf(const Delta &change) const;
  TimelineView view(QSizeF size) const;

  std::pair<const Heap *, const Heap *> heaps;
  Side before;
  Side after;
};

/// `cursor` is a place on the axis, or -1.
void paintOverlay(QPainter &painter, QSizeF size, const Overlay &overlay, const Colours &colours,
                  int cursor = -1);
/// It refers to its argument.
Picture pictureOf(const Overlay &overlay);

} // namespace bufscope
