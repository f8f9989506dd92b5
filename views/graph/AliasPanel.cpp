#include "views/graph/AliasPanel.h"

#include <QCheckBox>
#include <QToolButton>

namespace bufscope {
namespace {

std::function<bool(const Node &)> standsFor(OpId op, ValueId value) {
  return [op, value](const Node &node) {
    if (node.shape == Node::Shape::Folded)
      return op >= node.span.first && op < node.span.end;
    return value ? node.value == value : op && node.op == op;
  };
}

} // namespace

AliasPanel::AliasPanel(Session &session, Selection &selection)
    : GraphPanel(session, selection, tr("Alias graph")),
      whole(new QCheckBox(tr("Whole function"))) {
  auto *fold = new QToolButton;
  fold->setText(tr("Fold all"));
  fold->setToolTip(
      tr("A double click on a node opens it, or adds its neighbours. This undoes all of that."));
  fold->setAutoRaise(true);
  arrange({whole, fold});
  connect(fold, &QToolButton::clicked, this, &AliasPanel::foldAll);
  connect(whole, &QCheckBox::toggled, this, [this] {
    shown.reset();
    requestRefresh();
  });
  connect(&canvas(), &GraphCanvas::picked, this, &AliasPanel::pick);
  connect(&canvas(), &GraphCanvas::activated, this, &AliasPanel::toggle);
}

void AliasPanel::reset() {
  shown.reset();
  wanted = {};
  showMessage({});
}

void AliasPanel::refresh() {
  const Shared<Decisions> decisions = selection().decisions();
  if (!decisions) {
    const bool isComing = selection().decidingStep() || session().isRunning();
    const QString &problem = selection().decisionsError();
    shown.reset();
    showMessage(!problem.isEmpty() ? problem
                : isComing         ? tr("Analysing…")
                                   : tr("No step of this run runs One-Shot Bufferize."));
    return;
  }
  if (!selection().listing())
    return;
  const auto [op, value] = selection().focusIn(*decisions);
  const bool hasMoved = std::exchange(seenMoves, selection().moves()) != selection().moves();
  const DecisionId decision = selection().position().decision;
  const bool isOnDecision = decision && (*decisions)[decision].use.op == op;
  const Listing &text = decisions->listing();
  const bool isSameView =
      shown == decisions && (!hasMoved || !isOnDecision || decision == wanted.decision);
  if (isSameView &&
      (isDrawing() ? !hasMoved : !op || markNode(standsFor(op, isOnDecision ? ValueId() : value))))
    return;

  AliasView next{.decision = isOnDecision ? decision : DecisionId(),
                 .op = op,
                 .value = isOnDecision ? ValueId() : value,
                 .wholeFunction = whole->isChecked()};
  if (shown == decisions && next.wholeFunction && op && wanted.op &&
      text.ops[op].function == text.ops[wanted.op].function)
    next.opened = wanted.opened;
  if (shown == decisions && next == wanted)
    return;
  shown = decisions;
  wanted = std::move(next);
  redraw(wanted.op, wanted.value);
}

void AliasPanel::redraw(OpId centre, ValueId value) {
  draw([decisions = shown, view = wanted] { return buildAliasGraph(*decisions, view); },
       standsFor(centre, value));
}

void AliasPanel::pick(NodeId id) {
  if (!shown)
    return;
  const Node &node = canvas().drawing().graph.nodes[id];
  const Listing &text = shown->listing();
  selection().goTo(node.value ? refTo(text, node.value) : refTo(text, node.op),
                   selection().position().pointers);
}

void AliasPanel::toggle(NodeId id) {
  if (!shown)
    return;
  const Node &node = canvas().drawing().graph.nodes[id];
  if (node.shape == Node::Shape::Folded)
    wanted.opened.insert(node.span);
  else if (wanted.expanded.erase(node.op) == 0 && node.hidden > 0)
    wanted.expanded.insert(node.op);
  else if (const auto inner = std::ranges::find_if(
               wanted.opened.rbegin(), wanted.opened.rend(),
               [&](OpSpan span) { return node.op >= span.first && node.op < span.end; });
           inner != wanted.opened.rend())
    wanted.opened.erase(*inner);
  redraw(node.op, node.value);
}

void AliasPanel::foldAll() {
  wanted.expanded.clear();
  wanted.opened.clear();
  if (shown)
    redraw(wanted.op, wanted.value);
}

} // namespace bufscope
