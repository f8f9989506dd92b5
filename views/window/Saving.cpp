// A document's notes, and how it is written; declared in `Document.h`.
#include "core/export/Files.h"
#include "views/window/Document.h"

namespace bufscope {

Notebook Document::notebook() const {
  Notebook now = noted;
  now.place = selection.place();
  return now;
}

bool Document::hasUnsavedNotes() const {
  const PipelineWish &wish = session.options().wish;
  return noted.bookmarks != lastSaved.bookmarks || noted.notes != lastSaved.notes ||
         (isInvestigation() &&
          (wish.pipeline != savedWish.pipeline || wish.preset != savedWish.preset));
}

void Document::setNotes(std::vector<Bookmark> bookmarks, std::string notes) {
  noted.bookmarks = std::move(bookmarks);
  noted.notes = std::move(notes);
  Q_EMIT notesChanged();
}

void Document::takeNotes(const std::optional<Notebook> &notebook) {
  cameWithNotes = notebook.has_value();
  noted = lastSaved = notebook.value_or(Notebook());
  savedWish = session.options().wish;
  Q_EMIT notesReplaced();
  Q_EMIT notesChanged();
}

void Document::saveAs(const QString &path, Then then) {
  write(path, path.endsWith(investigationSuffix) || (isInvestigation() && path == draft->path()),
        /*moves=*/true, std::move(then));
}

void Document::saveInvestigation(const QString &path, Then then) {
  const bool isOpenFile = isInvestigation() && !checkNotSource(path, draft->path());
  write(isOpenFile ? draft->path() : path, /*withNotes=*/true, isOpenFile, std::move(then));
}

void Document::write(const QString &path, bool withNotes, bool moves, Then then) {
  std::optional<Investigation> investigation;
  if (withNotes) {
    Result<Investigation> made =
        investigationOf(*draft, session.options(), notebook(), session.run());
    if (!made)
      return Q_EMIT failed(QString::fromStdString(made.error().message));
    investigation = std::move(*made);
  }
  saving.run(
      [path, moves, investigation, written = draft]() -> Result<Stamp> {
        const std::string whole = investigation ? investigationBytes(*investigation) : "";
        BUFSCOPE_TRY(done, writeFile(path, investigation ? whole : written->bytes(),
                                     moves ? QString() : written->path()));
        return stampOf(path);
      },
      [=, this, written = draft, file = fileCount, wish = session.options().wish,
       then = std::move(then)](const Result<Stamp> &outcome) {
        if (!outcome)
          return Q_EMIT failed(QString::fromStdString(outcome.error().message));
        if (file != fileCount)
          return Q_EMIT saved(path);
        const bool isCurrent = written == draft;
        if (investigation)
          lastSaved = investigation->notebook;
        if (moves) {
          savedWish = wish;
          if (path != draft->path())
            start(draft = draft->movedTo(path), session.options());
          stamp = *outcome;
          cameWithNotes = withNotes;
          isCurrent ? edits.setClean() : edits.resetClean();
          watch(path);
        }
        Q_EMIT notesChanged();
        Q_EMIT saved(path);
        if (then && isCurrent)
          then();
      });
}

} // namespace bufscope
