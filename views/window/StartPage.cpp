#include "views/window/StartPage.h"

#include "core/graph/Colours.h"
#include "views/window/Document.h"

#include <QDir>
#include <QRegularExpression>

namespace bufscope {

std::vector<Example> bundledExamples() {
  static const QRegularExpression question("// question: (.*)");
  std::vector<Example> examples;
  for (const QFileInfo &entry : QDir(":/examples").entryInfoList()) {
    QFile file(entry.filePath());
    if (!file.open(QIODevice::ReadOnly))
      continue;
    const QString text = QString::fromUtf8(file.readAll());
    examples.push_back(
        {entry.filePath(), question.match(text).captured(1), text.contains("// preset: iree")});
  }
  std::ranges::stable_sort(examples, {}, &Example::usesIree);
  return examples;
}

StartPage::StartPage() {
  setOpenLinks(false);
  setAccessibleName(tr("Start page"));
  document()->setDocumentMargin(32);
  fill();
  connect(this, &QTextBrowser::anchorClicked, this,
          [this](const QUrl &url) { Q_EMIT chosen(paths.value(url.fragment().toInt())); });
}

void StartPage::changeEvent(QEvent *event) {
  QTextBrowser::changeEvent(event);
  if (event->type() == QEvent::PaletteChange)
    fill();
}

void StartPage::fill() {
  const Colours colours(palette());
  document()->setDefaultStyleSheet(
      QString("p { margin: 5px 0; } h3 { margin: 18px 0 6px 0; } span { color: %1; } "
              "a { color: %2; text-decoration: none; }")
          .arg(colours.faint.name(), colours.accent.name()));
  paths.clear();
  auto link = [this](const QString &path, const QString &text, const QString &aside = {}) {
    paths << path;
    return QString(R"(<p><a href="#%1">%2</a> &nbsp; <span>%3</span></p>)")
        .arg(QString::number(paths.size() - 1), text.toHtmlEscaped(), aside.toHtmlEscaped());
  };
  QString html = tr("<h1>bufscope</h1><p>Why is there a copy here, what does it cost, and how do I "
                    "get rid of it?</p><p><span>Open a file with Ctrl+O, or drop one on this "
                    "window. Ctrl+Shift+P finds any command.</span></p>");
  QString recent;
  for (const QString &path : Document::recentFiles())
    recent += link(path, QFileInfo(path).fileName(), QFileInfo(path).path());
  if (!recent.isEmpty())
    html += tr("<h3>Recent files</h3>") + recent;
  const std::vector<Example> examples = bundledExamples();
  for (const bool usesIree : {false, true}) {
    html += usesIree ? tr("<h3>Examples for IREE</h3>") : tr("<h3>Examples for MLIR</h3>");
    for (const Example &example : examples)
      if (example.usesIree == usesIree)
        html += link(example.path, example.question);
  }
  setHtml(html);
}

} // namespace bufscope
