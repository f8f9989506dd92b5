// Builds the graph of tensors, their accesses and their alias sets.
#pragma once

#include "core/explain/Decisions.h"
#include "core/graph/Graph.h"

#include <set>

namespace bufscope {

struct AliasView {
  /// What to centre on. A decision comes with its conflict, and shows the sets as they were then.
  DecisionId decision;
  OpId op;
  ValueId value;
  /// Shows all of the function around the centre, folded as far as it must be.
  bool wholeFunction = false;
  /// Ops whose neighbours are added, and folded spans that are opened.
  std::set<OpId> expanded;
  std::set<OpSpan> opened;

  bool operator==(const AliasView &) const = default;
};

/// With no centre: the first out-of-place decision, or else the first function with tensors.
Graph buildAliasGraph(const Decisions &decisions, AliasView view);

} // namespace bufscope
