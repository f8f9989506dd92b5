// Paints a laid-out graph, for the window and for exports alike.
#pragma once

#include "core/graph/Colours.h"
#include "core/graph/Layout.h"

#include <set>

class QPainter;

namespace bufscope {

struct Emphasis {
  NodeId selected;
  NodeId hovered;
  std::set<NodeId> found;
};

void paintGraph(QPainter &painter, const Drawing &drawing, const Colours &colours,
                const Emphasis &emphasis = {});

/// A sample of each kind of edge in `graph`, in a row from `origin`. Returns its width.
double paintLegend(QPainter &painter, QPointF origin, const Graph &graph, const Colours &colours);

} // namespace bufscope
