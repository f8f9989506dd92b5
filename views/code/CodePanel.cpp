#include "views/code/CodePanel.h"

namespace bufscope {

CodePanel::CodePanel(Session &session, Selection &selection, const QString &name, CodeView *ownView)
    : Panel(session, selection, name), title(plainLabel()),
      view(ownView ? ownView : new CodeView(name + " text")),
      finder(new FindBar([this](const QString &text) { return view->find(text); },
                         [this](int match) { view->showMatch(match); })) {
  setFocusProxy(view);
}

void CodePanel::decoratePointers(const std::function<bool(const Ref &)> &isHere,
                                 const Colours &colours, LineDecor &decor) const {
  for (const Pointer &pointer : selection().position().pointers)
    if (isHere(pointer.at)) {
      decor.tag += (decor.tag.isEmpty() ? "" : ", ") + pointer.role;
      decor.tagColour = colours.alarm;
      decor.tint = colours.wash(colours.alarm, 0.12);
    }
}

} // namespace bufscope
