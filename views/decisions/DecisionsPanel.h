// One-Shot's decisions in the order made, to be stepped through like a program in a debugger.
#pragma once

#include "views/common/TablePanel.h"

namespace bufscope {

class DecisionsPanel : public TablePanel {
  Q_OBJECT

public:
  DecisionsPanel(Session &session, Selection &selection);

  void step(bool backwards, bool onlyOutOfPlace);
  /// To the first decision on the selected op, or on the nearest op after it that has one.
  void runToSelectedOp();

protected:
  void refresh() override;
  void reset() override;
  void choose(std::size_t row) override { selection().goToDecision(*shown, DecisionId(row)); }
  void describeRow(std::size_t row) override;
  QString summarize(const std::vector<std::size_t> &rows) const override;

private:
  /// Calls `action` now, or once the decisions are there.
  void withDecisions(std::function<void(const Decisions &)> action);
  void describeUnavoidable();

  Shared<Decisions> shown;
  Shared<Decisions> asked;
  std::function<void(const Decisions &)> postponed;
  Latest tabulating;
};

} // namespace bufscope
