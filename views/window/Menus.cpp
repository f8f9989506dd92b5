#include "views/window/Menus.h"

#include "views/common/Widgets.h"
#include "views/window/Choosers.h"

#include <QMainWindow>
#include <QMenu>
#include <QToolBar>
#include <QToolButton>

namespace bufscope {

Menus::Menus(QMainWindow &window, Session &session, Selection &selection, Document &document,
             Exporter &exporter, Panels &panels)
    : window(window), session(session), selection(selection), document(document),
      exporter(exporter), panels(panels), tools(window.addToolBar(tr("Tool bar"))) {
  tools->setObjectName("tools");
  tools->setMovable(false);
  tools->setIconSize({16, 16});
  addFileMenu();
  addGoMenu();
  addStepMenu();
  addCompareMenu();
  tools->addSeparator();
  addViewMenu();
  new Choosers(*tools, session, document);
  connect(&selection, &Selection::changed, this, &Menus::updateEnabled);
  connect(&session, &Session::busyChanged, this, &Menus::updateEnabled);
  connect(&session, &Session::pipelineChosen, this, &Menus::updateEnabled);
  updateEnabled();
}

QAction *Menus::add(QMenu *menu, const QString &text, const QKeySequence &keys,
                    std::function<void()> act, Condition condition) {
  QAction *action = menu->addAction(text, keys, this, std::move(act));
  action->setObjectName(QString(text).remove('&'));
  action->setShortcutContext(Qt::WindowShortcut);
  conditions.emplace_back(
      action, condition ? std::move(condition)
                        : [this] { return static_cast<bool>(selection.position().step); });
  return action;
}

std::pair<QAction *, QAction *> Menus::addPair(QMenu *menu, const QString &forwards,
                                               const QString &backwards, QKeyCombination keys,
                                               const std::function<void(bool)> &act) {
  QAction *first = add(menu, forwards, keys, [act] { act(false); });
  return {first, add(menu, backwards,
                     QKeyCombination(keys.keyboardModifiers() | Qt::ShiftModifier, keys.key()),
                     [act] { act(true); })};
}

void Menus::addTool(QAction *action, const QString &iconName, const QString &label) {
  action->setIcon(icon(iconName));
  action->setIconVisibleInMenu(false);
  action->setToolTip(action->objectName() + " (" +
                     action->shortcut().toString(QKeySequence::NativeText) + ")");
  tools->addAction(action);
  if (label.isEmpty())
    return;
  action->setIconText(label);
  qobject_cast<QToolButton *>(tools->widgetForAction(action))
      ->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
}

void Menus::updateEnabled() {
  for (const auto &[action, condition] : conditions)
    action->setEnabled(condition());
}

} // namespace bufscope
