// What each op really allocated, copied and freed in a run.
#pragma once

#include "core/execute/Execution.h"
#include "views/common/TablePanel.h"

namespace bufscope {

class TracePanel : public TablePanel {
  Q_OBJECT

public:
  TracePanel(Session &session, Selection &selection);

  /// Null empties it.
  void present(Shared<Execution> execution);

protected:
  void refresh() override {}
  void choose(std::size_t row) override;
  void describeRow(std::size_t row) override;
  QString summarize(const std::vector<std::size_t> &rows) const override;

private:
  Shared<Execution> shown;
};

} // namespace bufscope
