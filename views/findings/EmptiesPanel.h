// The verdict of empty-tensor elimination on every tensor.empty.
#pragma once

#include "views/findings/ReportPanel.h"

namespace bufscope {

class EmptiesPanel : public ReportPanel {
  Q_OBJECT

public:
  EmptiesPanel(Session &session, Selection &selection);

protected:
  void choose(std::size_t row) override;
  void describeRow(std::size_t row) override;
  QString summarize(const std::vector<std::size_t> &rows) const override;
};

} // namespace bufscope
