// A graph to be drawn, with nothing in it about where things go.
#pragma once

#include "core/model/Analysis.h"

#include <string>
#include <vector>

namespace bufscope {

using NodeId = Id<struct NodeTag>;
using EdgeId = Id<struct EdgeTag>;
using ClusterId = Id<struct ClusterTag>;

/// A run of ops in the order of the text, from `first` up to but not including `end`.
struct OpSpan {
  OpId first;
  OpId end;
  auto operator<=>(const OpSpan &) const = default;
};

struct Node {
  enum class Shape : std::uint8_t { Value, Op, Folded };
  Shape shape = Shape::Value;
  std::string title;
  std::string detail;
  /// A word above the node, such as its role in a conflict.
  std::string badge;
  bool alarming = false;
  /// Chooses the colour; -1 for none.
  int hue = -1;
  ClusterId cluster;

  OpId op;
  ValueId value;
  /// For a folded node: what it stands for.
  OpSpan span;
  /// How many of its neighbours are not shown.
  int hidden = 0;
};

struct Edge {
  enum class Kind : std::uint8_t {
    /// An access that leads to no alias.
    Use,
    /// Both ends are the same whole buffer.
    Equivalent,
    /// The ends may share a buffer, or a part of one.
    Aliasing,
    /// It would have been an alias, but the head has a buffer of its own.
    Broken,
    /// The analysis has not come to it yet.
    Undecided,
    /// From a definition to the conflicting write, or from that to the later read.
    Conflict,
    /// The head could take over the memory of a dead temporary.
    Reuse,
    /// Likewise that of an argument; or it could, but for its size or layout.
    Candidate,
    Unfit,
    /// From a block to the next, and to a region of one of its ops.
    Branch,
    Region,
    /// From an op to one of its several results.
    Result
  };
  NodeId from;
  NodeId to;
  Kind kind = Kind::Use;
  std::string label;
  /// It lies on the path that the selection is about.
  bool stressed = false;
  DecisionId decision;
};

struct Cluster {
  std::string title;
  int hue = -1;
};

struct Graph {
  std::string title;
  Table<NodeId, Node> nodes;
  Table<EdgeId, Edge> edges;
  Table<ClusterId, Cluster> clusters;
};

} // namespace bufscope
