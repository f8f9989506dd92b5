// What the selected step changed, side by side.
#pragma once

#include "core/explain/Diff.h"
#include "views/code/CodePanel.h"

namespace bufscope {

class DiffPanel : public CodePanel {
  Q_OBJECT

public:
  DiffPanel(Session &session, Selection &selection);

  void goToNextChange(bool backwards);
  void setWrapping(bool wraps) override;

protected:
  void refresh() override;
  void reset() override;

private:
  struct Comparison {
    Shared<Listing> before;
    Shared<Listing> after;
    std::vector<DiffRow> rows;
  };

  void clear(const QString &why);
  void present(Comparison comparison);
  void revealSelection();
  void decorate(bool isAfter, int row, const Colours &colours, LineDecor &decor) const;

  CodeView *earlier;
  Comparison shown;
  std::optional<std::tuple<StepId, StateId>> asked;
  Latest comparing;
};

} // namespace bufscope
