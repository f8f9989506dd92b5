// The buffers of the function, with their lives and reuse candidates.
#pragma once

#include "views/common/TablePanel.h"
#include "views/memory/MemoryFocus.h"

namespace bufscope {

class BuffersPanel : public TablePanel {
  Q_OBJECT

public:
  BuffersPanel(Session &session, Selection &selection, MemoryFocus &focus);

protected:
  void refresh() override;
  void reset() override;
  void choose(std::size_t row) override { selection().goTo((*shown)[BufferId(row)].at); }
  void describeRow(std::size_t row) override;
  QString summarize(const std::vector<std::size_t> &rows) const override;

private:
  MemoryFocus &focus;
  Shared<FunctionPlan> asked;
  Shared<FunctionPlan> shown;
  Latest tabulating;
};

} // namespace bufscope
