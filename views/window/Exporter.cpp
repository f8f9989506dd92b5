#include "views/window/Exporter.h"

#include "core/export/Files.h"
#include "views/window/Document.h"

#include <QFileDialog>

namespace bufscope {
namespace {

QString suffixOf(Format format) {
  return format == Format::Reproducer ? "mlir" : QString::fromUtf8(formatName(format));
}

} // namespace

QFileDialog *saveDialog(QWidget *parent, const QString &title, const Source &source,
                        const QString &kind, const QString &suffix) {
  const QString &path = source.path();
  const QFileInfo beside(path.isEmpty() || path.startsWith(':') ? "bufscope" : path);
  auto *dialog = new QFileDialog(parent, title, beside.absolutePath());
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  dialog->setNameFilter(QString("%1 (*.%2)").arg(suffix.toUpper(), suffix));
  dialog->setDefaultSuffix(suffix);
  dialog->selectFile(beside.completeBaseName() + kind + "." + suffix);
  return dialog;
}

Exporter::Exporter(Session &session, Document &document, QWidget *window)
    : session(session), document(document), window(window) {}

void Exporter::ask(const QString &title, ExportRequest request,
                   const std::vector<Format> &formats) {
  QStringList filters;
  for (const Format format : formats)
    filters << QString("%1 (*.%2)").arg(suffixOf(format).toUpper(), suffixOf(format));
  const QString kind = formats.front() == Format::Mlir         ? "-annotated"
                       : formats.front() == Format::Reproducer ? "-reproducer"
                       : formats.front() == Format::Html       ? "-report"
                                                               : "";
  QFileDialog *dialog =
      saveDialog(window, title, *session.source(), kind, suffixOf(formats.front()));
  dialog->setNameFilters(filters);
  connect(dialog, &QFileDialog::filterSelected, dialog,
          [dialog, filters, formats](const QString &filter) {
            dialog->setDefaultSuffix(suffixOf(formats.at(filters.indexOf(filter))));
          });
  // A reload would end the run that is to be exported.
  connect(dialog, &QFileDialog::fileSelected, this,
          [this, request, formats, facts = session.facts(),
           hold = document.holdReloads()](const QString &path) mutable {
            const auto named = std::ranges::find(formats, QFileInfo(path).suffix(), suffixOf);
            request.format = named == formats.end() ? formats.front() : *named;
            write(facts, path, request);
          });
  dialog->open();
}

void Exporter::write(const Facts &facts, const QString &path, const ExportRequest &request) {
  // One task for each export, so that a second export does not replace the first.
  tasks.remove_if([](const Latest &task) { return !task.isWaiting(); });
  tasks.emplace_back().run(
      [facts, path, request]() -> Result<Done> {
        BUFSCOPE_TRY(bytes, facts.unlessCancelled(exportBytes(facts, request)));
        return writeFile(path, bytes, facts.source().path());
      },
      [this, path, hold = document.holdReloads()](const Result<Done> &outcome) {
        if (outcome)
          Q_EMIT written(path);
        else
          Q_EMIT failed(QString::fromStdString(outcome.error().message));
      });
}

} // namespace bufscope
