#include "views/window/Panels.h"

#include "views/code/ConversionPanel.h"
#include "views/code/DiffPanel.h"
#include "views/code/IrPanel.h"
#include "views/code/SourcePanel.h"
#include "views/compare/ComparePanel.h"
#include "views/decisions/DecisionsPanel.h"
#include "views/findings/AllocationsPanel.h"
#include "views/findings/ContractsPanel.h"
#include "views/findings/EmptiesPanel.h"
#include "views/findings/FindingsPanel.h"
#include "views/findings/HistoryPanel.h"
#include "views/fixes/FixesPanel.h"
#include "views/graph/AliasPanel.h"
#include "views/memory/BuffersPanel.h"
#include "views/memory/MemoryGraphPanels.h"
#include "views/memory/PlacementPanel.h"
#include "views/memory/StepPlotPanel.h"
#include "views/memory/TimelinePanel.h"
#include "views/notes/NotesPanel.h"
#include "views/pipeline/PipelinePanel.h"
#include "views/run/RunPanel.h"
#include "views/steps/StepsPanel.h"

#include <QApplication>
#include <QDockWidget>
#include <QMainWindow>
#include <QTabBar>
#include <QTabWidget>

namespace bufscope {

Panels::Panels(QMainWindow &window, Session &session, Selection &selection)
    : window(window), memoryFocus(new MemoryFocus(session, selection, &window)) {
  group({new IrPanel(session, selection), new DiffPanel(session, selection),
         new SourcePanel(session, selection), new AliasPanel(session, selection),
         new ReusePanel(session, selection, memory()),
         new LivenessPanel(session, selection, memory()), new RunPanel(session, selection),
         new FixesPanel(session, selection), new ComparePanel(session, selection, memory()),
         new ConversionPanel(session, selection)});
  const auto offerConversion = [this, &session] {
    mainViews()->setTabVisible(mainViews()->indexOf(get<ConversionPanel>()),
                               session.run().tool.version.starts_with("IREE"));
  };
  offerConversion();
  QObject::connect(&session, &Session::pipelineChosen, mainViews(), offerConversion);
  QObject::connect(get<RunPanel>(), &RunPanel::measured, memoryFocus, &MemoryFocus::setMeasured);
  addDock(QObject::tr("Passes"), Qt::LeftDockWidgetArea,
          group({new StepsPanel(session, selection)}));
  addDock(QObject::tr("Pipeline, history and notes"), Qt::LeftDockWidgetArea,
          group({new PipelinePanel(session, selection), new HistoryPanel(session, selection),
                 new NotesPanel(session, selection)}));
  addDock(QObject::tr("Answers"), Qt::RightDockWidgetArea,
          group({new FindingsPanel(session, selection), new DecisionsPanel(session, selection),
                 new AllocationsPanel(session, selection), new EmptiesPanel(session, selection),
                 new ContractsPanel(session, selection)}));
  addDock(QObject::tr("Memory"), Qt::BottomDockWidgetArea,
          group({new TimelinePanel(session, selection, memory()),
                 new BuffersPanel(session, selection, memory()),
                 new PlacementPanel(session, selection, memory()),
                 new StepPlotPanel(session, selection, memory())}));
  window.setCorner(Qt::BottomLeftCorner, Qt::LeftDockWidgetArea);
}

/// Tabs within a dock, and not docks on top of each other: a covered dock still counts as visible.
QTabWidget *Panels::group(std::initializer_list<Panel *> members) {
  auto *tabs = new QTabWidget;
  tabs->setDocumentMode(true);
  tabs->setTabBarAutoHide(true);
  for (Panel *panel : members) {
    tabs->addTab(panel, panel->windowTitle());
    panels.push_back(panel);
  }
  tabs->tabBar()->setAccessibleName(QObject::tr("Main views"));
  return groups.emplace_back(tabs);
}

void Panels::addDock(const QString &name, Qt::DockWidgetArea area, QTabWidget *content) {
  auto *dock = new QDockWidget(name, &window);
  dock->setObjectName(name + " dock");
  dock->setWidget(content);
  content->tabBar()->setAccessibleName(name);
  window.addDockWidget(area, dock);
  docks.emplace_back(dock, area);
}

void Panels::resetLayout() {
  for (const auto &[dock, area] : docks) {
    dock->setFloating(false);
    window.addDockWidget(area, dock);
    dock->show();
  }
  for (const auto &[dock, area] : docks) {
    if (area == Qt::BottomDockWidgetArea)
      window.resizeDocks({dock}, {window.height() * 3 / 10}, Qt::Vertical);
    else
      window.resizeDocks({dock},
                         {window.width() * (area == Qt::LeftDockWidgetArea ? 28 : 29) / 100},
                         Qt::Horizontal);
  }
  window.resizeDocks({docks[0].first, docks[1].first}, {300, 220}, Qt::Vertical);
}

void Panels::setDocksVisible(bool visible) {
  for (const auto &[dock, area] : docks)
    dock->setVisible(visible);
}

bool Panels::showsDocks() const {
  return std::ranges::any_of(docks, [](const auto &dock) { return !dock.first->isHidden(); });
}

QTabWidget *Panels::tabsOf(Panel *panel) const {
  return *std::ranges::find_if(groups, [&](QTabWidget *tabs) { return tabs->indexOf(panel) >= 0; });
}

Panels::Area Panels::areaOf(Panel *panel) const {
  for (const auto &[dock, area] : docks)
    if (dock->widget() == tabsOf(panel))
      return area == Qt::BottomDockWidgetArea ? Area::Bottom : Area::Side;
  return Area::Middle;
}

void Panels::bringUp(Panel *panel) const {
  QTabWidget *tabs = tabsOf(panel);
  tabs->setCurrentWidget(panel);
  if (auto *dock = qobject_cast<QDockWidget *>(tabs->parentWidget())) {
    dock->show();
    dock->raise();
  }
}

void Panels::focus(Panel *panel) {
  auto takesKeys = [](const QWidget *widget) {
    return widget->isVisible() && widget->isEnabled() &&
           (widget->focusPolicy() & Qt::TabFocus) != 0;
  };
  QWidget *target = panel->focusProxy();
  if (!target || !takesKeys(target)) {
    const QList<QWidget *> inside = panel->findChildren<QWidget *>();
    const auto first = std::ranges::find_if(inside, takesKeys);
    target = first == inside.end() ? panel : *first;
  }
  // A dock may be floating.
  target->activateWindow();
  target->setFocus();
}

Panel *Panels::active() const {
  // While a dialog is closing, the window has yet to get the keyboard back.
  const QWidget *focused = QApplication::focusWidget();
  if (!focused || focused->window()->windowType() == Qt::Dialog)
    focused = window.focusWidget();
  for (Panel *panel : panels)
    if (panel->isAncestorOf(focused) && panel->canFind())
      return panel;
  return qobject_cast<Panel *>(mainViews()->currentWidget());
}

} // namespace bufscope
