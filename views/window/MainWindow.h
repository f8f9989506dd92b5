// The window: one session, one selection, and the panels that follow them.
#pragma once

#include "views/window/Menus.h"

#include <QMainWindow>

class QStackedWidget;

namespace bufscope {

class Banner;

class MainWindow : public QMainWindow {
  Q_OBJECT

public:
  explicit MainWindow(std::vector<Preset> presets);
  ~MainWindow() override;
  Q_DISABLE_COPY_MOVE(MainWindow)

  Session &session() { return theSession; }
  Selection &selection() { return theSelection; }
  Document &document() { return theDocument; }
  Panels &panels() { return thePanels; }
  /// For news that must outlast a run, which clears the window's own banner.
  void addBanner(Banner *other);

protected:
  void closeEvent(QCloseEvent *event) override;
  void dragEnterEvent(QDragEnterEvent *event) override;
  void dropEvent(QDropEvent *event) override;
  void mousePressEvent(QMouseEvent *event) override;

private:
  void buildCentre();
  void followNotes();
  void showDocument();

  Session theSession;
  Selection theSelection;
  Document theDocument;
  Exporter exporter;
  Panels thePanels;
  Menus menus;
  Banner *banner;
  QStackedWidget *pages;
};

} // namespace bufscope
