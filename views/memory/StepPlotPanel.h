// The heap peak and the copied bytes after each step.
#pragma once

#include "core/explain/Placement.h"
#include "views/common/Panel.h"
#include "views/memory/MemoryFocus.h"

namespace bufscope {

class StepPlotPanel : public Panel {
  Q_OBJECT

public:
  StepPlotPanel(Session &session, Selection &selection, MemoryFocus &focus);

  const std::vector<StepFigures> &figures() const { return shown; }

protected:
  void refresh() override;
  void reset() override;
  void paintEvent(QPaintEvent *event) override;
  void mousePressEvent(QMouseEvent *event) override;

private:
  MemoryFocus &focus;
  std::optional<MemoryOptions> asked;
  std::vector<StepFigures> shown;
  QString note;
  Latest measuring;
};

} // namespace bufscope
