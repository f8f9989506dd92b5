#include "views/compare/ReduceDialog.h"

#include "core/explain/Words.h"
#include "core/export/Files.h"
#include "views/code/CodeView.h"
#include "views/common/Panel.h"
#include "views/common/Widgets.h"
#include "views/window/Banner.h"
#include "views/window/Exporter.h"

#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QProgressBar>
#include <QPushButton>

namespace bufscope {

ReduceDialog::ReduceDialog(QWidget *window, const Session &session, const Shared<Finding> &finding,
                           const ReduceRequest &request)
    : QDialog(window), source(session.source()), runs(SideRuns::make(session.presets())),
      progress(request.progress), explanation(plainLabel()), status(plainLabel()),
      busy(new QProgressBar), banner(new Banner), code(new CodeView(tr("Reduced module"))),
      stop(new QPushButton(tr("S&top here"))), copy(new QPushButton(tr("&Copy"))),
      save(new QPushButton(tr("&Save…"))), dismiss(new QPushButton(tr("Cancel"))) {
  setAttribute(Qt::WA_DeleteOnClose);
  setWindowTitle(tr("Reduce"));
  resize(900, 520);
  QLabel *heading = plainLabel();
  heading->setText(qt(finding->headline(session.run()) + " [" + finding->account.cause + "]"));
  heading->setStyleSheet("font-weight: bold");
  explanation->setWordWrap(true);
  explanation->setText(qt(finding->account.text.plain()));
  status->setAccessibleName(tr("Progress"));
  busy->setRange(0, 0);
  busy->setFixedSize(120, 12);
  code->setWrapping(true);
  code->setDecorator([](int, int line, const Colours &, LineDecor &decor) {
    decor.gutter = QString::number(line + 1);
  });
  code->setPlaceholder(tr("Each trial cuts ops away, and runs the real passes on what is left."));
  stop->setToolTip(tr("Take the smallest module so far"));
  QVBoxLayout *rows = column(
      {heading, explanation, banner, code, bar({status, busy, stop, copy, save, dismiss})}, this);
  rows->setContentsMargins(8, 8, 8, 4);
  rows->setSpacing(6);
  rows->setStretch(3, 1);
  for (QPushButton *button : {copy, save})
    button->setEnabled(false);
  connect(stop, &QPushButton::clicked, this, [this] {
    progress->stop = true;
    stop->setEnabled(false);
  });
  connect(copy, &QPushButton::clicked, this, [this] {
    QApplication::clipboard()->setText(qt(text));
    status->setText(tr("Copied the module."));
  });
  connect(save, &QPushButton::clicked, this, &ReduceDialog::askWhereToSave);
  connect(dismiss, &QPushButton::clicked, this, &QDialog::close);
  connect(&ticker, &QTimer::timeout, this, &ReduceDialog::showProgress);
  ticker.start(100);
  showProgress();
  // The cuts are made by the run's own worker, which a rerun takes away.
  connect(&session, &Session::restarted, this, [this] { progress->stop = true; });
  reducing.run([facts = session.facts(), finding, request,
                runs = runs] { return reduce(facts, *finding, request, *runs); },
               [this](const Result<Reduction> &reduced) { present(reduced); });
}

ReduceDialog::~ReduceDialog() { runs->cancel(); }

void ReduceDialog::showProgress() {
  status->setText(progress->trials == 0 ? tr("Starting…")
                                        : qt(counted(progress->ops, "op", "ops") +
                                             " left, in trial " + numberText(progress->trials)));
}

void ReduceDialog::present(const Result<Reduction> &reduced) {
  ticker.stop();
  busy->hide();
  stop->hide();
  dismiss->setText(tr("Close"));
  if (!reduced) {
    status->clear();
    code->setPlaceholder({});
    return banner->tell(Banner::Mood::Problem,
                        tr("Not reduced: %1.").arg(qt(reduced.error().message)));
  }
  text = reduced->text;
  code->setText(std::make_shared<const Lines>(text));
  explanation->setText(qt(reduced->explanation));
  status->setText(qt(reduced->summary()));
  for (QPushButton *button : {copy, save})
    button->setEnabled(true);
  save->setDefault(true);
}

void ReduceDialog::askWhereToSave() {
  QFileDialog *dialog =
      saveDialog(this, tr("Save the reduced module"), *source, "-reduced", "mlir");
  connect(dialog, &QFileDialog::fileSelected, this, [this](const QString &path) {
    saving.run([path, text = text, input = source->path()] { return writeFile(path, text, input); },
               [this, path](const Result<Done> &written) {
                 if (!written)
                   return banner->tell(Banner::Mood::Problem, qt(written.error().message));
                 banner->hide();
                 status->setText(tr("Wrote %1").arg(path));
               });
  });
  dialog->open();
}

} // namespace bufscope
