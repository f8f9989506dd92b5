// Creates the panels, and arranges them in the window's tabs and docks.
#pragma once

#include "views/common/Panel.h"

class QDockWidget;
class QMainWindow;
class QTabWidget;

namespace bufscope {

class MemoryFocus;

class Panels {
public:
  enum class Area : std::uint8_t { Middle, Side, Bottom };

  Panels(QMainWindow &window, Session &session, Selection &selection);

  void resetLayout();
  void setDocksVisible(bool visible);
  bool showsDocks() const;
  /// Raises the panel's tab and dock.
  void bringUp(Panel *panel) const;
  /// Gives the keyboard to the panel's content.
  static void focus(Panel *panel);
  QTabWidget *tabsOf(Panel *panel) const;
  /// Where it is when the layout has been reset.
  Area areaOf(Panel *panel) const;
  /// The panel with the focus, or else the main view on show.
  Panel *active() const;
  const std::vector<Panel *> &all() const { return panels; }
  MemoryFocus &memory() const { return *memoryFocus; }
  QTabWidget *mainViews() const { return groups.front(); }

  template <class Kind> Kind *get() const {
    for (Panel *panel : panels)
      if (auto *wanted = qobject_cast<Kind *>(panel))
        return wanted;
    return nullptr;
  }

private:
  QTabWidget *group(std::initializer_list<Panel *> members);
  void addDock(const QString &name, Qt::DockWidgetArea area, QTabWidget *content);

  QMainWindow &window;
  MemoryFocus *memoryFocus;
  std::vector<Panel *> panels;
  std::vector<QTabWidget *> groups;
  std::vector<std::pair<QDockWidget *, Qt::DockWidgetArea>> docks;
};

} // namespace bufscope
