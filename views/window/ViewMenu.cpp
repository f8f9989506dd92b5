// The View menu: the panels with their keys, and how the window looks.
#include "views/code/CodePanel.h"
#include "views/window/CommandPalette.h"
#include "views/window/Menus.h"
#include "views/window/Theme.h"

#include <QActionGroup>
#include <QMainWindow>
#include <QMenuBar>
#include <QSettings>
#include <QTabWidget>

namespace bufscope {

void Menus::addViewMenu() {
  QMenu *menu = window.menuBar()->addMenu(tr("&View"));
  addTool(add(
              menu, tr("&Command palette…"), Qt::CTRL | Qt::SHIFT | Qt::Key_P,
              [this] { (new CommandPalette(window, session, selection))->open(); }, always),
          "search");
  addPanels(menu);
  menu->addSeparator();
  addThemes(menu->addMenu(tr("&Theme")));
  add(
      menu, tr("&Hide or show the outer panels"), Qt::Key_F11,
      [this] { panels.setDocksVisible(!panels.showsDocks()); },
      [this] { return session.source() != nullptr; });
  QAction *wrap = add(menu, tr("&Wrap long lines"), Qt::ALT | Qt::Key_Z, [] {}, always);
  wrap->setCheckable(true);
  connect(wrap, &QAction::toggled, this, [this](bool wraps) {
    for (Panel *panel : panels.all())
      if (auto *code = qobject_cast<CodePanel *>(panel))
        code->setWrapping(wraps);
    QSettings().setValue("wrap", wraps);
  });
  wrap->setChecked(QSettings().value("wrap", true).toBool());
  add(
      menu, tr("&Reset layout"), {}, [this] { panels.resetLayout(); },
      [this] { return session.source() != nullptr; });
}

void Menus::addPanels(QMenu *menu) {
  // Each part of the window has its own modifier, and counts its panels along the digit keys.
  const std::map<Panels::Area, QString> modifiers = {{Panels::Area::Middle, "Ctrl+"},
                                                     {Panels::Area::Side, "Alt+"},
                                                     {Panels::Area::Bottom, "Ctrl+Alt+"}};
  const QString digits = "1234567890";
  std::map<Panels::Area, int> counts;
  for (Panel *panel : panels.all()) {
    const Panels::Area area = panels.areaOf(panel);
    const int number = counts[area]++;
    if (number == 0)
      menu->addSeparator();
    const QKeySequence keys(number < digits.size() ? modifiers.at(area) + digits[number] : "");
    QTabWidget *tabs = panels.tabsOf(panel);
    tabs->setTabToolTip(tabs->indexOf(panel), keys.toString(QKeySequence::NativeText));
    add(
        menu, panel->windowTitle(), keys,
        [this, panel] {
          panels.bringUp(panel);
          Panels::focus(panel);
        },
        [this, tabs, panel] {
          return session.source() && tabs->isTabVisible(tabs->indexOf(panel));
        });
  }
}

void Menus::addThemes(QMenu *menu) {
  auto *choices = new QActionGroup(menu);
  for (const auto &[text, theme] : {std::pair(tr("As the &desktop"), Theme::Desktop),
                                    {tr("&Light"), Theme::Light},
                                    {tr("D&ark"), Theme::Dark}}) {
    QAction *action =
        choices->addAction(add(menu, text, {}, [theme] { chooseTheme(theme); }, always));
    action->setCheckable(true);
    action->setChecked(theme == chosenTheme());
  }
}

} // namespace bufscope
