// Which allocs and frees the selected step moved, and what that did to the peak.
#pragma once

#include "core/explain/Placement.h"
#include "views/common/TablePanel.h"
#include "views/memory/MemoryFocus.h"

namespace bufscope {

class PlacementPanel : public TablePanel {
  Q_OBJECT

public:
  PlacementPanel(Session &session, Selection &selection, MemoryFocus &focus);

protected:
  void refresh() override;
  void reset() override;
  void choose(std::size_t row) override;
  void describeRow(std::size_t row) override { details().paragraph(shown.changes[row].text); }
  QString summarize(const std::vector<std::size_t> &rows) const override;

private:
  MemoryFocus &focus;
  std::optional<std::pair<StepId, MemoryOptions>> asked;
  Placement shown;
  StepId shownStep;
  Latest comparing;
};

} // namespace bufscope
