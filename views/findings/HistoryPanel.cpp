#include "views/findings/HistoryPanel.h"

#include "core/explain/Sentences.h"
#include "views/common/ProseView.h"
#include "views/common/Widgets.h"

namespace bufscope {

HistoryPanel::HistoryPanel(Session &session, Selection &selection)
    : Panel(session, selection, tr("History")), page(new ProseView(selection)) {
  column({page}, this);
  setFocusProxy(page);
}

void HistoryPanel::reset() {
  asked = {};
  told.clear();
  asking.cancel();
  showNote(tr("Select a value to follow it through the steps."));
}

void HistoryPanel::showNote(const QString &note) {
  page->begin();
  page->aside(note);
  page->finish();
}

void HistoryPanel::refresh() {
  const Position &at = selection().position();
  const Shared<Listing> &text = selection().listing();
  if (!text || !at.op || session().isRunning())
    return;
  const std::vector<ValueId> &results = text->ops[at.op].results;
  const ValueId value = at.value || results.empty() ? at.value : results.front();
  const Ref wanted = value ? refTo(*text, value) : Ref();
  if (!wanted || std::ranges::find(told, wanted) != told.end() ||
      std::exchange(asked, wanted) == wanted)
    return;
  asking.run(
      [facts = session().facts(), wanted] {
        return facts.get(BiographyQuery{wanted.state, wanted.value, facts.run().lastStep()});
      },
      [this](const Result<Shared<Biography>> &biography) {
        if (biography)
          return present(**biography);
        showNote(qt(biography.error().message));
        retryLater(biography.error(), [this] { asked = {}; });
      });
}

void HistoryPanel::present(const Biography &biography) {
  told.clear();
  page->begin();
  for (const Biography::Entry &entry : biography.entries) {
    told.push_back(entry.value);
    page->paragraph(Prose().link(run().steps[entry.step].pass, entry.step)
                    << ": " << describe(entry) << ".");
  }
  page->finish();
}

} // namespace bufscope
