#include "views/compare/ComparePanel.h"

#include "core/explain/Words.h"
#include "views/common/Widgets.h"
#include "views/compare/OverlayCanvas.h"
#include "views/memory/MemoryFocus.h"
#include "views/window/Banner.h"
#include "views/window/Exporter.h"

#include <QComboBox>
#include <QFileDialog>
#include <QInputDialog>
#include <QMenu>
#include <QProgressBar>
#include <QPushButton>
#include <QSplitter>

namespace bufscope {
namespace {

std::vector<Row> makeRows(const Comparison &comparison) {
  std::vector<Row> rows;
  for (const Delta &change : comparison.changes) {
    const Entry &entry = change.either();
    const Bytes growth = change.growth();
    Row row{{std::string(kindId(entry.kind)) + " " + std::string(kindId(change.kind)),
             Cell(qt(growth ? sizeChangeText(*growth) : "unknown"), growth.value_or(0)),
             entry.value, Cell::ordinal(entry.pos.line), entry.cause}};
    if (change.kind == Delta::Kind::Went)
      row.tone = Row::Tone::Faint;
    else if (movesBytes(entry.kind))
      row.tone = Row::Tone::Caution;
    rows.push_back(std::move(row));
  }
  return rows;
}

QString figuresText(const Comparison &comparison) {
  QStringList parts;
  for (const Measurement &figure : figuresOf(comparison)) {
    std::string text = figure.name + " " + figure.after;
    if (figure.before != figure.after)
      text = figure.name + " " + figure.before + " → " + figure.after;
    else if (!figure.change.empty() && figure.change != figure.after)
      text += " (" + figure.change + ")";
    // A figure is not to be split over two lines.
    parts << qt(text).replace(' ', QChar::Nbsp);
  }
  return parts.join(" · ");
}

} // namespace

ComparePanel::ComparePanel(Session &session, Selection &selection, MemoryFocus &memory)
    : TablePanel(session, selection, tr("Compare"),
                 {tr("What"), tr("Bytes"), tr("Value"), tr("Line"), tr("Cause")}),
      memory(memory), keeper(session), pinButton(new QPushButton(tr("Pin this run"))),
      saveButton(new QPushButton(tr("Save…"))), cancelButton(new QPushButton(tr("Cancel"))),
      progress(new QProgressBar), title(plainLabel()), banner(new Banner),
      summary(new ProseView(selection)), functions(new QComboBox), overlay(new OverlayCanvas) {
  arrange();
  connect(pinButton, &QPushButton::clicked, this, &ComparePanel::pin);
  connect(saveButton, &QPushButton::clicked, this, &ComparePanel::askWhereToSave);
  connect(cancelButton, &QPushButton::clicked, &keeper, &BaselineKeeper::cancel);
  connect(functions, &QComboBox::activated, this, &ComparePanel::showOverlay);
  connect(overlay, &OverlayCanvas::clicked, this, &ComparePanel::chooseNear);
  connect(&keeper, &BaselineKeeper::failed, this,
          [this](const QString &message) { banner->tell(Banner::Mood::Problem, message); });
  connect(&keeper, &BaselineKeeper::saved, this, [this](const QString &path) {
    banner->tell(Banner::Mood::Notice, tr("Wrote %1").arg(path));
  });
  connect(&keeper, &BaselineKeeper::changed, this, [this] {
    if (keeper.isBusy()) {
      banner->hide();
      Q_EMIT wanted();
    }
    requestRefresh();
    Q_EMIT baselineChanged();
  });
}

void ComparePanel::arrange() {
  auto *others = new QPushButton(tr("Compare with"));
  auto *menu = new QMenu(others);
  menu->addAction(tr("Another file, or a saved baseline…"), this, &ComparePanel::askForFile);
  menu->addAction(tr("Another pipeline…"), this, &ComparePanel::askForPipeline);
  menu->addSeparator();
  offerPresets(menu);
  others->setMenu(menu);
  pinButton->setToolTip(tr("Keep this run as the baseline"));
  saveButton->setToolTip(tr("Save the baseline, as for bufscope check"));
  progress->setRange(0, 0);
  progress->setFixedSize(80, 12);
  title->setAccessibleName(tr("Baseline"));
  summary->setAccessibleName(tr("Comparison"));
  summary->setMinimumHeight(40);
  functions->setAccessibleName(tr("Function"));
  functions->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  auto *plot = new QWidget;
  column({functions, overlay}, plot)->setStretch(1, 1);
  auto *splitter = findChild<QSplitter *>();
  splitter->insertWidget(0, summary);
  splitter->insertWidget(1, plot);
  splitter->setSizes({2200, 2400, 3900, 1500});
  details().setMinimumHeight(40);
  auto *rows = qobject_cast<QBoxLayout *>(layout());
  rows->insertWidget(0, bar({title, progress, cancelButton, pinButton, others, saveButton}));
  rows->insertWidget(1, banner);
  rows->setStretch(2, 1);
}

void ComparePanel::offerPresets(QMenu *menu) {
  for (const Preset &preset : session().presets())
    menu->addAction(tr("Preset %1").arg(qt(preset.name).replace('&', "&&")), this,
                    [this, name = preset.name] {
                      if (session().source())
                        keeper.runWith({.preset = name}, memory.options());
                    });
}

bool ComparePanel::canPin() const {
  return session().source() && !session().isRunning() && run().refusal.empty();
}

void ComparePanel::pin() { keeper.pin(memory.options()); }

void ComparePanel::askForFile() {
  auto *dialog =
      new QFileDialog(this, tr("Compare with"), QFileInfo(session().source()->path()).path(),
                      tr("MLIR or baseline (*.mlir *.mlirbc *.json);;All files (*)"));
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setFileMode(QFileDialog::ExistingFile);
  connect(dialog, &QFileDialog::fileSelected, this,
          [this](const QString &path) { keeper.read(path, memory.options()); });
  dialog->open();
}

void ComparePanel::askForPipeline() {
  auto *dialog = new QInputDialog(this);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle(tr("Compare with another pipeline"));
  dialog->setLabelText(tr("The baseline's passes, as for mlir-opt --pass-pipeline:"));
  dialog->setOption(QInputDialog::UsePlainTextEditForTextInput);
  QStringList stages;
  for (const Stage &stage : run().pipeline.stages)
    if (stage.enabled)
      stages << qt(stage.text());
  dialog->setTextValue(stages.join(",\n"));
  dialog->resize(720, 360);
  connect(dialog, &QInputDialog::textValueSelected, this, [this](const QString &text) {
    const Result<Pipeline> pipeline = Pipeline::parse(text.simplified().toStdString());
    Q_EMIT wanted();
    if (!pipeline)
      return banner->tell(Banner::Mood::Problem, qt(pipeline.error().message));
    // The preset of a run in IREE says which compiler, and with which flags.
    keeper.runWith({*pipeline, run().tool ? run().preset : ""}, memory.options());
  });
  dialog->open();
}

void ComparePanel::askWhereToSave() {
  QFileDialog *dialog =
      saveDialog(this, tr("Save baseline"), *session().source(), "-baseline", "json");
  connect(dialog, &QFileDialog::fileSelected, &keeper, &BaselineKeeper::save);
  dialog->open();
}

void ComparePanel::clear(const QString &message) {
  showMessage({});
  shown.reset();
  functions->hide();
  overlay->setOverlay(nullptr);
  summary->begin();
  summary->aside(message);
  summary->finish();
}

void ComparePanel::reset() {
  askedFor.reset();
  comparing.cancel();
  clear(tr("The passes are still running."));
}

void ComparePanel::refresh() {
  const Shared<Snapshot> &baseline = keeper.snapshot();
  pinButton->setEnabled(canPin());
  saveButton->setEnabled(hasBaseline());
  progress->setVisible(keeper.isBusy());
  cancelButton->setVisible(keeper.isBusy());
  title->setText(keeper.isBusy() ? tr("Making the baseline…")
                 : baseline ? tr("Baseline: %1").arg(qt(baseline->title(Snapshot::Name::Short)))
                            : tr("No baseline"));
  title->setToolTip(baseline ? plainTip(qt(baseline->file + "\n" + baseline->pipeline))
                             : QString());
  if (!baseline)
    return clear(tr("Pin this run, and then edit the source, change the pipeline or open another "
                    "file to see what that changes. Or choose what to compare with."));
  if (session().isRunning() || std::exchange(askedFor, baseline) == baseline)
    return;
  clear(tr("Comparing…"));
  using Outcome = Result<std::pair<Shared<Comparison>, std::vector<Row>>>;
  comparing.run(
      [facts = session().facts(), baseline]() -> Outcome {
        BUFSCOPE_TRY(scope, scopeFor(*baseline, {}));
        BUFSCOPE_TRY(now, facts.unlessCancelled(survey(facts, scope)));
        const Shared<Comparison> comparison = compare(baseline, now);
        return std::pair(comparison, makeRows(*comparison));
      },
      [this](Outcome outcome) {
        if (outcome)
          return present(outcome->first, std::move(outcome->second));
        clear(qt(outcome.error().message));
        retryLater(outcome.error(), [this] { askedFor.reset(); });
      });
}

void ComparePanel::present(Shared<Comparison> comparison, std::vector<Row> rows) {
  shown = std::move(comparison);
  setRows(std::move(rows));
  summary->begin();
  summary->heading(figuresText(*shown));
  if (!shown->before->fault.empty())
    summary->paragraph(say("In the baseline, ", shown->before->fault, "."));
  if (!shown->after->fault.empty())
    summary->paragraph(say("In this run, ", shown->after->fault, "."));
  summary->paragraph(describeDivergence(*shown, "the baseline", "this run"));
  summary->finish();
  functions->clear();
  for (std::size_t index = 0; index < shown->heaps.size(); ++index) {
    const auto [before, after] = shown->heaps[index];
    // IREE's many dispatches have no heap to draw.
    if (index == 0 || (before && before->peak != 0) || (after && after->peak != 0))
      functions->addItem("@" + qt((after ? after : before)->function), static_cast<int>(index));
  }
  functions->setVisible(functions->count() > 1);
  showOverlay();
  if (!shown->changes.empty())
    follow(0);
}

void ComparePanel::showOverlay() {
  if (functions->currentIndex() >= 0)
    overlay->setOverlay(
        Shared<Overlay>(new Overlay(*shown, functions->currentData().toInt(), "baseline", "now"),
                        [holds = shown](const Overlay *done) { delete done; }));
}

void ComparePanel::chooseNear(int place) {
  auto distance = [&](const Delta &change) {
    const int own = overlay->overlay()->placeOf(change);
    return own < 0 ? std::numeric_limits<int>::max() : std::abs(own - place);
  };
  const auto nearest = std::ranges::min_element(shown->changes, {}, distance);
  if (nearest == shown->changes.end() || overlay->overlay()->placeOf(*nearest) < 0)
    return;
  follow(nearest - shown->changes.begin());
  choose(nearest - shown->changes.begin());
}

void ComparePanel::choose(std::size_t row) {
  const Delta &change = shown->changes[row];
  if (change.after)
    selection().goTo(shown->after->report->findings[change.after->finding].allocation->at);
  else if (change.op)
    selection().goTo(refTo(shown->after->origins->listing(), change.op));
}

void ComparePanel::describeRow(std::size_t row) {
  const Delta &change = shown->changes[row];
  const Entry &entry = change.either();
  if (const int index = functions->findText("@" + qt(entry.function));
      index >= 0 && index != functions->currentIndex()) {
    functions->setCurrentIndex(index);
    showOverlay();
  }
  overlay->setMark(overlay->overlay() ? overlay->overlay()->placeOf(change) : -1);
  if (change.after)
    details().paragraph(say("Now, ", change.text(), ": ",
                            shown->after->report->findings[entry.finding].account.text));
  if (change.before)
    details().paragraph(say("In the baseline", change.after ? "" : ", " + change.text(), ": ",
                            change.before->text));
}

QString ComparePanel::summarize(const std::vector<std::size_t> &rows) const {
  std::vector<Delta> changes;
  changes.reserve(rows.size());
  for (const std::size_t row : rows)
    changes.push_back(shown->changes[row]);
  if (rows.empty() && !shown->changes.empty())
    return tr("No change fits the filter");
  return qt(changesText(changes) + "; " + numberText(std::ssize(shown->same)) + " stayed the same");
}

} // namespace bufscope
