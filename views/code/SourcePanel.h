// The user's own text, to be edited, with the line of the selection, its conflict and any error
// marked.
#pragma once

#include "views/code/CodePanel.h"

namespace bufscope {

class Document;
class SourceEditor;

class SourcePanel : public CodePanel {
  Q_OBJECT

public:
  SourcePanel(Session &session, Selection &selection);

  /// It shows nothing until it has the document, whose `actions` go beside the title.
  void attach(Document &document, const QList<QAction *> &actions);
  void reveal(SourcePos pos);

protected:
  void refresh() override;

private:
  void showSource();
  SourcePos selectedPos() const;
  void decorate(int line, const Colours &colours, LineDecor &decor) const;
  void pickLine(int line);

  SourceEditor *editor;
  QWidget *heading;
  Document *document = nullptr;
  Shared<Source> shown;
};

} // namespace bufscope
