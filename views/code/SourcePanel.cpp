#include "views/code/SourcePanel.h"

namespace bufscope {

SourcePanel::SourcePanel(Session &session, Selection &selection)
    : CodePanel(session, selection, tr("Source")) {
  column({bar({title}), view, finder}, this);
  view->setDecorator([this](int, int line, const Colours &colours, LineDecor &decor) {
    decorate(line, colours, decor);
  });
  connect(view, &CodeView::caretMoved, this, &SourcePanel::pickLine);
}

SourcePos SourcePanel::selectedPos() const {
  const OpId op = selection().position().op;
  return op && selection().listing() ? selection().listing()->ops[op].pos : SourcePos();
}

void SourcePanel::showSource() {
  if (std::exchange(shown, session().source()) == session().source())
    return;
  title->setText(shown->name());
  if (shown->isBytecode())
    view->setPlaceholder(tr("The input is bytecode, which has no text. Step 0 shows its IR."));
  else
    view->setText({shown, &shown->lines()});
  finder->searchAgain();
}

void SourcePanel::refresh() {
  showSource();
  const Diagnostic *error = firstError(run().refusal);
  if (error && error->pos)
    reveal(error->pos);
  else if (selection().listing())
    reveal(selectedPos());
  view->viewport()->update();
}

void SourcePanel::reveal(SourcePos pos) {
  showSource();
  if (pos && view->caret().row != pos.line - 1)
    view->reveal({pos.line - 1, 0});
}

void SourcePanel::pickLine(int line) {
  const Shared<Listing> &text = selection().listing();
  if (!text)
    return;
  const auto found =
      std::ranges::find(text->ops, line + 1, [](const OpInfo &op) { return op.pos.line; });
  if (found != text->ops.end())
    selection().goTo(refTo(*text, OpId(found - text->ops.begin())),
                     selection().position().pointers);
  else
    selection().pick({}, {});
}

void SourcePanel::decorate(int line, const Colours &colours, LineDecor &decor) const {
  decor.gutter = QString::number(line + 1);
  const Chunk &chunk = session().source()->chunks().at(session().options().chunk.value_or(0));
  if (line < chunk.linesBefore || line >= chunk.linesBefore + chunk.lineCount)
    decor.tint = colours.wash(colours.faint, 0.12);
  if (selectedPos().line == line + 1)
    decor.tint = colours.wash(colours.accent, 0.12);
  decoratePointers([&](const Ref &ref) { return ref.pos.line == line + 1; }, colours, decor);
  if (const Diagnostic *error = firstError(run().refusal); error && error->pos.line == line + 1) {
    decor.tint = colours.wash(colours.alarm, 0.12);
    decor.boxes.push_back({error->pos.column - 1, 1, colours.alarm, true});
    decor.tag = tr("error");
    decor.tagColour = colours.alarm;
  }
}

} // namespace bufscope
