#include "views/notes/NotesPanel.h"

#include "core/investigation/Spots.h"
#include "views/common/Widgets.h"
#include "views/window/Document.h"

#include <QLineEdit>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QSplitter>
#include <QToolButton>

namespace bufscope {
namespace {

void describe(QListWidgetItem &item, const Bookmark &bookmark) {
  item.setText(qt((bookmark.note.empty() ? "" : bookmark.note + " – ") + spotText(bookmark.place)));
  item.setToolTip(plainTip(item.text()));
}

} // namespace

NotesPanel::NotesPanel(Session &session, Selection &selection)
    : Panel(session, selection, tr("Notes")), list(new QListWidget), note(new QLineEdit),
      notes(new QPlainTextEdit) {
  list->setAccessibleName(tr("Bookmarks"));
  list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  note->setAccessibleName(tr("Note on the bookmark"));
  notes->setAccessibleName(tr("Notes"));
  notes->setPlaceholderText(tr("Notes for whoever opens this investigation. Ctrl+I saves it."));
  notes->setTabChangesFocus(true);
  QToolButton *add =
      toolButton("bookmark-plus", tr("Bookmark this place"), this, [this] { addBookmark(); });
  QToolButton *remove = toolButton("trash", tr("Remove the bookmark"), list,
                                   [this] { removeBookmark(); }, {QKeySequence::Delete});
  auto *splitter = new QSplitter(Qt::Vertical);
  splitter->addWidget(list);
  splitter->addWidget(notes);
  splitter->setSizes({1000, 1000});
  column({bar({note, add, remove}), splitter}, this);
  setFocusProxy(list);
  showBookmarks(-1);

  connect(list, &QListWidget::itemSelectionChanged, this, [this] { visit(list->currentRow()); });
  for (const auto signal : {&QListWidget::clicked, &QListWidget::activated})
    connect(list, signal, this, [this](const QModelIndex &index) { visit(index.row()); });
  connect(note, &QLineEdit::textEdited, this, [this](const QString &text) {
    Bookmark &bookmark = bookmarks.at(list->currentRow());
    bookmark.note = text.toStdString();
    describe(*list->currentItem(), bookmark);
    store();
  });
  connect(note, &QLineEdit::returnPressed, list, qOverload<>(&QWidget::setFocus));
  connect(notes, &QPlainTextEdit::textChanged, this, &NotesPanel::store);
}

void NotesPanel::attach(Document &noted) {
  document = &noted;
  connect(document, &Document::notesReplaced, this, [this] {
    const Notebook notebook = document->notebook();
    const QSignalBlocker quiet(notes);
    notes->setPlainText(qt(notebook.notes));
    bookmarks = notebook.bookmarks;
    showBookmarks(-1);
  });
}

void NotesPanel::store() { document->setNotes(bookmarks, notes->toPlainText().toStdString()); }

void NotesPanel::showBookmarks(int current) {
  const QSignalBlocker quiet(list);
  if (std::cmp_not_equal(list->count(), bookmarks.size()) || current < 0) {
    list->clear();
    for (const Bookmark &bookmark : bookmarks)
      describe(*new QListWidgetItem(list), bookmark);
  }
  list->setCurrentRow(current);
  note->setEnabled(current >= 0);
  note->setText(current < 0 ? QString() : qt(bookmarks[current].note));
  note->setPlaceholderText(current < 0 ? tr("Ctrl+M adds a bookmark") : tr("Note on the bookmark"));
}

void NotesPanel::visit(int row) {
  if (row < 0)
    return;
  showBookmarks(row);
  if (selection().place() != bookmarks[row].place)
    selection().goToPlace(bookmarks[row].place);
}

void NotesPanel::step(bool backwards) {
  const int count = list->count();
  const int row = list->currentRow();
  if (count > 0)
    visit(backwards ? (std::max(row, 0) + count - 1) % count : (row + 1) % count);
}

void NotesPanel::addBookmark() {
  const std::optional<Spot> place = selection().place();
  if (!place)
    return;
  const auto row = std::ranges::find(bookmarks, *place, &Bookmark::place) - bookmarks.begin();
  if (row == std::ssize(bookmarks))
    bookmarks.push_back({*place});
  showBookmarks(static_cast<int>(row));
  store();
  note->setFocus();
}

void NotesPanel::removeBookmark() {
  const int row = list->currentRow();
  if (row < 0)
    return;
  bookmarks.erase(bookmarks.begin() + row);
  showBookmarks(std::min(row, static_cast<int>(bookmarks.size()) - 1));
  store();
}

} // namespace bufscope
