// The IR at the selected step, with the selection's uses, aliases and conflict marked in it.
#pragma once

#include "views/code/CodePanel.h"

#include <set>

class QToolButton;

namespace bufscope {

class IrPanel : public CodePanel {
  Q_OBJECT

public:
  IrPanel(Session &session, Selection &selection);

  void goToDefinition();
  void goToNextUse(bool backwards);
  /// The values that are lit as sharing a buffer with the selected one.
  const std::set<ValueId> &litAliases() const { return aliases; }

protected:
  void refresh() override;

private:
  void showTitle();
  void showListing();
  void revealSelection(bool isNewText);
  void findAliases();
  void decorate(int line, const Colours &colours, LineDecor &decor) const;
  ValueId valueAt(int line, int column) const;
  /// Whether the text on show is that of the selection, so that their ids agree.
  bool isCurrent() const { return shown && shown == selection().listing(); }

  QToolButton *before;
  QToolButton *after;
  Shared<Listing> shown;
  std::string shownFunction;
  ValueId hover;
  std::set<ValueId> aliases;
  int aliasHue = -1;
  /// If the text is what the analysis saw.
  Shared<Decisions> decided;
};

} // namespace bufscope
