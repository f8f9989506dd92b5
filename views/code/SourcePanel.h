// The user's own text, with the line of the selection, its conflict and any error marked.
#pragma once

#include "views/code/CodePanel.h"

namespace bufscope {

class SourcePanel : public CodePanel {
  Q_OBJECT

public:
  SourcePanel(Session &session, Selection &selection);

  void reveal(SourcePos pos);

protected:
  void refresh() override;

private:
  void showSource();
  SourcePos selectedPos() const;
  void decorate(int line, const Colours &colours, LineDecor &decor) const;
  void pickLine(int line);

  Shared<Source> shown;
};

} // namespace bufscope
