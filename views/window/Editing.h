// The Edit menu, and the questions that keep unsaved edits from being lost.
#pragma once

#include "views/window/Document.h"

#include <QMessageBox>

namespace bufscope {

class Banner;
class MainWindow;

class Editing : public QObject {
  Q_OBJECT

public:
  /// It is a child of `window`.
  Editing(MainWindow &window, Banner &banner);

protected:
  bool eventFilter(QObject *watched, QEvent *event) override;

private:
  void addMenu();
  void save(const Document::Then &then);
  void saveAs(const Document::Then &then);
  void saveInvestigation(const Document::Then &then);
  void askAboutEdits(const Document::Then &proceed);
  void ask(const QString &question, QMessageBox::StandardButtons buttons,
           std::function<void(int)> act);

  MainWindow &window;
  Document &document;
  bool mayClose = false;
};

} // namespace bufscope
