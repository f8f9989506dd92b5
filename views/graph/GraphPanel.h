// What the panels that show a graph have in common: layout off the main thread, zoom and find.
#pragma once

#include "views/common/FindBar.h"
#include "views/common/Panel.h"
#include "views/graph/GraphCanvas.h"

class QLabel;

namespace bufscope {

class GraphPanel : public Panel {
  Q_OBJECT

public:
  GraphPanel(Session &session, Selection &selection, const QString &name);

  void startFind() override { finder->open(); }
  bool canFind() const override { return true; }
  void findNext(bool backwards) override { finder->next(backwards); }
  GraphCanvas &canvas() const { return *surface; }

protected:
  /// Adds the tool bar, with `controls` before the zoom buttons, and the canvas.
  void arrange(std::initializer_list<QWidget *> controls);
  /// Builds and lays out a graph in the background. `centre` picks the node to start on.
  void draw(std::function<Graph()> build, std::function<bool(const Node &)> centre);
  void showMessage(const QString &message);
  /// Selects the first node that matches, and returns whether there is one.
  bool markNode(const std::function<bool(const Node &)> &matches);
  bool isDrawing() const { return drawing.isWaiting(); }

private:
  GraphCanvas *surface;
  QLabel *title;
  FindBar *finder;
  Latest drawing;
};

} // namespace bufscope
