#include "views/graph/GraphPanel.h"

#include "views/common/Widgets.h"

#include <QAction>
#include <QToolButton>

namespace bufscope {
namespace {

NodeId findNode(const Graph &graph, const std::function<bool(const Node &)> &matches) {
  const auto found = std::ranges::find_if(graph.nodes, matches);
  return found == graph.nodes.end() ? NodeId() : NodeId(found - graph.nodes.begin());
}

} // namespace

GraphPanel::GraphPanel(Session &session, Selection &selection, const QString &name)
    : Panel(session, selection, name), surface(new GraphCanvas(name)), title(plainLabel()),
      finder(new FindBar([this](const QString &text) { return surface->find(text); },
                         [this](int match) { surface->showMatch(match); })) {
  setFocusProxy(surface);
}

void GraphPanel::arrange(std::initializer_list<QWidget *> controls) {
  QWidget *tools = bar(controls);
  tools->layout()->addWidget(title);
  auto addButton = [&](const QString &iconName, const QString &text,
                       const QList<QKeySequence> &keys, auto act) {
    tools->layout()->addWidget(toolButton(iconName, text, surface, act, keys));
  };
  addButton("zoom-out", tr("Zoom out"), {Qt::Key_Minus}, [this] { surface->zoomBy(0.8); });
  addButton("zoom-in", tr("Zoom in"), {Qt::Key_Plus, Qt::Key_Equal},
            [this] { surface->zoomBy(1.25); });
  addButton("arrows-fullscreen", tr("Fit"), {Qt::Key_0}, [this] { surface->fit(); });
  surface->setContextMenuPolicy(Qt::ActionsContextMenu);
  column({tools, surface, finder}, this);
}

void GraphPanel::draw(std::function<Graph()> build, std::function<bool(const Node &)> centre) {
  drawing.run([build = std::move(build)] { return layOut(build()); },
              [this, centre = std::move(centre)](Result<Drawing> laidOut) {
                if (!laidOut || laidOut->graph.nodes.empty())
                  return showMessage(laidOut ? tr("There is nothing to draw here.")
                                             : qt(laidOut.error().message));
                title->setText(qt(laidOut->graph.title));
                const NodeId start = findNode(laidOut->graph, centre);
                surface->setDrawing(std::move(*laidOut), start);
                surface->setSelected(start);
                finder->searchAgain();
              });
}

void GraphPanel::showMessage(const QString &message) {
  drawing.cancel();
  title->clear();
  surface->setPlaceholder(message);
}

bool GraphPanel::markNode(const std::function<bool(const Node &)> &matches) {
  surface->setSelected(findNode(surface->drawing().graph, matches));
  return static_cast<bool>(surface->selected());
}

} // namespace bufscope
