// Every alloc, alloca, copy and clone at the selected step.
#pragma once

#include "views/findings/ReportPanel.h"

namespace bufscope {

class AllocationsPanel : public ReportPanel {
  Q_OBJECT

public:
  AllocationsPanel(Session &session, Selection &selection);

protected:
  void refresh() override;
  StepId wantedStep() const override;
  void reportArrived() override;
  void choose(std::size_t row) override;
  void open(std::size_t row) override { goToCause(findingAt(row)); }
  void describeRow(std::size_t row) override;
  QString summarize(const std::vector<std::size_t> &rows) const override;

private:
  const Finding &findingAt(std::size_t row) const;
};

} // namespace bufscope
