#include "views/code/DiffPanel.h"

#include "core/explain/Words.h"

#include <QScrollBar>
#include <QSplitter>
#include <QToolButton>

namespace bufscope {

DiffPanel::DiffPanel(Session &session, Selection &selection)
    : CodePanel(session, selection, tr("Diff")), earlier(new CodeView(tr("Text before"))) {
  auto *sides = new QSplitter;
  sides->addWidget(earlier);
  sides->addWidget(view);
  auto button = [this](const QString &name, const QString &text, bool backwards) {
    return toolButton(name, text, this, [this, backwards] { goToNextChange(backwards); });
  };
  column({bar({title, button("chevron-up", tr("Previous change"), true),
               button("chevron-down", tr("Next change"), false)}),
          sides, finder},
         this)
      ->setStretch(1, 1);
  for (const auto &[own, other] : {std::pair(earlier, view), {view, earlier}}) {
    const bool isAfter = own == view;
    own->alignWith(other);
    connect(own->verticalScrollBar(), &QScrollBar::valueChanged, other->verticalScrollBar(),
            &QScrollBar::setValue);
    connect(own->horizontalScrollBar(), &QScrollBar::actionTriggered, this,
            [from = own, to = other] {
              to->horizontalScrollBar()->setValue(from->horizontalScrollBar()->sliderPosition());
            });
    own->setDecorator([this, isAfter](int row, int, const Colours &colours, LineDecor &decor) {
      decorate(isAfter, row, colours, decor);
    });
    connect(own, &CodeView::caretMoved, this, [this, isAfter](int line) {
      const Shared<Listing> &side = isAfter ? shown.after : shown.before;
      if (const Shared<Listing> &text = this->selection().listing();
          text && side && side->opAt(line))
        this->selection().pick(text->counterpart(side->ops[side->opAt(line)]), {});
    });
  }
}

void DiffPanel::setWrapping(bool wraps) {
  earlier->setWrapping(wraps);
  view->setWrapping(wraps);
}

void DiffPanel::reset() {
  asked.reset();
  comparing.cancel();
}

void DiffPanel::refresh() {
  const StepId id = selection().position().step;
  if (!id && !session().isRunning() && run().steps.empty()) {
    title->clear();
    clear(tr("The input was refused."));
  }
  if (!id)
    return;
  const Step &step = run().steps[id];
  if (std::exchange(asked, std::tuple(id, step.after)) == std::tuple(id, step.after)) {
    if (!comparing.isWaiting() && takeMove())
      revealSelection();
    view->viewport()->update();
    return;
  }
  title->setText(qt(stepText(step)));
  comparing.run(
      [facts = session().facts(), step]() -> Result<Comparison> {
        BUFSCOPE_TRY(before, facts.get(ListingQuery{.state = step.before}));
        BUFSCOPE_TRY(after, facts.get(ListingQuery{.state = step.after}));
        return Comparison{before, after, diffListings(*before, *after, step.function)};
      },
      [this](Result<Comparison> comparison) {
        if (comparison)
          return present(std::move(*comparison));
        clear(qt(comparison.error().message));
        retryLater(comparison.error(), [this] { asked.reset(); });
      });
}

void DiffPanel::clear(const QString &why) {
  shown = {};
  earlier->setPlaceholder({});
  view->setPlaceholder(why);
}

void DiffPanel::present(Comparison comparison) {
  shown = std::move(comparison);
  std::vector<int> left;
  std::vector<int> right;
  for (const DiffRow &row : shown.rows) {
    left.push_back(row.before);
    right.push_back(row.after);
  }
  earlier->setText(linesOf(shown.before), std::move(left));
  view->setText(linesOf(shown.after), std::move(right));
  earlier->verticalScrollBar()->setMaximum(view->verticalScrollBar()->maximum());
  finder->searchAgain();
  const auto changed = std::ranges::count(shown.rows, false, &DiffRow::same);
  title->setText(
      title->text() + ": " +
      (changed == 0 ? tr("no change") : qt(counted(changed, "line differs", "lines differ"))));
  takeMove();
  view->reveal({});
  if (selection().position().op && selection().listing())
    revealSelection();
  else if (changed > 0 && shown.rows.front().same)
    goToNextChange(/*backwards=*/false);
}

void DiffPanel::revealSelection() {
  const Shared<Listing> &text = selection().listing();
  const OpId op = selection().position().op;
  if (!text || !op || !shown.after)
    return;
  CodeView *side = text->state == shown.after->state ? view : earlier;
  side->reveal({side->rowOf(text->ops[op].firstLine), 0});
}

void DiffPanel::goToNextChange(bool backwards) {
  const auto count = static_cast<int>(shown.rows.size());
  for (int distance = 1; distance <= count; ++distance) {
    const int row = (view->caret().row + (backwards ? count - distance : distance)) % count;
    if (!shown.rows[row].same && (row == 0 || shown.rows[row - 1].same))
      return view->reveal({row, 0});
  }
}

void DiffPanel::decorate(bool isAfter, int row, const Colours &colours, LineDecor &decor) const {
  // One side is measured beside the other while that still has its old text.
  if (std::cmp_greater_equal(row, shown.rows.size()))
    return;
  const DiffRow &pair = shown.rows[row];
  const int line = isAfter ? pair.after : pair.before;
  if (line < 0) {
    decor.tint = colours.wash(colours.faint, 0.1);
    return;
  }
  const Listing &own = isAfter ? *shown.after : *shown.before;
  const OpId op = own.opAt(line);
  if (op && own.ops[op].firstLine == line && own.ops[op].pos)
    decor.gutter = QString::number(own.ops[op].pos.line);
  if (pair.same)
    return;
  const QColor colour = isAfter ? colours.good : colours.alarm;
  decor.tint = colours.wash(colour, 0.1);
  decor.gutter += isAfter ? "+" : "−";
  const std::string_view text = own.lines[line];
  const std::string_view other =
      isAfter ? shown.before->lines[pair.before] : shown.after->lines[pair.after];
  if (other.empty())
    return;
  const auto head = std::ranges::mismatch(text, other).in1 - text.begin();
  const auto tail =
      std::mismatch(text.rbegin(), text.rend() - head, other.rbegin(), other.rend() - head).first -
      text.rbegin();
  decor.boxes.push_back(
      {static_cast<int>(head), static_cast<int>(std::ssize(text) - head - tail), colour});
}

} // namespace bufscope
