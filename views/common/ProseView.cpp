#include "views/common/ProseView.h"

#include "core/graph/Colours.h"
#include "views/common/Panel.h"

namespace bufscope {

ProseView::ProseView(Selection &selection) : selection(selection) {
  setOpenLinks(false);
  setAccessibleName(tr("Details"));
  document()->setDocumentMargin(8);
  takeColours();
  connect(this, &QTextBrowser::anchorClicked, this, [this](const QUrl &url) {
    // A copy, since the action may replace the page.
    const auto action = actions.at(url.fragment().toUInt());
    action();
  });
}

void ProseView::takeColours() {
  const Colours colours(palette());
  document()->setDefaultStyleSheet(
      QString("p { margin: 0 0 6px 0; } p.aside { color: %1; white-space: pre-wrap; } "
              "a { color: %2; font-weight: 600; text-decoration: none; }")
          .arg(colours.faint.name(), colours.accent.name()));
}

void ProseView::changeEvent(QEvent *event) {
  QTextBrowser::changeEvent(event);
  if (event->type() != QEvent::PaletteChange)
    return;
  takeColours();
  finish();
}

void ProseView::begin() {
  html.clear();
  actions.clear();
}

QString ProseView::anchor(const QString &text, std::function<void()> action) {
  actions.push_back(std::move(action));
  return QString(R"(<a href="#%1">%2</a>)")
      .arg(QString::number(actions.size() - 1), text.toHtmlEscaped());
}

QString ProseView::markup(const Prose &prose) {
  QString result;
  for (const Prose::Span &span : prose.spans()) {
    if (span.ref)
      result += anchor(qt(span.text), [this, ref = span.ref] {
        selection.goTo(ref, selection.position().pointers);
      });
    else if (span.step)
      result += anchor(qt(span.text), [this, step = span.step] { selection.goToStep(step); });
    else
      result += qt(span.text).toHtmlEscaped();
  }
  return result;
}

void ProseView::heading(const QString &text) {
  html += "<p><b>" + text.toHtmlEscaped() + "</b></p>";
}

void ProseView::paragraph(const Prose &prose) { html += "<p>" + markup(prose) + "</p>"; }

void ProseView::item(const QString &link, std::function<void()> action, const Prose &rest) {
  html += R"(<p style="margin: 0 0 2px 10px">)" + anchor(link, std::move(action));
  html += " " + markup(rest) + "</p>";
}

void ProseView::aside(const QString &text) {
  html += R"(<p class="aside">)" + text.toHtmlEscaped() + "</p>";
}

} // namespace bufscope
