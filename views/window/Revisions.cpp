// The edits of a document, and how they are undone; declared in `Document.h`.
#include "core/fixes/Fix.h"
#include "views/window/Document.h"

namespace bufscope {

class Document::Typing : public QUndoCommand {
public:
  Typing(Document &document, const TextEdit &change)
      : document(document), at(change.begin),
        removed(document.draft->bytes().substr(change.begin, change.end - change.begin)),
        inserted(change.text) {}

  void redo() override { document.splice({at, at + removed.size(), inserted}); }
  void undo() override { document.splice({at, at + inserted.size(), removed}); }
  int id() const override { return 0; }

  /// What is typed in one place on one line is undone at once, and so is what is deleted.
  bool mergeWith(const QUndoCommand *command) override {
    const auto &next = static_cast<const Typing &>(*command);
    if (next.removed.empty() && next.at == at + inserted.size() && !inserted.empty() &&
        next.inserted.find('\n') == std::string::npos) {
      inserted += next.inserted;
      return true;
    }
    if (!inserted.empty() || !next.inserted.empty() ||
        (next.at != at && next.at + next.removed.size() != at))
      return false;
    removed = next.at == at ? removed + next.removed : next.removed + removed;
    at = next.at;
    return true;
  }

private:
  Document &document;
  std::size_t at;
  std::string removed;
  std::string inserted;
};

/// Holds the version on its other side whole, so that no text is copied, however large.
class Document::Replacement : public QUndoCommand {
public:
  Replacement(Document &document, const QString &title, Version other)
      : QUndoCommand(title), document(document), other(std::move(other)) {}

  void redo() override { document.swapWith(other); }
  void undo() override { document.swapWith(other); }

private:
  Document &document;
  Version other;
};

void Document::edit(const TextEdit &change) { edits.push(new Typing(*this, change)); }

void Document::apply(const Fix &fix) {
  std::optional<PipelineWish> wish;
  if (fix.changesPipeline) {
    // The file's new first line is obeyed, unless the user's own choice overrides it.
    wish = session.options().wish;
    if (!fix.recordsPipeline || wish->pipeline || !wish->preset.empty())
      wish->pipeline = fix.variant.pipeline;
  }
  replace(tr("fix"), {fix.variant.source, std::move(wish)});
}

void Document::replace(const QString &title, Version version) {
  edits.push(new Replacement(*this, title, std::move(version)));
}

void Document::swapWith(Version &other) {
  std::swap(draft, other.text);
  if (draft->path() != other.text->path())
    draft = draft->movedTo(other.text->path());
  RunOptions options = session.options();
  if (other.wish)
    std::swap(options.wish, *other.wish);
  if (other.notebook) {
    std::swap(noted, *other.notebook);
    Q_EMIT notesReplaced();
    Q_EMIT notesChanged();
  }
  // The caret goes to the first difference, if that is soon found.
  const std::string_view head = draft->bytes().substr(0, std::size_t{1} << 23U);
  Q_EMIT edited(std::ranges::mismatch(head, other.text->bytes()).in1 - head.begin());
  start(draft, options);
}

void Document::splice(const TextEdit &change) {
  const Result<Shared<Source>> next = draft->edited(
      std::string(draft->bytes()).replace(change.begin, change.end - change.begin, change.text));
  if (!next) {
    // The other revisions no longer fit the text.
    QTimer::singleShot(0, this, [this] {
      edits.clear();
      edits.resetClean();
    });
    return Q_EMIT failed(QString::fromStdString(next.error().message));
  }
  draft = *next;
  Q_EMIT edited(change.begin + change.text.size());
  pause.start();
}

} // namespace bufscope
