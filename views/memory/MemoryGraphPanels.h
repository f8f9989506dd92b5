// The reuse graph and the liveness graph of the function that the user is in.
#pragma once

#include "views/graph/GraphPanel.h"
#include "views/memory/MemoryFocus.h"

namespace bufscope {

class ProseView;

class MemoryGraphPanel : public GraphPanel {
  Q_OBJECT

public:
  MemoryGraphPanel(Session &session, Selection &selection, MemoryFocus &focus, const QString &name);

protected:
  void refresh() override;
  void reset() override;
  /// Both are for the present focus. The builder runs off the main thread.
  virtual std::function<Graph(const FunctionPlan &)> builder() const = 0;
  /// Empty if nothing is selected.
  virtual std::function<bool(const Node &)> selectedNode() const = 0;

  MemoryFocus &focus;

private:
  Shared<FunctionPlan> shown;
  std::pair<BufferId, OpId> drawnFor;
};

class ReusePanel : public MemoryGraphPanel {
  Q_OBJECT

public:
  ReusePanel(Session &session, Selection &selection, MemoryFocus &focus);

protected:
  void refresh() override;
  std::function<Graph(const FunctionPlan &)> builder() const override;
  std::function<bool(const Node &)> selectedNode() const override;

private:
  ProseView *details;
};

class LivenessPanel : public MemoryGraphPanel {
  Q_OBJECT

public:
  LivenessPanel(Session &session, Selection &selection, MemoryFocus &focus)
      : MemoryGraphPanel(session, selection, focus, tr("Liveness")) {}

protected:
  std::function<Graph(const FunctionPlan &)> builder() const override;
  std::function<bool(const Node &)> selectedNode() const override;
};

} // namespace bufscope
