// The user's bookmarks, each with a note, and their notes on the whole.
#pragma once

#include "views/common/Panel.h"

class QLineEdit;
class QListWidget;
class QPlainTextEdit;

namespace bufscope {

class Document;

class NotesPanel : public Panel {
  Q_OBJECT

public:
  NotesPanel(Session &session, Selection &selection);

  void attach(Document &noted);
  /// For the selected place, unless that has one. Its note gets the keyboard.
  void addBookmark();
  void step(bool backwards);

protected:
  /// What it shows follows the document, and not the run.
  void refresh() override {}

private:
  void showBookmarks(int current);
  void visit(int row);
  void removeBookmark();
  void store();

  Document *document = nullptr;
  std::vector<Bookmark> bookmarks;
  QListWidget *list;
  QLineEdit *note;
  QPlainTextEdit *notes;
};

} // namespace bufscope
