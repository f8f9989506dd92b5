// Live bytes over program order, above the buffers, beside a list of who is alive.
#pragma once

#include "views/common/Panel.h"
#include "views/memory/MemoryFocus.h"
#include "views/memory/TimelineCanvas.h"

class QComboBox;
class QLabel;
class QLineEdit;

namespace bufscope {

class ProseView;

class TimelinePanel : public Panel {
  Q_OBJECT

public:
  TimelinePanel(Session &session, Selection &selection, MemoryFocus &focus);

  TimelineCanvas &canvas() const { return *surface; }
  TimelineMode mode() const;
  /// The title of the pool on show.
  std::string poolTitle() const;

protected:
  void refresh() override;
  void reset() override;

private:
  void connectControls();
  void fillChoosers(const FunctionPlan &function);
  const Pool *chosenPool(const FunctionPlan &function) const;
  void bind();
  void showDetails(const FunctionPlan &function, const Pool &pool);

  MemoryFocus &focus;
  QComboBox *functions;
  QComboBox *pools;
  QComboBox *modes;
  QLabel *figures;
  QLineEdit *bindings;
  TimelineCanvas *surface;
  ProseView *details;
  /// Keeps the pointers below meaningful.
  Shared<MemoryPlan> listedPlan;
  const FunctionPlan *listed = nullptr;
  std::optional<std::pair<const Pool *, TimelineMode>> drawn;
  QString wantedPool;
  Latest building;
};

} // namespace bufscope
