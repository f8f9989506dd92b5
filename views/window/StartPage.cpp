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
    if (file.open(QIODevice::ReadOnly))
      examples.push_back(
          {entry.filePath(), question.match(QString::fromUtf8(file.readAll())).captured(1)});
  }
  return examples;
}

StartPage::StartPage() {
  setOpenLinks(false);
  setAccessibleName(tr("Start page"));
  document()->setDocumentMargin(32);
  auto link = [this](const QString &path, const QString &text) {
    paths << path;
    return QString(
               R"(<p style="margin: 5px 0"><a href="#%1" style="color: %2; text-decoration: none">%3</a></p>)")
        .arg(QString::number(paths.size() - 1), Colours(palette()).accent.name(),
             text.toHtmlEscaped());
  };
  QString html =
      tr("<h1>bufscope</h1><p>Why is there a copy here, what does it cost, and how do I get rid of "
         "it?</p>"
         "<p>Open an MLIR file with Ctrl+O, or drop one on this window.</p><h3>Examples</h3>");
  for (const Example &example : bundledExamples())
    html += link(example.path, example.question);
  if (const QStringList recent = Document::recentFiles(); !recent.isEmpty()) {
    html += tr("<h3>Recent files</h3>");
    for (const QString &path : recent)
      html += link(path, path);
  }
  setHtml(html);
  connect(this, &QTextBrowser::anchorClicked, this,
          [this](const QUrl &url) { Q_EMIT chosen(paths.value(url.fragment().toInt())); });
}

} // namespace bufscope
