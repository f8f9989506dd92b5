#include "views/code/IrPanel.h"

#include "core/explain/Diff.h"
#include "core/explain/Words.h"

#include <QButtonGroup>
#include <QToolButton>

#include <numeric>

namespace bufscope {

IrPanel::IrPanel(Session &session, Selection &selection)
    : CodePanel(session, selection, tr("IR")), before(new QToolButton), after(new QToolButton) {
  before->setText(tr("Before"));
  after->setText(tr("After"));
  auto *sides = new QButtonGroup(this);
  for (QToolButton *button : {before, after}) {
    button->setCheckable(true);
    button->setAutoRaise(true);
    sides->addButton(button);
    connect(button, &QToolButton::clicked, this, [this, button] {
      if (const StepId step = this->selection().position().step)
        this->selection().goToStep(step, button == before);
    });
  }
  column({bar({before, after, title}), view, finder}, this);
  view->setDecorator([this](int, int line, const Colours &colours, LineDecor &decor) {
    decorate(line, colours, decor);
  });
  connect(view, &CodeView::caretMoved, this, [this](int line, int column) {
    if (isCurrent())
      this->selection().pick(shown->opAt(line), valueAt(line, column));
  });
  connect(view, &CodeView::activated, this, &IrPanel::goToDefinition);
  connect(view, &CodeView::hovered, this, [this](int line, int column) {
    const ValueId value = shown ? valueAt(line, column) : ValueId();
    if (std::exchange(hover, value) == value)
      return;
    const bool isShaped = value && !shown->values[value].type.empty();
    view->setToolTip(isShaped ? plainTip(qt(shown->values[value].type + ", " +
                                            sizeText(shown->values[value].bytes)))
                              : QString());
    view->viewport()->update();
  });
}

ValueId IrPanel::valueAt(int line, int column) const {
  for (const Mention &mention : shown->mentionsOn(line))
    if (column >= mention.column && column <= mention.column + mention.length)
      return mention.value;
  return {};
}

void IrPanel::refresh() {
  showTitle();
  if (selection().listing()) {
    showListing();
  } else if (!selection().listingError().isEmpty() ||
             (!session().isRunning() && run().steps.empty())) {
    shown.reset();
    view->setPlaceholder(selection().listingError());
  } else if (!shown) {
    view->setPlaceholder(tr("Loading…"));
  }
  view->viewport()->update();
}

void IrPanel::showTitle() {
  const Position &at = selection().position();
  const bool isPass = at.step && at.step != StepId(0);
  before->setEnabled(isPass);
  after->setEnabled(isPass);
  (at.isInput ? before : after)->setChecked(true);
  if (!at.step)
    return;
  const Step &step = run().steps[at.step];
  title->setText(
      qt(stepText(step) +
         (remarkText(step).empty() ? "" : ": " + remarkText(step) + ", so this is its input")));
}

void IrPanel::showListing() {
  const std::string &function = run().steps[selection().position().step].function;
  const bool isNewText = shown != selection().listing() || shownFunction != function;
  if (isNewText) {
    shown = selection().listing();
    shownFunction = function;
    hover = {};
    const LineRange range = linesOf(*shown, function);
    std::vector<int> rows(function.empty() ? 0 : range.end - range.first);
    std::iota(rows.begin(), rows.end(), range.first);
    view->setText(linesOf(shown), std::move(rows));
    finder->searchAgain();
  }
  findAliases();
  if (takeMove())
    revealSelection(isNewText);
}

void IrPanel::revealSelection(bool isNewText) {
  const Position &at = selection().position();
  if (!at.op)
    return;
  const bool isDefinition = at.value && shown->values[at.value].owner == at.op;
  const int line = isDefinition ? shown->definitionLine(at.value) : shown->ops[at.op].firstLine;
  const auto mentions = shown->mentionsOn(line);
  const auto mention = std::ranges::find(mentions, at.value, &Mention::value);
  view->reveal({view->rowOf(line), isDefinition && mention != mentions.end() ? mention->column : 0},
               isNewText);
  int first = line;
  int last = line;
  for (const Pointer &pointer : at.pointers)
    if (pointer.at.state == shown->state) {
      first = std::min(first, shown->ops[pointer.at.op].firstLine);
      last = std::max(last, shown->ops[pointer.at.op].firstLine);
    }
  view->frame(view->rowOf(first), view->rowOf(last));
}

void IrPanel::findAliases() {
  const Position &at = selection().position();
  const StepId deciding = selection().decidingStep();
  const bool isTensor = at.value && shown->values[at.value].type.starts_with("tensor");
  const bool isAnalysed = deciding && run().steps[deciding].before == shown->state;
  const Shared<Decisions> decisions =
      isTensor || (isAnalysed && at.isInput) ? selection().decisions() : nullptr;
  decided = isAnalysed ? decisions : nullptr;
  aliases.clear();
  if (const AliasSetId views = at.value ? shown->values[at.value].views : AliasSetId()) {
    aliasHue = views.toInt();
    for (const ValueId other : shown->values.ids())
      if (shown->values[other].views == views)
        aliases.insert(other);
  } else if (const ValueId value =
                 decisions && isTensor ? selection().focusIn(*decisions).second : ValueId()) {
    aliasHue = decisions->finalSetOf(value).toInt();
    const std::vector<ValueId> found = decisions->stateAfter(at.decision).aliasesOf(value);
    aliases = isAnalysed ? std::set(found.begin(), found.end())
                         : shown->counterparts(decisions->listing(), found);
  }
}

void IrPanel::decorate(int line, const Colours &colours, LineDecor &decor) const {
  const OpId op = shown->opAt(line);
  const bool startsOp = op && shown->ops[op].firstLine == line;
  if (startsOp && shown->ops[op].pos)
    decor.gutter = QString::number(shown->ops[op].pos.line);
  if (!isCurrent())
    return;
  const Position &at = selection().position();
  if (startsOp && op == at.op)
    decor.tint = colours.wash(colours.accent, 0.12);
  for (const Mention &mention : shown->mentionsOn(line)) {
    const bool isAlias = aliases.contains(mention.value);
    if (isAlias || mention.value == at.value || mention.value == hover)
      decor.boxes.push_back({mention.column, mention.length,
                             isAlias ? colours.hue(aliasHue) : colours.faint,
                             mention.value == at.value});
  }
  decoratePointers(
      [&](const Ref &ref) {
        return ref.state == shown->state &&
               (ref.value ? shown->definitionLine(ref.value) == line : startsOp && ref.op == op);
      },
      colours, decor);
  if (!decided || !startsOp || !decor.tag.isEmpty())
    return;
  for (const DecisionId id : decided->onOp(op))
    if ((*decided)[id].outOfPlace() && (!at.decision || id <= at.decision)) {
      decor.tag = tr("out of place");
      decor.tagColour = colours.caution;
    }
}

void IrPanel::goToDefinition() {
  if (const ValueId value = selection().position().value; value && isCurrent())
    selection().goTo(refTo(*shown, value), selection().position().pointers);
}

void IrPanel::goToNextUse(bool backwards) {
  const ValueId value = selection().position().value;
  if (!value || !isCurrent())
    return;
  std::vector<const Mention *> uses;
  for (const Mention &mention : shown->mentions)
    if (mention.value == value && !mention.isDefinition)
      uses.push_back(&mention);
  if (uses.empty())
    return;
  if (backwards)
    std::ranges::reverse(uses);
  const TextPoint caret{view->lineAt(view->caret().row), view->caret().column};
  const auto next = std::ranges::find_if(uses, [&](const Mention *use) {
    return backwards ? TextPoint{use->line, use->column + use->length} < caret
                     : TextPoint{use->line, use->column} > caret;
  });
  const Mention &use = next == uses.end() ? *uses.front() : **next;
  view->reveal({view->rowOf(use.line), use.column});
  selection().pick(shown->opAt(use.line), value);
}

} // namespace bufscope
