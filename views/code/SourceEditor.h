// A view of the source that can be typed in. It asks for edits of the bytes, and so leaves line
// ends, a byte order mark and all that it does not show as they are.
#pragma once

#include "core/model/Rewrite.h"
#include "core/session/Source.h"
#include "views/code/CodeView.h"

namespace bufscope {

class SourceEditor : public CodeView {
  Q_OBJECT

public:
  using CodeView::CodeView;

  void setSource(std::shared_ptr<const Source> source);
  /// `offset` counts the bytes of the source.
  void showOffset(std::size_t offset);
  /// Whether the user is at work here, so that the caret should be left alone.
  bool isBeingTypedIn() const { return hasTyped && hasFocus(); }

Q_SIGNALS:
  void editWanted(const bufscope::TextEdit &edit);
  void refused(const QString &why);

protected:
  bool event(QEvent *event) override;
  void keyPressEvent(QKeyEvent *event) override;
  void inputMethodEvent(QInputMethodEvent *event) override;

private:
  std::size_t lineStart(int row) const;
  /// None beyond what a line shows truly: where it is cut short, or is not UTF-8.
  std::optional<std::size_t> offsetOf(TextPoint point) const;
  /// The true bytes, or with no selection those of the line. Returns whether it could.
  bool copySelection();
  /// Replaces the selection. Without one, a `direction` takes the character on that side.
  void replaceSelection(QString text, int direction = 0);

  std::shared_ptr<const Source> shown;
  bool hasTyped = false;
};

} // namespace bufscope
