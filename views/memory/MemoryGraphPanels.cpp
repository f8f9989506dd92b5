#include "views/memory/MemoryGraphPanels.h"

#include "core/graph/MemoryGraphs.h"
#include "views/common/ProseView.h"

#include <QLayout>

#include <ranges>

namespace bufscope {

MemoryGraphPanel::MemoryGraphPanel(Session &session, Selection &selection, MemoryFocus &focus,
                                   const QString &name)
    : GraphPanel(session, selection, name), focus(focus) {
  arrange({});
  connect(&focus, &MemoryFocus::changed, this, &MemoryGraphPanel::requestRefresh);
  connect(&canvas(), &GraphCanvas::picked, this, [this](NodeId id) {
    const Node &node = canvas().drawing().graph.nodes[id];
    if (shown && !isDrawing())
      this->selection().goTo(
          {.state = shown->facts().at.state, .op = node.op, .value = node.value});
  });
  // A double click centres a large graph on the node, which the first click has selected.
  connect(&canvas(), &GraphCanvas::activated, this, [this] {
    shown.reset();
    requestRefresh();
  });
}

void MemoryGraphPanel::reset() {
  shown.reset();
  showMessage({});
}

void MemoryGraphPanel::refresh() {
  focus.update();
  if (!focus.function()) {
    if (focus.plan() || !focus.error().isEmpty())
      showMessage(focus.plan() ? tr("There is no function here.") : focus.error());
    shown.reset();
    return;
  }
  const auto matches = selectedNode();
  const bool hasMoved = std::exchange(drawnFor, {focus.buffer(), focus.time()}) != drawnFor;
  if (shown.get() == focus.function() && (!hasMoved || !matches || markNode(matches)))
    return;
  shown = {focus.plan(), focus.function()};
  draw([build = builder(), plan = shown] { return build(*plan); },
       matches ? matches : [](const Node &) { return false; });
}

ReusePanel::ReusePanel(Session &session, Selection &selection, MemoryFocus &focus)
    : MemoryGraphPanel(session, selection, focus, tr("Reuse")), details(new ProseView(selection)) {
  details->setFixedHeight(6 * fontMetrics().height());
  layout()->addWidget(details);
}

void ReusePanel::refresh() {
  MemoryGraphPanel::refresh();
  const std::vector<Prose> story = focus.story();
  details->begin();
  for (const Prose &paragraph : story | std::views::reverse)
    details->paragraph(paragraph);
  if (story.size() < 2)
    details->aside(tr("Select two buffers in turn to see why they can or cannot share."));
  details->finish();
}

std::function<Graph(const FunctionPlan &)> ReusePanel::builder() const {
  return
      [centre = focus.buffer()](const FunctionPlan &plan) { return buildReuseGraph(plan, centre); };
}

std::function<bool(const Node &)> ReusePanel::selectedNode() const {
  if (!focus.buffer())
    return nullptr;
  return [value = (*focus.function())[focus.buffer()].at.value](const Node &node) {
    return node.value == value;
  };
}

std::function<Graph(const FunctionPlan &)> LivenessPanel::builder() const {
  return [centre = focus.time()](const FunctionPlan &plan) {
    return buildLivenessGraph(plan, centre);
  };
}

std::function<bool(const Node &)> LivenessPanel::selectedNode() const {
  OpId innermost;
  for (const BlockLiveness &block : focus.function()->facts().blocks)
    if (block.span.contains(focus.time()))
      innermost = block.span.first;
  if (!innermost)
    return nullptr;
  return [innermost](const Node &node) { return node.op == innermost; };
}

} // namespace bufscope
