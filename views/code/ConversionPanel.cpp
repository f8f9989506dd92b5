#include "views/code/ConversionPanel.h"

#include "core/explain/ConversionSentences.h"
#include "core/explain/Words.h"
#include "views/common/ProseView.h"

#include <QSplitter>

namespace bufscope {

ConversionPanel::ConversionPanel(Session &session, Selection &selection)
    : CodePanel(session, selection, tr("Flow to stream")),
      streamView(new CodeView(tr("Stream text"))), page(new ProseView(selection)) {
  auto *sides = new QSplitter;
  sides->addWidget(view);
  sides->addWidget(streamView);
  auto *whole = new QSplitter(Qt::Vertical);
  whole->addWidget(sides);
  whole->addWidget(page);
  whole->setSizes({7800, 2200});
  column({bar({title}), whole, finder}, this)->setStretch(1, 1);
  for (const auto &[text, side] : {std::pair(view, &Sides::flow), {streamView, &Sides::stream}}) {
    text->setDecorator([this, side](int, int line, const Colours &colours, LineDecor &decor) {
      decorate(*(shown.*side), line, colours, decor);
    });
    connect(text, &CodeView::caretMoved, this, [this, text, side](int line) {
      const Shared<Listing> &listing = shown.*side;
      if (const OpId op = listing ? listing->opAt(line) : OpId()) {
        present(entryOf(*listing, op), text);
        this->selection().goTo(refTo(*listing, op));
      }
    });
  }
}

void ConversionPanel::setWrapping(bool wraps) {
  view->setWrapping(wraps);
  streamView->setWrapping(wraps);
}

void ConversionPanel::showNote(const QString &note) {
  view->setPlaceholder(note);
  streamView->setPlaceholder({});
  shown = {};
  current = nullptr;
  title->clear();
  page->clear();
}

void ConversionPanel::reset() {
  asked = {};
  asking.cancel();
  showNote(tr("The passes are still running."));
}

Result<ConversionPanel::Sides> ConversionPanel::load(const Facts &facts, StepId until) {
  BUFSCOPE_TRY(conversion, facts.get(ConversionQuery{until}));
  BUFSCOPE_TRY(flow, facts.get(ListingQuery{.state = facts.step(conversion->step).before}));
  BUFSCOPE_TRY(stream, facts.get(ListingQuery{.state = facts.step(conversion->step).after}));
  Sides sides{conversion, flow, stream};
  for (const Conversion::Entry &entry : conversion->entries) {
    sides.entries[{entry.from.state, entry.from.op}] = &entry;
    for (const Ref &made : entry.made)
      sides.entries[{made.state, made.op}] = &entry;
  }
  return sides;
}

void ConversionPanel::refresh() {
  const StepId until = run().settledStep();
  if (!until || shown.conversion || std::exchange(asked, until) == until)
    return follow();
  showNote(tr("Loading…"));
  asking.run([facts = session().facts(), until] { return load(facts, until); },
             [this](Result<Sides> sides) {
               if (!sides) {
                 retryLater(sides.error(), [this] { asked = {}; });
                 return showNote(qt(sides.error().message));
               }
               shown = std::move(*sides);
               view->setText(linesOf(shown.flow));
               streamView->setText(linesOf(shown.stream));
               finder->searchAgain();
               title->setText(qt(stepText(run().steps[shown.conversion->step])));
               const std::vector<Conversion::Entry> &entries = shown.conversion->entries;
               const auto first =
                   std::ranges::find(entries, false, &Conversion::Entry::isExecutable);
               present(first == entries.end() ? nullptr : &*first, nullptr);
               follow();
             });
}

const Conversion::Entry *ConversionPanel::entryOf(const Listing &side, OpId op) const {
  for (; op; op = side.ops[op].parent)
    if (const auto found = shown.entries.find({side.state, op}); found != shown.entries.end())
      return found->second;
  return nullptr;
}

void ConversionPanel::follow() {
  const Shared<Listing> &text = selection().listing();
  const OpId op = selection().position().op;
  if (!shown.conversion || !text || !op)
    return;
  const bool isHere = text->state == shown.flow->state || text->state == shown.stream->state;
  const Conversion::Entry *entry = isHere ? entryOf(*text, op) : nullptr;
  for (const Conversion::Entry &other : shown.conversion->entries)
    if (const OpKey source = text->ops[op].source; !isHere && !entry && source &&
                                                   !other.isExecutable &&
                                                   shown.flow->ops[other.from.op].source == source)
      entry = &other;
  if (entry && entry != current)
    present(entry, nullptr);
}

void ConversionPanel::present(const Conversion::Entry *entry, const CodeView *clicked) {
  current = entry;
  page->begin();
  if (entry)
    page->paragraph(describe(*entry, run()));
  else
    page->aside(tr("Select a flow op to see what it became."));
  page->finish();
  if (entry && clicked != view)
    view->reveal({shown.flow->ops[entry->from.op].firstLine, 0});
  if (entry && clicked != streamView && !entry->made.empty()) {
    const int first = shown.stream->ops[entry->made.front().op].firstLine;
    streamView->reveal({first, 0});
    streamView->frame(first, shown.stream->ops[entry->made.back().op].firstLine);
  }
  view->viewport()->update();
  streamView->viewport()->update();
}

void ConversionPanel::decorate(const Listing &side, int line, const Colours &colours,
                               LineDecor &decor) const {
  const OpId op = side.opAt(line);
  if (!op || side.ops[op].firstLine != line)
    return;
  if (side.ops[op].pos)
    decor.gutter = QString::number(side.ops[op].pos.line);
  const auto found = shown.entries.find({side.state, op});
  if (found == shown.entries.end())
    return;
  const Conversion::Entry &entry = *found->second;
  if (&entry == current)
    decor.tint = colours.wash(colours.accent, 0.16);
  if (side.state == entry.from.state && entry.motion == Conversion::Motion::Copies) {
    decor.tag = qt(motionText(entry));
    decor.tagColour = colours.caution;
  }
}

} // namespace bufscope
