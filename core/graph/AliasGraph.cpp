#include "core/graph/AliasGraph.h"

#include "core/explain/Words.h"

#include <map>

namespace bufscope {
namespace {

/// Graphviz needs under 50 ms for this many, and a person can still read them.
constexpr std::size_t mostNodes = 36;
constexpr std::size_t foldedParts = 12;
constexpr std::size_t mostNeighbours = 8;

/// What gets a node: a tensor, or an op that uses tensors and does not have exactly one as result.
struct Item {
  OpId op;
  ValueId value;
  auto operator<=>(const Item &) const = default;
};

class Builder {
public:
  Builder(const Decisions &decisions, AliasView view)
      : decisions(decisions), text(decisions.listing()), view(std::move(view)) {
    for (const DecisionId id : decisions.analysis().decisions.ids())
      users[decisions[id].value].push_back(id);
  }

  Graph build() && {
    chooseCentre();
    sets = decisions.stateAfter(view.decision);
    if (view.wholeFunction)
      addFunction();
    else
      addNeighbourhood();
    addEdges();
    addClusters();
    if (conflict)
      markConflict(*conflict);
    if (view.decision)
      for (const ValueId value : decisions[view.decision].notWritable)
        badge(itemOf(value), "not writable");
    return std::move(graph);
  }

private:
  bool isTensor(ValueId value) const { return text.values[value].type.starts_with("tensor"); }

  Item itemOf(ValueId value) const { return {text.values[value].owner, value}; }

  Item itemOf(OpId op) const {
    const auto &results = text.ops[op].results;
    const auto isIt = [&](ValueId result) { return isTensor(result); };
    const bool isValue = std::ranges::count_if(results, isIt) == 1 &&
                         std::ranges::none_of(text.ops[op].arguments, isIt);
    return {op, isValue ? *std::ranges::find_if(results, isIt) : ValueId()};
  }

  /// Where a decision's edge ends: at the aliases of a terminator or loop, else at its op.
  std::vector<Item> headsOf(const Decision &decision) const {
    std::vector<Item> heads;
    heads.reserve(decision.aliases.size() + 1);
    for (const Alias &alias : decision.aliases)
      heads.push_back(itemOf(alias.value));
    if (heads.empty() || text.values[decision.aliases.front().value].owner != decision.use.op)
      heads.push_back(itemOf(decision.use.op));
    return heads;
  }

  void chooseCentre() {
    const Analysis &analysis = decisions.analysis();
    if (!view.decision && !view.op && !view.value && !analysis.unavoidable) {
      const auto first = std::ranges::find_if(analysis.decisions, &Decision::outOfPlace);
      if (first != analysis.decisions.end() && !view.wholeFunction)
        view.decision = DecisionId(first - analysis.decisions.begin());
      else if (!analysis.decisions.empty())
        view.op = analysis.decisions[DecisionId(0)].use.op;
      view.wholeFunction |= !view.decision;
    }
    conflict = view.decision ? decisions[view.decision].conflict : analysis.unavoidable;
    if (view.decision)
      view.op = decisions[view.decision].use.op;
    else if (view.value)
      view.op = text.values[view.value].owner;
    else if (!view.op && conflict)
      view.op = conflict->write.op;
  }

  std::vector<Item> neighboursOf(Item item) const {
    std::vector<Item> found;
    if (item == itemOf(item.op) || !item.value)
      for (const DecisionId id : decisions.onOp(item.op))
        found.push_back(itemOf(decisions[id].value));
    if (item != itemOf(item.op) && text.ops[item.op].function != item.op)
      found.push_back(itemOf(item.op));
    if (!item.value)
      for (const auto *values : {&text.ops[item.op].results, &text.ops[item.op].arguments})
        for (const ValueId value : *values)
          if (isTensor(value))
            found.push_back(itemOf(value));
    if (const auto uses = users.find(item.value); uses != users.end())
      for (const DecisionId id : uses->second)
        std::ranges::copy(headsOf(decisions[id]), std::back_inserter(found));
    return found;
  }

  void addNeighbourhood() {
    if (!view.op)
      return;
    const Item centre = view.value && isTensor(view.value) ? itemOf(view.value) : itemOf(view.op);
    graph.title = "around " + text.ops[view.op].label;
    std::set<Item> shown{centre};
    auto addPath = [&](const std::vector<DecisionId> &path) {
      for (const DecisionId id : path) {
        if (!id || shown.size() > mostNodes)
          continue;
        stressed.insert(id);
        shown.insert(itemOf(decisions[id].value));
        std::ranges::copy(headsOf(decisions[id]), std::inserter(shown, shown.end()));
      }
    };
    if (conflict) {
      shown.insert(
          {itemOf(conflict->definition), itemOf(conflict->write.op), itemOf(conflict->read.op)});
      for (const Use use : {conflict->write, conflict->read}) {
        addPath({decisions.find(use)});
        addPath(decisions.aliasPath(conflict->definition, decisions.valueOf(use), view.decision));
      }
    }
    if (view.decision) {
      addPath({view.decision});
      addPath(decisions.forcedBy(view.decision));
      for (const ValueId value : decisions[view.decision].notWritable)
        shown.insert(itemOf(value));
    }
    // A conflict is clearest with little around it. Anything else gets two rings of neighbours.
    std::vector<Item> ring{centre};
    for (int radius = conflict ? 1 : 2; radius > 0; --radius)
      for (const Item item : std::exchange(ring, {})) {
        const std::vector<Item> near = neighboursOf(item);
        for (std::size_t index = 0; index < near.size() && index < mostNeighbours; ++index)
          if (shown.size() < mostNodes / 2 && shown.insert(near[index]).second)
            ring.push_back(near[index]);
      }
    for (const OpId op : view.expanded) {
      std::size_t added = 0;
      for (const Item item : itemsIn({op, OpId(op.index() + 1)}))
        for (const Item near : neighboursOf(item))
          added += added < mostNodes && shown.insert(near).second ? 1 : 0;
    }
    for (const Item item : shown) {
      const std::vector<Item> near = neighboursOf(item);
      const std::set<Item> distinct(near.begin(), near.end());
      graph.nodes[addNode(item)].hidden = static_cast<int>(
          std::ranges::count_if(distinct, [&](Item other) { return !shown.contains(other); }));
    }
  }

  std::vector<Item> itemsIn(OpSpan span) const {
    std::vector<Item> items;
    for (const OpId op : IdRange<OpId>{span.first, span.end}) {
      if (!itemOf(op).value && !decisions.onOp(op).empty())
        items.push_back(itemOf(op));
      for (const auto *values : {&text.ops[op].results, &text.ops[op].arguments})
        for (const ValueId value : *values)
          if (isTensor(value))
            items.push_back(itemOf(value));
    }
    return items;
  }

  void addFunction() {
    if (!view.op)
      return;
    const OpId function = text.ops[view.op].function ? text.ops[view.op].function : OpId(0);
    graph.title = text.ops[function].label;
    addFolded({function, text.ops[function].end}, /*isOpen=*/true);
  }

  /// The ops of `span` that are not inside another of them, each with what it contains. The op that
  /// a span opens stands alone, for its arguments.
  std::vector<OpSpan> unitsOf(OpSpan span) const {
    std::vector<OpSpan> units;
    for (OpId op = span.first; op < span.end; op = units.back().end) {
      const bool opensSpan = op == span.first && text.ops[op].end >= span.end;
      units.push_back(
          {op, opensSpan ? OpId(op.index() + 1) : std::min(text.ops[op].end, span.end)});
    }
    std::erase_if(units, [&](OpSpan unit) { return itemsIn(unit).empty(); });
    return units;
  }

  void addFolded(OpSpan span, bool isOpen) {
    const std::vector<Item> items = itemsIn(span);
    isOpen |= view.opened.contains(span);
    if (items.size() == 1 ||
        (isOpen && (items.size() <= mostNodes || span.end.index() - span.first.index() == 1))) {
      for (const Item item : items)
        addNode(item);
      return;
    }
    if (!isOpen) {
      addFoldedNode(span, items);
      return;
    }
    std::vector<OpSpan> parts;
    const std::vector<OpSpan> units = unitsOf(span);
    for (const OpSpan unit : units)
      if (!parts.empty() && continuesChain(parts.back(), unit))
        parts.back().end = unit.end;
      else
        parts.push_back(unit);
    if (parts.size() == 1)
      parts = units;
    const std::size_t stride =
        parts.size() <= mostNodes ? 1 : (parts.size() + foldedParts - 1) / foldedParts;
    for (std::size_t first = 0; first < parts.size(); first += stride)
      addFolded({parts[first].first, parts[std::min(first + stride, parts.size()) - 1].end},
                /*isOpen=*/false);
  }

  bool continuesChain(OpSpan chain, OpSpan next) const {
    const ValueId last = itemOf(chain.first).value;
    const ValueId value = itemOf(next.first).value;
    return last && value && sets.aliasLeader[last] == sets.aliasLeader[value];
  }

  int hueOf(ValueId value) const { return value ? decisions.finalSetOf(value).toInt() : -1; }

  NodeId addNode(Item item) {
    const OpInfo &op = text.ops[item.op];
    Node node{.shape = Node::Shape::Op, .title = op.name, .op = item.op, .value = item.value};
    if (item.value) {
      const ValueInfo &value = text.values[item.value];
      const bool isArgument = std::ranges::find(op.results, item.value) == op.results.end();
      node.shape = Node::Shape::Value;
      node.title = value.name;
      node.detail = (isArgument ? "argument" : op.name) + ", " + sizeText(value.bytes);
    } else {
      node.detail =
          op.label != op.name ? op.label : (op.pos ? "line " + std::to_string(op.pos.line) : "");
    }
    return nodes[item] = graph.nodes.add(std::move(node));
  }

  void addFoldedNode(OpSpan span, const std::vector<Item> &items) {
    auto label = [&](Item item) {
      return item.value ? text.values[item.value].name : text.ops[item.op].label;
    };
    std::int64_t outOfPlace = 0;
    for (const OpId op : IdRange<OpId>{span.first, span.end})
      outOfPlace += std::ranges::count_if(
          decisions.onOp(op), [&](DecisionId id) { return decisions[id].outOfPlace(); });
    const bool isOneSet = std::ranges::all_of(
        items, [&](Item item) { return hueOf(item.value) == hueOf(items.front().value); });
    const NodeId node = graph.nodes.add(
        {.shape = Node::Shape::Folded,
         .title = label(items.front()) + " ... " + label(items.back()),
         .detail = counted(static_cast<std::int64_t>(items.size()), "node", "nodes") + " folded",
         .badge = outOfPlace > 0 ? numberText(outOfPlace) + " out of place" : "",
         .alarming = outOfPlace > 0,
         .hue = isOneSet ? hueOf(items.front().value) : -1,
         .op = span.first,
         .span = span});
    for (const Item item : items)
      nodes[item] = node;
  }

  NodeId nodeOf(Item item) const {
    const auto found = nodes.find(item);
    return found == nodes.end() ? NodeId() : found->second;
  }

  Edge::Kind kindOf(DecisionId id, Item head) const {
    const Decision &decision = decisions[id];
    const auto alias = std::ranges::find(decision.aliases, head.value, &Alias::value);
    const bool isPending =
        decision.verdict == Verdict::Undecided ||
        (view.decision && id > view.decision && decision.verdict != Verdict::Required);
    if (decision.outOfPlace() && !isPending)
      return Edge::Kind::Broken;
    if (alias == decision.aliases.end())
      return Edge::Kind::Use;
    if (isPending)
      return Edge::Kind::Undecided;
    return alias->equivalent ? Edge::Kind::Equivalent : Edge::Kind::Aliasing;
  }

  void addEdges() {
    std::map<std::pair<NodeId, NodeId>, std::pair<EdgeId, int>> bundles;
    auto add = [&](Edge edge) {
      if (!edge.from || !edge.to || edge.from == edge.to)
        return;
      if (graph.nodes[edge.from].shape != Node::Shape::Folded &&
          graph.nodes[edge.to].shape != Node::Shape::Folded) {
        graph.edges.add(std::move(edge));
        return;
      }
      auto &[bundle, count] = bundles[{edge.from, edge.to}];
      if (++count == 1)
        bundle = graph.edges.add({.from = edge.from, .to = edge.to, .kind = edge.kind});
      else
        graph.edges[bundle] = {
            .from = edge.from, .to = edge.to, .label = std::to_string(count) + " uses"};
    };
    for (const DecisionId id : decisions.analysis().decisions.ids()) {
      const Decision &decision = decisions[id];
      const NodeId from = nodeOf(itemOf(decision.value));
      if (!from)
        continue;
      std::string access = decision.reads ? "read" : "";
      if (decision.writes)
        access += access.empty() ? "write" : ", write";
      for (const Item head : headsOf(decision)) {
        const Edge::Kind kind = kindOf(id, head);
        const std::string cost = kind != Edge::Kind::Broken ? ""
                                 : decision.needsCopy       ? "copy"
                                                            : "new buffer";
        add({from, nodeOf(head), kind, access + (access.empty() || cost.empty() ? "" : ": ") + cost,
             stressed.contains(id), id});
      }
    }
    for (const auto &[item, node] : nodes)
      if (item.value && !itemOf(item.op).value)
        add({.from = nodeOf(itemOf(item.op)), .to = node, .kind = Edge::Kind::Result});
  }

  void addClusters() {
    std::map<ValueId, std::vector<NodeId>> bySet;
    for (const NodeId id : graph.nodes.ids())
      if (const ValueId value = graph.nodes[id].value)
        bySet[sets.aliasLeader[value]].push_back(id);
    for (const auto &[leader, members] : bySet) {
      const std::size_t size = sets.aliasesOf(leader).size();
      if (size < 2)
        continue;
      const int hue = hueOf(leader);
      std::string title = "alias set " + std::to_string(hue);
      if (members.size() < size)
        title += " (" + std::to_string(members.size()) + " of " + std::to_string(size) + ")";
      const ClusterId cluster = graph.clusters.add({title, hue});
      for (const NodeId member : members) {
        graph.nodes[member].cluster = cluster;
        graph.nodes[member].hue = hue;
      }
    }
  }

  NodeId badge(Item item, const std::string &role) {
    const NodeId id = nodeOf(item);
    if (id && graph.nodes[id].shape != Node::Shape::Folded) {
      Node &node = graph.nodes[id];
      node.badge += (node.badge.empty() ? "" : ", ") + role;
      node.alarming = true;
    }
    return id;
  }

  void markConflict(const Conflict &marked) {
    const NodeId definition = badge(itemOf(marked.definition), "1 definition");
    const NodeId write = badge(itemOf(marked.write.op), "2 conflicting write");
    const NodeId read = badge(itemOf(marked.read.op), "3 later read");
    for (const auto &[from, to] : {std::pair(definition, write), std::pair(write, read)})
      if (from && to && from != to)
        graph.edges.add({.from = from, .to = to, .kind = Edge::Kind::Conflict});
  }

  const Decisions &decisions;
  const Listing &text;
  AliasView view;
  std::optional<Conflict> conflict;
  AliasState sets;
  std::map<ValueId, std::vector<DecisionId>> users;
  std::set<DecisionId> stressed;
  std::map<Item, NodeId> nodes;
  Graph graph;
};

} // namespace

Graph buildAliasGraph(const Decisions &decisions, AliasView view) {
  return Builder(decisions, std::move(view)).build();
}

} // namespace bufscope
