// Keeps a copy of unsaved edits and notes on disk, and offers those that a window left behind.
#pragma once

#include "views/window/Document.h"

namespace bufscope {

class Banner;
class MainWindow;

class Rescue : public QObject {
  Q_OBJECT

public:
  /// It must not outlive `window`. Destroying it removes the copy, so only a crash leaves one.
  Rescue(MainWindow &window, QString folder);

  /// `bufscope/unsaved` in the user's state folder.
  static QString usualFolder();

private:
  class Copy;

  void keep();
  void offerNext();
  void recover(const std::shared_ptr<Copy> &copy);

  MainWindow &window;
  Document &document;
  QString folder;
  Banner *banner;
  std::shared_ptr<Copy> own;
  std::shared_ptr<Copy> offered;
  /// Those that were offered already.
  QSet<QString> seen;
  bool hasComplained = false;
  QTimer soon;
  Latest writing;
  Latest reading;
};

} // namespace bufscope
