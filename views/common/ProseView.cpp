#include "views/common/ProseView.h"

#include "core/graph/Colours.h"
#include "views/common/Panel.h"

namespace bufscope {

ProseView::ProseView(Selection &selection) : selection(selection) {
  setOpenLinks(false);
  setAccessibleName(tr("Details"));
  document()->setDocumentMargin(8);
  document()->setDefaultStyleSheet("p { margin: 0 0 6px 0; } a { text-decoration: none; }");
  connect(this, &QTextBrowser::anchorClicked, this, [this](const QUrl &url) {
    // A copy, since the action may replace the page.
    const auto action = actions.at(url.fragment().toUInt());
    action();
  });
}

void ProseView::begin() {
  html.clear();
  actions.clear();
}

QString ProseView::anchor(const QString &text, std::function<void()> action) {
  actions.push_back(std::move(action));
  return QString(R"(<a href="#%1" style="color: %2; font-weight: 600">%3</a>)")
      .arg(QString::number(actions.size() - 1), Colours(palette()).accent.name(),
           text.toHtmlEscaped());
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
  html += QString(R"(<p style="color: %1; white-space: pre-wrap">%2</p>)")
              .arg(Colours(palette()).faint.name(), text.toHtmlEscaped());
}

} // namespace bufscope
