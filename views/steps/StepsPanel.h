// The pass list, which is the spine of the window.
#pragma once

#include "views/common/Panel.h"
#include "views/steps/StepsModel.h"

#include <set>

class QCheckBox;
class QTreeView;

namespace bufscope {

class StepsPanel : public Panel {
  Q_OBJECT

public:
  StepsPanel(Session &session, Selection &selection);

  /// To the next pass in the list. A pass that runs others is entered, and its functions are not.
  void step(bool backwards);

protected:
  void refresh() override;
  void resizeEvent(QResizeEvent *event) override;

private:
  void rebuild();
  void fitColumns();

  StepsModel *model;
  QTreeView *tree;
  QCheckBox *showUnchanged;
  bool isStale = true;
  bool isUpdating = false;
  /// The steps that the user has folded or unfolded.
  std::map<StepId, bool> unfolded;
  QTimer throttle{this};
};

} // namespace bufscope
