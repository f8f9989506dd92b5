// The window's actions, with their shortcuts and tool bar. The menus are filled in `*Menu.cpp`.
#pragma once

#include "views/window/Document.h"
#include "views/window/Exporter.h"
#include "views/window/Panels.h"

class QMenu;
class QToolBar;

namespace bufscope {

class Menus : public QObject {
  Q_OBJECT

public:
  Menus(QMainWindow &window, Session &session, Selection &selection, Document &document,
        Exporter &exporter, Panels &panels);

  void saveReproducer(StepId step);

private:
  using Condition = std::function<bool()>;
  static bool always() { return true; }
  static QString menuText(QString text) { return text.replace('&', "&&"); }
  /// Without a `condition`, the action needs a selected step.
  QAction *add(QMenu *menu, const QString &text, const QKeySequence &keys,
               std::function<void()> act, Condition condition = {});
  /// Two actions, of which Shift reverses the first.
  std::pair<QAction *, QAction *> addPair(QMenu *menu, const QString &forwards,
                                          const QString &backwards, QKeyCombination keys,
                                          const std::function<void(bool backwards)> &act);
  void addTool(QAction *action, const QString &iconName, const QString &label = {});
  /// With no `filter`, for a folder.
  void askForPath(const QString &title, const QString &filter,
                  std::function<void(const QString &)> use);
  void addFileMenu();
  void addCompilerChoice(QMenu *menu);
  void addExports(QMenu *menu);
  /// For a picture of what the panels show now.
  ExportRequest requestFor(Subject subject) const;
  void addStepMenu();
  void addGoMenu();
  void addCompareMenu();
  void addViewMenu();
  void addPanels(QMenu *menu);
  void addThemes(QMenu *menu);
  void updateEnabled();

  QMainWindow &window;
  Session &session;
  Selection &selection;
  Document &document;
  Exporter &exporter;
  Panels &panels;
  QToolBar *tools;
  std::vector<std::pair<QAction *, Condition>> conditions;
};

} // namespace bufscope
