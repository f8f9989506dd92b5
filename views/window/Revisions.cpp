// The edits of a document, and how they are undone; declared in `Document.h`.
#include "core/fixes/Fix.h"
#include "views/window/Document.h"

namespace bufscope {

class Document::Revision : public QUndoCommand {
public:
  /// Only what was typed has no `title`.
  Revision(Document &document, const TextEdit &change, const QString &title,
           std::optional<PipelineWish> wish = {})
      : QUndoCommand(title), document(document), at(change.begin),
        removed(document.draft->bytes().substr(change.begin, change.end - change.begin)),
        inserted(change.text), otherWish(std::move(wish)) {}

  void redo() override { exchange(removed, inserted); }
  void undo() override { exchange(inserted, removed); }
  int id() const override { return text().isEmpty() ? 0 : -1; }

  /// What is typed in one place on one line is undone at once, and so is what is deleted.
  bool mergeWith(const QUndoCommand *command) override {
    const auto &next = static_cast<const Revision &>(*command);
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
  void exchange(const std::string &old, const std::string &now) {
    std::optional<PipelineWish> wish;
    if (otherWish)
      wish = std::exchange(*otherWish, document.session.options().wish);
    document.splice({at, at + old.size(), now}, wish, text().isEmpty());
  }

  Document &document;
  std::size_t at;
  std::string removed;
  std::string inserted;
  /// The pipeline on the other side of this revision, if it changes that.
  std::optional<PipelineWish> otherWish;
};

void Document::edit(const TextEdit &change) { edits.push(new Revision(*this, change, {})); }

void Document::apply(const Fix &fix) {
  std::optional<PipelineWish> wish;
  if (fix.changesPipeline) {
    // The file's new first line is obeyed, unless the user's own choice overrides it.
    wish = session.options().wish;
    if (!fix.recordsPipeline || wish->pipeline || !wish->preset.empty())
      wish->pipeline = fix.variant.pipeline;
  }
  replaceText(*fix.variant.source, tr("fix"), std::move(wish));
}

void Document::replaceText(const Source &source, const QString &title,
                           std::optional<PipelineWish> wish) {
  std::string_view old = draft->bytes();
  std::string_view now = source.bytes();
  const std::size_t same = std::ranges::mismatch(old, now).in1 - old.begin();
  old.remove_prefix(same);
  now.remove_prefix(same);
  const std::size_t tail =
      std::mismatch(old.rbegin(), old.rend(), now.rbegin(), now.rend()).first - old.rbegin();
  const TextEdit change{same, same + old.size() - tail,
                        std::string(now.substr(0, now.size() - tail))};
  edits.push(new Revision(*this, change, title, std::move(wish)));
}

void Document::splice(const TextEdit &change, const std::optional<PipelineWish> &wish,
                      bool isTyped) {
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
  Q_EMIT edited(change.begin + (isTyped ? change.text.size() : 0));
  RunOptions options = session.options();
  options.wish = wish.value_or(options.wish);
  isTyped ? pause.start() : start(draft, options);
}

} // namespace bufscope
