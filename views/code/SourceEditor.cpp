#include "views/code/SourceEditor.h"

#include "views/common/Panel.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QKeyEvent>

namespace bufscope {
namespace {

/// Each key makes a new copy of the file.
constexpr std::size_t largestTypedIn = std::size_t{32} << 20U;

/// Whether `at` is inside a character, or between the two bytes of a line end.
bool isInside(std::string_view bytes, std::size_t at) {
  return at > 0 && at < bytes.size() &&
         ((static_cast<unsigned char>(bytes[at]) & 0xC0U) == 0x80U ||
          bytes.substr(at - 1, 2) == "\r\n");
}

} // namespace

void SourceEditor::setSource(std::shared_ptr<const Source> source) {
  shown = std::move(source);
  const std::string_view bytes = shown->bytes();
  const bool isEditable = !shown->isBytecode() && bytes.size() <= largestTypedIn;
  setAttribute(Qt::WA_InputMethodEnabled, isEditable);
  if (shown->isBytecode())
    setPlaceholder(tr("The input is bytecode, which has no text. Step 0 shows its IR."));
  else if (isEditable && (bytes.ends_with('\n') || shown->lines().count() == 0))
    // The caret needs a row after the last line end.
    setText(std::make_shared<const Lines>(shown->lines().text() + "\n"));
  else
    setText({shown, &shown->lines()});
}

std::size_t SourceEditor::lineStart(int row) const {
  std::size_t at = shown->chunks().front().begin;
  for (; row > 0; --row)
    at = shown->bytes().find('\n', at) + 1;
  return at;
}

std::optional<std::size_t> SourceEditor::offsetOf(TextPoint point) const {
  const std::size_t start = lineStart(point.row);
  const QString line = qt(shown->lines()[point.row]);
  const std::string before = line.left(point.column).toStdString();
  // The end of a line that is cut short stands for its true end.
  if (!line.isEmpty() && point.column >= line.size() &&
      !shown->bytes().substr(start).starts_with(before)) {
    const std::size_t end = std::min(shown->bytes().find('\n', start), shown->bytes().size());
    return isInside(shown->bytes(), end) ? end - 1 : end;
  }
  return shown->bytes().substr(start).starts_with(before) ? std::optional(start + before.size())
                                                          : std::nullopt;
}

void SourceEditor::showOffset(std::size_t offset) {
  const std::string_view before = shown->bytes().substr(0, offset);
  const auto row = static_cast<int>(std::ranges::count(before, '\n'));
  placeCaret({row, static_cast<int>(qt(before.substr(std::min(lineStart(row), offset))).size())});
}

void SourceEditor::replaceSelection(QString text, int direction) {
  if (!shown || shown->isBytecode())
    return;
  const std::string_view bytes = shown->bytes();
  if (bytes.size() > largestTypedIn)
    return Q_EMIT refused(tr("A file over 32 MiB cannot be typed in. Fixes can be applied to it."));
  const auto begin = offsetOf(selectedRange().first);
  const auto end = offsetOf(selectedRange().second);
  if (!begin || !end)
    return Q_EMIT refused(tr("This line cannot be edited here: it is cut short, or is not UTF-8."));
  text.remove('\r').remove(QChar::Null);
  if (bytes.substr(0, bytes.find('\n')).ends_with('\r'))
    text.replace("\n", "\r\n");
  TextEdit edit{*begin, *end, text.toStdString()};
  if (begin == end && direction < 0 && edit.begin > lineStart(0))
    while (isInside(bytes, --edit.begin)) {
    }
  if (begin == end && direction > 0 && edit.end < bytes.size())
    while (isInside(bytes, ++edit.end)) {
    }
  hasTyped = true;
  if (edit.begin != edit.end || !edit.text.empty())
    Q_EMIT editWanted(edit);
}

bool SourceEditor::copySelection() {
  if (!shown || shown->isBytecode())
    return false;
  auto [first, last] = selectedRange();
  if (first == last) {
    first.column = 0;
    last.column = std::numeric_limits<int>::max();
  }
  const auto begin = offsetOf(first);
  const auto end = offsetOf(last);
  const std::string_view bytes = begin && end ? shown->bytes().substr(*begin, *end - *begin) : "";
  if (!begin || !end || bytes.size() > largestTypedIn || !QByteArrayView(bytes).isValidUtf8()) {
    Q_EMIT refused(tr("This cannot be copied: it is over 32 MiB, or is not UTF-8."));
    return false;
  }
  QGuiApplication::clipboard()->setText(qt(bytes));
  return true;
}

bool SourceEditor::event(QEvent *event) {
  const auto *key = dynamic_cast<QKeyEvent *>(event);
  // The step keys are function keys, and the caret is to follow them.
  if (event->type() == QEvent::FocusOut ||
      (key && key->key() >= Qt::Key_F1 && key->key() <= Qt::Key_F12))
    hasTyped = false;
  if (event->type() != QEvent::KeyPress || key->key() != Qt::Key_Tab || key->modifiers() != 0)
    return CodeView::event(event);
  replaceSelection("  ");
  return true;
}

void SourceEditor::keyPressEvent(QKeyEvent *event) {
  const QString text = event->text();
  if (event->matches(QKeySequence::Paste)) {
    replaceSelection(QGuiApplication::clipboard()->text());
  } else if (event->matches(QKeySequence::Cut)) {
    if (selectedRange().first != selectedRange().second && copySelection())
      replaceSelection({});
  } else if (event->matches(QKeySequence::Copy)) {
    copySelection();
  } else if (event->key() == Qt::Key_Backspace || event->key() == Qt::Key_Delete) {
    replaceSelection({}, event->key() == Qt::Key_Delete ? 1 : -1);
  } else if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
    static const QRegularExpression indent(R"(^[ \t]*)");
    const auto [row, column] = selectedRange().first;
    if (shown)
      replaceSelection("\n" + indent.match(qt(shown->lines()[row]).left(column)).captured());
  } else if (!text.isEmpty() && text.front().category() != QChar::Other_Control &&
             !event->modifiers().testFlag(Qt::ControlModifier)) {
    replaceSelection(text);
  } else {
    CodeView::keyPressEvent(event);
  }
}

void SourceEditor::inputMethodEvent(QInputMethodEvent *event) {
  if (!event->commitString().isEmpty())
    replaceSelection(event->commitString());
}

} // namespace bufscope
