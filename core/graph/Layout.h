// Gets coordinates for a graph from Graphviz. `dot` runs as a child process, so that it can neither
// crash nor hang its caller.
#pragma once

#include "core/graph/Graph.h"
#include "core/model/Result.h"

#include <QPolygonF>
#include <QRectF>

namespace bufscope {

/// The drawing uses a fixed-width font, so sizes follow from the lengths of texts.
inline constexpr double graphFontPixels = 12;
inline constexpr double graphCharacterWidth = 7.3;
inline constexpr double graphLineHeight = 15;

struct EdgePath {
  /// The points of a cubic spline, and the tip of the arrow after it.
  QPolygonF spline;
  QPointF tip;
  QPointF labelCentre;
};

/// A graph with its geometry, in pixels from the top left.
struct Drawing {
  Graph graph;
  QSizeF size;
  Table<NodeId, QRectF> nodes;
  Table<EdgeId, EdgePath> edges;
  Table<ClusterId, QRectF> clusters;

  NodeId nodeAt(QPointF point) const;
};

/// The graph with its texts and styles, for users' own Graphviz.
std::string toDot(const Graph &graph);
/// Blocks until `dot` is done.
Result<Drawing> layOut(Graph graph);

} // namespace bufscope
