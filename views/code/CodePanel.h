// What the panels that show text have in common: a title line, a view, and find.
#pragma once

#include "views/code/CodeView.h"
#include "views/common/FindBar.h"
#include "views/common/Panel.h"
#include "views/common/Widgets.h"

namespace bufscope {

class CodePanel : public Panel {
  Q_OBJECT

public:
  /// With no `ownView`, it gets one that is read-only.
  CodePanel(Session &session, Selection &selection, const QString &name,
            CodeView *ownView = nullptr);

  virtual void setWrapping(bool wraps) { view->setWrapping(wraps); }
  void startFind() override { finder->open(); }
  bool canFind() const override { return true; }
  void findNext(bool backwards) override { finder->next(backwards); }

protected:
  /// Tags the line with the roles of the pointers for which `isHere` holds.
  void decoratePointers(const std::function<bool(const Ref &)> &isHere, const Colours &colours,
                        LineDecor &decor) const;
  /// Whether the selection has moved since this was last asked.
  bool takeMove() { return std::exchange(seenMoves, selection().moves()) != selection().moves(); }

  QLabel *title;
  CodeView *view;
  FindBar *finder;

private:
  int seenMoves = -1;
};

/// The listing's text, kept alive by the listing.
inline std::shared_ptr<const Lines> linesOf(const Shared<Listing> &listing) {
  return {listing, &listing->lines};
}

} // namespace bufscope
