#include "core/graph/MemoryGraphs.h"

#include "core/explain/MemorySentences.h"
#include "core/explain/Words.h"

namespace bufscope {
namespace {

constexpr std::size_t mostNodes = 28;
constexpr std::size_t mostArgumentsEach = 3;

class ReuseBuilder {
public:
  explicit ReuseBuilder(const FunctionPlan &plan)
      : plan(plan), reuses(reuseTemporaries(plan)), arguments(argumentBuffers(plan)) {}

  Graph build(BufferId centre) && {
    std::int64_t saved = 0;
    for (const Reuse &reuse : reuses)
      saved = plus(saved, reuse.savedBytes);
    graph.title = "@" + plan.facts().name + ": " +
                  counted(std::ssize(reuses), "temporary", "temporaries") +
                  " could reuse another, which saves " + sizeText(saved) + " of allocations";
    if (!centre && !reuses.empty())
      centre = std::ranges::max(reuses, {}, &Reuse::savedBytes).taker;
    const std::vector<BufferId> shown = nearest(centre);
    for (const BufferId id : shown)
      nodeFor(id);
    for (const Reuse &reuse : reuses)
      addReuse(reuse);
    // With many buffers, the candidates among the arguments are drawn for the centre alone.
    for (const BufferId id : shown)
      if (id == centre || shown.size() <= mostNodes / 3)
        addArguments(id);
    return std::move(graph);
  }

private:
  std::vector<BufferId> nearest(BufferId centre) const {
    std::vector<BufferId> heap;
    for (const BufferId id : plan.facts().buffers.ids())
      if (plan[id].storage == Storage::Heap && plan[id].callee.empty())
        heap.push_back(id);
    if (heap.size() <= mostNodes)
      return heap;
    const auto at = std::ranges::lower_bound(heap, centre) - heap.begin();
    const auto count = static_cast<std::ptrdiff_t>(mostNodes / 2);
    const auto first = std::clamp<std::ptrdiff_t>(at - (count / 2), 0, std::ssize(heap) - count);
    return {heap.begin() + first, heap.begin() + first + count};
  }

  NodeId nodeFor(BufferId id) {
    const auto [known, isNew] = nodes.try_emplace(id);
    const Buffer &buffer = plan[id];
    if (isNew)
      known->second = graph.nodes.add(
          {.shape = buffer.storage == Storage::Argument ? Node::Shape::Op : Node::Shape::Value,
           .title = buffer.at.label,
           .detail =
               (buffer.storage == Storage::Argument ? "argument, " : "") + bufferSizeText(plan, id),
           .badge = buffer.reuseOutput >= 0 ? "result #" + std::to_string(buffer.reuseOutput) : "",
           .hue = buffer.storage == Storage::Argument ? -1 : hueOf(buffer),
           .op = buffer.at.op,
           .value = buffer.at.value});
    return known->second;
  }

  void addReuse(const Reuse &reuse) {
    const bool hasDonor = nodes.contains(reuse.donor);
    const bool hasTaker = nodes.contains(reuse.taker);
    if (hasDonor != hasTaker)
      ++graph.nodes[nodes[hasDonor ? reuse.donor : reuse.taker]].hidden;
    if (hasDonor && hasTaker)
      graph.edges.add(
          {nodes[reuse.donor], nodes[reuse.taker], Edge::Kind::Reuse,
           "saves " + sizeText(reuse.savedBytes) + (reuse.isInPlace ? ", in place" : "")});
  }

  void addArguments(BufferId id) {
    std::vector<std::pair<Fit, BufferId>> candidates;
    for (const int index : plan[id].reuseInputs)
      candidates.emplace_back(fitOf(plan, id, arguments.at(index)), arguments.at(index));
    std::ranges::sort(candidates);
    graph.nodes[nodeFor(id)].hidden +=
        static_cast<int>(candidates.size() - std::min(candidates.size(), mostArgumentsEach));
    candidates.resize(std::min(candidates.size(), mostArgumentsEach));
    for (const auto &[fit, argument] : candidates)
      graph.edges.add(
          {nodeFor(argument), nodeFor(id),
           fit == Fit::Fits ? Edge::Kind::Candidate : Edge::Kind::Unfit,
           fit == Fit::Fits ? "saves " + sizeText(plan.size(id)) : std::string(fitText(fit))});
  }

  const FunctionPlan &plan;
  std::vector<Reuse> reuses;
  std::vector<BufferId> arguments;
  std::map<BufferId, NodeId> nodes;
  Graph graph;
};

std::string namesOf(const FunctionPlan &plan, const std::vector<BufferId> &buffers) {
  constexpr std::size_t mostNames = 5;
  std::string text;
  for (std::size_t index = 0; index < std::min(buffers.size(), mostNames); ++index)
    text += " " + plan[buffers[index]].at.label;
  if (buffers.size() > mostNames)
    text += " +" + std::to_string(buffers.size() - mostNames);
  return buffers.empty() ? " none" : text;
}

} // namespace

Graph buildReuseGraph(const FunctionPlan &plan, BufferId centre) {
  return ReuseBuilder(plan).build(centre);
}

Graph buildLivenessGraph(const FunctionPlan &plan, OpId centre) {
  const auto &blocks = plan.facts().blocks;
  Graph graph{.title = "@" + plan.facts().name + ": " +
                       counted(static_cast<std::int64_t>(blocks.size()), "block", "blocks")};
  const auto after = static_cast<std::size_t>(
      std::ranges::upper_bound(blocks, centre, {},
                               [](const BlockLiveness &b) { return b.span.first; }) -
      blocks.begin());
  const std::size_t first = std::min(after - std::min(after, mostNodes / 2),
                                     blocks.size() - std::min(blocks.size(), mostNodes));
  std::map<BlockId, NodeId> nodes;
  for (const BlockId id :
       IdRange<BlockId>{BlockId(first), BlockId(std::min(first + mostNodes, blocks.size()))})
    for (BlockId shown = id; shown && !nodes.contains(shown); shown = blocks[shown].parent) {
      const BlockLiveness &block = blocks[shown];
      nodes[shown] =
          graph.nodes.add({.shape = Node::Shape::Op,
                           .title = block.title,
                           .detail = "out:" + namesOf(plan, block.liveOut),
                           .badge = "in:" + namesOf(plan, block.liveIn),
                           .op = block.span.first,
                           .span = {block.span.first, OpId(block.span.last.index() + 1)}});
    }
  if (nodes.size() < blocks.size())
    graph.title += ", of which " + std::to_string(nodes.size()) + " near the selection are shown";
  for (const auto &[id, node] : nodes) {
    if (blocks[id].parent)
      graph.edges.add(
          {.from = nodes.at(blocks[id].parent), .to = node, .kind = Edge::Kind::Region});
    for (const BlockId next : blocks[id].successors)
      if (nodes.contains(next))
        graph.edges.add({.from = node, .to = nodes.at(next), .kind = Edge::Kind::Branch});
  }
  return graph;
}

} // namespace bufscope
