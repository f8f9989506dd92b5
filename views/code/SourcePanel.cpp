#include "views/code/SourcePanel.h"

#include "views/code/SourceEditor.h"
#include "views/window/Document.h"

#include <QToolButton>

namespace bufscope {

SourcePanel::SourcePanel(Session &session, Selection &selection)
    : CodePanel(session, selection, tr("Source"), new SourceEditor(tr("Source text"))),
      editor(static_cast<SourceEditor *>(view)), heading(bar({title})) {
  column({heading, view, finder}, this);
  view->setDecorator([this](int, int line, const Colours &colours, LineDecor &decor) {
    decorate(line, colours, decor);
  });
  connect(view, &CodeView::caretMoved, this, &SourcePanel::pickLine);
}

void SourcePanel::attach(Document &edited, const QList<QAction *> &actions) {
  document = &edited;
  for (QAction *action : actions) {
    auto *button = new QToolButton;
    button->setDefaultAction(action);
    button->setAutoRaise(true);
    heading->layout()->addWidget(button);
  }
  connect(editor, &SourceEditor::editWanted, document, &Document::edit);
  connect(editor, &SourceEditor::refused, document, &Document::failed);
  connect(document, &Document::edited, this, [this](std::size_t caret) {
    showSource();
    editor->showOffset(caret);
  });
  connect(&document->history(), &QUndoStack::cleanChanged, this, &SourcePanel::requestRefresh);
}

SourcePos SourcePanel::selectedPos() const {
  const OpId op = selection().position().op;
  return op && selection().listing() ? selection().listing()->ops[op].pos : SourcePos();
}

void SourcePanel::showSource() {
  if (!document || !document->text())
    return;
  const QString name = document->text()->name();
  title->setText(document->isModified() ? tr("%1 (edited, not saved)").arg(name) : name);
  if (std::exchange(shown, document->text()) == document->text())
    return;
  editor->setSource(shown);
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
  if (pos && shown == session().source() && !editor->isBeingTypedIn() &&
      view->caret().row != pos.line - 1)
    view->reveal({pos.line - 1, 0});
}

void SourcePanel::pickLine(int line) {
  const Shared<Listing> &text = selection().listing();
  if (!text || shown != session().source())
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
  // Until the edits have been run, the marks would be on the wrong lines.
  if (shown != session().source())
    return;
  const Chunk &chunk = session().source()->chunks().at(session().options().chunk.value_or(0));
  if (shown->chunks().size() > 1 &&
      (line < chunk.linesBefore || line >= chunk.linesBefore + chunk.lineCount))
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
