// What became of the selected value in each step.
#pragma once

#include "views/common/Panel.h"

namespace bufscope {

class ProseView;

class HistoryPanel : public Panel {
  Q_OBJECT

public:
  HistoryPanel(Session &session, Selection &selection);

protected:
  void refresh() override;
  void reset() override;

private:
  void showNote(const QString &note);
  void present(const Biography &biography);

  ProseView *page;
  Ref asked;
  /// The values of the story on show, so that following its links does not replace it.
  std::vector<Ref> told;
  Latest asking;
};

} // namespace bufscope
