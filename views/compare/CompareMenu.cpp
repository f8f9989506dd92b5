// The menu for work on more than one run: comparing and reducing.
#include "views/compare/ComparePanel.h"
#include "views/compare/ReduceDialog.h"
#include "views/findings/ReportPanel.h"
#include "views/memory/MemoryFocus.h"
#include "views/window/Menus.h"

#include <QMainWindow>
#include <QMenuBar>

namespace bufscope {

void Menus::addCompareMenu() {
  QMenu *menu = window.menuBar()->addMenu(tr("&Compare"));
  auto *panel = panels.get<ComparePanel>();
  const Condition isOpen = [this] { return session.source() != nullptr; };
  add(
      menu, tr("&Pin this run as the baseline"), Qt::CTRL | Qt::Key_D, [panel] { panel->pin(); },
      [panel] { return panel->canPin(); });
  add(
      menu, tr("With another &file, or a saved baseline…"), Qt::CTRL | Qt::SHIFT | Qt::Key_D,
      [panel] { panel->askForFile(); }, isOpen);
  add(menu, tr("With another pipe&line…"), {}, [panel] { panel->askForPipeline(); }, isOpen);
  QMenu *others = menu->addMenu(tr("With a pr&eset"));
  panel->offerPresets(others);
  conditions.emplace_back(others->menuAction(), isOpen);
  add(
      menu, tr("&Save baseline…"), {}, [panel] { panel->askWhereToSave(); },
      [panel] { return panel->hasBaseline(); });
  connect(panel, &ComparePanel::wanted, this, [this, panel] { panels.bringUp(panel); });
  connect(panel, &ComparePanel::baselineChanged, this, &Menus::updateEnabled);

  auto startReduction = [this](const Shared<Finding> &finding, StepId step) {
    (new ReduceDialog(
         &window, session, finding,
         {.options = session.options(), .memory = panels.memory().options(), .step = step}))
        ->show();
  };
  const auto selected = std::make_shared<std::pair<Shared<Finding>, StepId>>();
  auto select = [this, selected](const Shared<Finding> &finding, StepId step) {
    *selected = {finding, step};
    updateEnabled();
  };
  menu->addSeparator();
  add(
      menu, tr("&Reduce the selected finding…"), Qt::CTRL | Qt::Key_R,
      [startReduction, selected] { startReduction(selected->first, selected->second); },
      [selected] { return selected->first != nullptr; });
  connect(&session, &Session::restarted, this, [select] { select(nullptr, {}); });
  for (Panel *any : panels.all())
    if (auto *table = qobject_cast<ReportPanel *>(any)) {
      connect(table, &ReportPanel::findingShown, this, select);
      connect(table, &ReportPanel::reductionWanted, this, startReduction);
    }
}

} // namespace bufscope
