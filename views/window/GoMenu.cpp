// The menus that move the selection: Go within a step, and Step through the run.
#include "views/code/DiffPanel.h"
#include "views/code/IrPanel.h"
#include "views/code/SourcePanel.h"
#include "views/decisions/DecisionsPanel.h"
#include "views/notes/NotesPanel.h"
#include "views/run/RunPanel.h"
#include "views/steps/StepsPanel.h"
#include "views/window/Menus.h"

#include <QMainWindow>
#include <QMenuBar>
#include <QToolBar>

namespace bufscope {

void Menus::addGoMenu() {
  QMenu *menu = window.menuBar()->addMenu(tr("&Go"));
  auto *ir = panels.get<IrPanel>();
  tools->addSeparator();
  addTool(add(
              menu, tr("&Back"), Qt::ALT | Qt::Key_Left, [this] { selection.goBack(); },
              [this] { return selection.canGoBack(); }),
          "arrow-left");
  addTool(add(
              menu, tr("&Forward"), Qt::ALT | Qt::Key_Right, [this] { selection.goForward(); },
              [this] { return selection.canGoForward(); }),
          "arrow-right");
  menu->addSeparator();
  QAction *definition = add(menu, tr("&Definition"), Qt::Key_F12, [ir] { ir->goToDefinition(); });
  const auto [nextUse, previousUse] =
      addPair(menu, tr("Next &use"), tr("Previous use"), Qt::CTRL | Qt::Key_U,
              [ir](bool back) { ir->goToNextUse(back); });
  QAction *source = add(menu, tr("&Source line"), Qt::CTRL | Qt::Key_L,
                        [this] { panels.bringUp(panels.get<SourcePanel>()); });
  ir->addActions({definition, nextUse, previousUse, source});
  ir->setContextMenuPolicy(Qt::ActionsContextMenu);
  addPair(menu, tr("Next &change in the diff"), tr("Previous change in the diff"), Qt::Key_F4,
          [this](bool back) {
            panels.bringUp(panels.get<DiffPanel>());
            panels.get<DiffPanel>()->goToNextChange(back);
          });
  menu->addSeparator();
  auto *notes = panels.get<NotesPanel>();
  ir->addAction(add(menu, tr("Book&mark this place"), Qt::CTRL | Qt::Key_M, [this, notes] {
    panels.bringUp(notes);
    notes->addBookmark();
  }));
  addPair(menu, tr("Next boo&kmark"), tr("Previous bookmark"), Qt::Key_F2,
          [notes](bool back) { notes->step(back); });
  menu->addSeparator();
  add(
      menu, tr("F&ind or filter"), QKeySequence::Find, [this] { panels.active()->startFind(); },
      [this] { return session.source() != nullptr; });
  addPair(menu, tr("Find &next"), tr("Find previous"), Qt::Key_F3,
          [this](bool back) { panels.active()->findNext(back); });
}

void Menus::addStepMenu() {
  QMenu *menu = window.menuBar()->addMenu(tr("&Step"));
  auto *decisions = panels.get<DecisionsPanel>();
  auto stepDecisions = [this, decisions](bool onlyOutOfPlace) {
    return [this, decisions, onlyOutOfPlace](bool back) {
      panels.bringUp(decisions);
      decisions->step(back, onlyOutOfPlace);
    };
  };
  const auto [nextPass, previousPass] =
      addPair(menu, tr("Next &pass"), tr("Previous pass"), Qt::Key_F8,
              [this](bool back) { panels.get<StepsPanel>()->step(back); });
  add(menu, tr("&First step"), Qt::ALT | Qt::Key_Home, [this] { selection.goToStep(StepId(0)); });
  add(menu, tr("&Last step"), Qt::ALT | Qt::Key_End,
      [this] { selection.goToStep(session.run().lastStep()); });
  add(menu, tr("Switch &before and after"), Qt::CTRL | Qt::Key_B,
      [this] { selection.goToStep(selection.position().step, !selection.position().isInput); });
  panels.get<StepsPanel>()->addAction(add(
      menu, tr("List e&very pass of IREE"), {},
      [this] {
        Pipeline pipeline = session.run().pipeline;
        pipeline.stages.push_back({.name = std::string(everyIreePass)});
        session.changePipeline(pipeline);
      },
      [this] {
        const Pipeline &pipeline = session.run().pipeline;
        return pipeline.has(wholeIreeCompile) && !pipeline.has(everyIreePass) &&
               session.run().status == Status::Ok;
      }));
  menu->addSeparator();
  const auto [next, previous] = addPair(menu, tr("Next &decision"), tr("Previous decision"),
                                        Qt::Key_F7, stepDecisions(false));
  QAction *outOfPlace = addPair(menu, tr("Next &out of place"), tr("Previous out of place"),
                                Qt::Key_F6, stepDecisions(true))
                            .first;
  panels.get<IrPanel>()->addAction(
      add(menu, tr("&Run decisions to this op"), Qt::CTRL | Qt::Key_F7, [this, decisions] {
        panels.bringUp(decisions);
        decisions->runToSelectedOp();
      }));
  menu->addSeparator();
  add(menu, tr("E&xecute the function"), Qt::Key_F9, [this] {
    panels.bringUp(panels.get<RunPanel>());
    panels.get<RunPanel>()->start();
  });
  tools->addSeparator();
  addTool(previousPass, "skip-start");
  addTool(nextPass, "skip-end", tr("Pass"));
  tools->addSeparator();
  addTool(previous, "caret-left");
  addTool(next, "caret-right", tr("Decision"));
  addTool(outOfPlace, "exclamation-triangle", tr("Out of place"));
}

} // namespace bufscope
