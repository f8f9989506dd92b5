// Shows sentences whose names lead to what they name.
#pragma once

#include "core/explain/Prose.h"
#include "views/Selection.h"

#include <QTextBrowser>

namespace bufscope {

class ProseView : public QTextBrowser {
  Q_OBJECT

public:
  explicit ProseView(Selection &selection);

  /// A page is built up by these, and then shown by `finish`.
  void begin();
  void heading(const QString &text);
  void paragraph(const Prose &prose);
  /// A paragraph that starts with a link that runs `action`.
  void item(const QString &link, std::function<void()> action, const Prose &rest = {});
  void aside(const QString &text);
  void finish() { setHtml(html); }

protected:
  void changeEvent(QEvent *event) override;

private:
  void takeColours();
  QString anchor(const QString &text, std::function<void()> action);
  QString markup(const Prose &prose);

  Selection &selection;
  QString html;
  std::vector<std::function<void()>> actions;
};

} // namespace bufscope
