// The alias graph around the selection, or of its whole function.
#pragma once

#include "core/graph/AliasGraph.h"
#include "views/graph/GraphPanel.h"

class QCheckBox;

namespace bufscope {

class AliasPanel : public GraphPanel {
  Q_OBJECT

public:
  AliasPanel(Session &session, Selection &selection);

  const AliasView &view() const { return wanted; }

protected:
  void refresh() override;
  void reset() override;

private:
  void redraw(OpId centre, ValueId value);
  void pick(NodeId node);
  void toggle(NodeId node);
  void foldAll();

  QCheckBox *whole;
  Shared<Decisions> shown;
  AliasView wanted;
  int seenMoves = -1;
};

} // namespace bufscope
