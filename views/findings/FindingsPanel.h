// The findings, with repeats grouped. The window opens on the costliest.
#pragma once

#include "core/session/Lookahead.h"
#include "views/findings/ReportPanel.h"

namespace bufscope {

class FindingsPanel : public ReportPanel {
  Q_OBJECT

public:
  FindingsPanel(Session &session, Selection &selection);

protected:
  void reportArrived() override;
  void choose(std::size_t row) override;
  void open(std::size_t row) override;
  void describeRow(std::size_t row) override;
  QString summarize(const std::vector<std::size_t> &rows) const override;

private:
  const Finding &firstOf(std::size_t row) const {
    return report().findings[report().groups[row].members.front()];
  }
  void describeMember(std::size_t row, std::size_t member);

  Lookahead lookahead;
};

} // namespace bufscope
