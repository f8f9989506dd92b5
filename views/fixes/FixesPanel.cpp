#include "views/fixes/FixesPanel.h"

#include "core/fixes/Edits.h"
#include "core/fixes/Finder.h"
#include "core/fixes/FixWords.h"
#include "views/common/ProseView.h"
#include "views/common/RowModel.h"
#include "views/common/Widgets.h"
#include "views/fixes/DiffPreview.h"
#include "views/window/Document.h"

#include <QCheckBox>
#include <QHeaderView>
#include <QProgressBar>
#include <QPushButton>
#include <QSplitter>
#include <QTableView>
#include <QToolButton>

#include <ranges>

namespace bufscope {
namespace {

Row rowOf(const Fix &fix, bool isWithheld, const std::optional<Cost> &before) {
  Row row;
  const std::vector<Figure> figures = figuresOf(before, fix.after);
  for (const Figure &figure : std::span(figures).first(4))
    row.cells.emplace_back(figure.text());
  QStringList marks;
  if (fix.worth == Worth::TradeOff)
    marks << FixesPanel::tr("Trade-off");
  if (fix.changesContract())
    marks << FixesPanel::tr("Changes a contract");
  if (fix.proof.outcome != Proof::Outcome::Equal && !isWithheld)
    marks << FixesPanel::tr("Not executed");
  row.tone = isWithheld        ? Row::Tone::Faint
             : marks.isEmpty() ? Row::Tone::Plain
                               : Row::Tone::Caution;
  row.cells.emplace_back((marks << qt(fixText(fix))).join(". "));
  return row;
}

} // namespace

FixesPanel::FixesPanel(Session &session, Selection &selection)
    : Panel(session, selection, tr("Fixes")), findButton(new QPushButton(tr("Find fixes"))),
      allButton(new QPushButton(tr("Fix all"))), cancelButton(new QPushButton(tr("Cancel"))),
      applyButton(new QPushButton(tr("Apply"))), contracts(new QCheckBox(tr("Change contracts"))),
      executes(new QCheckBox(tr("Execute"))), status(plainLabel()), progress(new QProgressBar),
      model(new RowModel({tr("Allocs"), tr("Copies"), tr("Copied"), tr("Peak"), tr("Fix")}, this)),
      table(new QTableView), details(new ProseView(selection)), diff(new DiffPreview),
      footer(bar({applyButton})) {
  arrange();
  connect(findButton, &QPushButton::clicked, this, [this] { start(Aim::Each); });
  connect(allButton, &QPushButton::clicked, this, [this] { start(Aim::Combination); });
  connect(cancelButton, &QPushButton::clicked, this, [this] {
    searching.stop();
    showNote(tr("The search was cancelled."));
  });
  connect(applyButton, &QPushButton::clicked, this, &FixesPanel::apply);
  connect(table->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
          &FixesPanel::showCurrent);
  FixesPanel::reset();
}

FixesPanel::~FixesPanel() { searching.stop(); }

void FixesPanel::arrange() {
  findButton->setToolTip(tr("Try each change alone"));
  allButton->setToolTip(tr("Search for the best combination, for up to a minute"));
  contracts->setToolTip(tr("Admit fixes that the callers of a function would notice"));
  executes->setToolTip(tr("Run each fix and the original, and compare their results"));
  executes->setChecked(true);
  status->setAccessibleName(tr("Search status"));
  progress->setRange(0, 0);
  progress->setTextVisible(false);
  progress->setFixedSize(100, 12);
  table->setAccessibleName(tr("Fixes found"));
  table->setModel(model);
  table->setSelectionBehavior(QAbstractItemView::SelectRows);
  table->setSelectionMode(QAbstractItemView::SingleSelection);
  table->setShowGrid(false);
  table->setWordWrap(false);
  table->setTabKeyNavigation(false);
  table->verticalHeader()->hide();
  table->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 5);
  table->horizontalHeader()->setHighlightSections(false);
  table->horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
  table->horizontalHeader()->setSectionResizeMode(model->columnCount() - 1, QHeaderView::Stretch);
  table->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
  auto *splitter = new QSplitter(Qt::Vertical);
  splitter->addWidget(details);
  splitter->addWidget(diff);
  splitter->setSizes({3500, 6500});
  column({bar({findButton, allButton, contracts, executes, nullptr, progress, cancelButton}),
          bar({status}), table, splitter, footer},
         this)
      ->setStretch(3, 1);
  setFocusProxy(findButton);
}

void FixesPanel::attach(Document &edited, const QList<QAction *> &actions) {
  document = &edited;
  auto *row = static_cast<QBoxLayout *>(footer->layout());
  row->addStretch();
  for (QAction *action : actions) {
    auto *button = new QToolButton;
    button->setDefaultAction(action);
    row->addWidget(button);
  }
  connect(document, &Document::edited, this, &FixesPanel::requestRefresh);
}

void FixesPanel::reset() {
  searching.stop();
  showNote(
      tr("bufscope tries changes to the source and the pipeline, runs the real passes on each, "
         "and lists those that help. With Execute, it also runs the IR on this machine, with "
         "your rights, to compare the results. Nothing is changed until you apply a fix, and "
         "nothing is written until you save."));
}

bool FixesPanel::canStart() const {
  return !isSearching() && document && document->text() && document->text() == session().source() &&
         !session().isRunning();
}

void FixesPanel::refresh() {
  findButton->setEnabled(canStart());
  allButton->setEnabled(canStart());
  cancelButton->setVisible(isSearching());
  progress->setVisible(isSearching());
  applyButton->setEnabled(canStart() && current() && !current()->isWithheld);
  if (isSearching()) {
    status->setText(
        tr("Busy for %1 s, %2…").arg(QString::number(searching.seconds()), searching.doing()));
  } else if (found.report.source) {
    status->setText(qt("Now: " + costText(found.report.before) + ". " + searchText(found.report)));
  } else {
    status->setText(session().isRunning() ? tr("Waiting for the pipeline to end.") : QString());
  }
}

void FixesPanel::start(Aim aim) {
  if (!canStart())
    return;
  showNote({});
  const auto runs = SideRuns::make(session().presets());
  const FixRequest request{.options = session().options(),
                           .combines = aim == Aim::Combination,
                           .changesContracts = contracts->isChecked(),
                           .executes = executes->isChecked()};
  searching.start(
      [facts = session().facts(), request, runs](const Progress &tell) -> Result<Found> {
        BUFSCOPE_TRY(report, facts.unlessCancelled(findFixes(facts, request, *runs, tell)));
        Found outcome{report};
        for (const std::vector<Fix> *fixes : {&report.fixes, &report.withheld})
          for (const Fix &fix : *fixes)
            outcome.entries.push_back(
                {fix, fixes == &report.withheld,
                 std::make_shared<const Lines>(unifiedDiff(*report.source, *fix.variant.source))});
        return outcome;
      },
      [runs] { runs->cancel(); },
      [this](Result<Found> outcome) {
        if (outcome)
          present(std::move(*outcome));
        else
          showNote(tr("Cannot search: %1.").arg(qt(outcome.error().message)));
      });
}

void FixesPanel::showNote(const QString &note) {
  found = {};
  model->setRows({});
  table->hide();
  diff->hide();
  details->begin();
  details->paragraph(say(note.toStdString()));
  details->finish();
  requestRefresh();
}

void FixesPanel::present(Found outcome) {
  constexpr int mostRowsShown = 6;
  showNote(tr("No fix was found."));
  found = std::move(outcome);
  std::vector<Row> rows;
  rows.reserve(found.entries.size());
  for (const Entry &entry : found.entries)
    rows.push_back(rowOf(entry.fix, entry.isWithheld, found.report.before));
  model->setRows(std::move(rows));
  table->setVisible(!found.entries.empty());
  table->setFixedHeight(
      table->horizontalHeader()->sizeHint().height() + (2 * table->frameWidth()) +
      (std::min(model->rowCount(), mostRowsShown) * table->verticalHeader()->defaultSectionSize()));
  table->setCurrentIndex(model->index(0, 0));
}

const FixesPanel::Entry *FixesPanel::current() const {
  const int row = table->currentIndex().row();
  return row >= 0 && row < std::ssize(found.entries) ? &found.entries[row] : nullptr;
}

void FixesPanel::showCurrent() {
  const Entry *entry = current();
  if (!entry)
    return;
  details->begin();
  for (const Change &change : entry->fix.changes)
    details->heading(qt(changeText(change)));
  for (const Figure &figure :
       figuresOf(found.report.before, entry->fix.after) | std::views::drop(4))
    details->paragraph(say("Also: ", figure.name, " ", figure.text(), "."));
  for (const std::string &remark : remarksOn(entry->fix, found.report))
    details->paragraph(say(remark));
  if (entry->isWithheld)
    details->item(tr("Admit it, and search again"), [this] {
      contracts->setChecked(true);
      start(Aim::Each);
    });
  if (entry->fix.changesPipeline && !entry->fix.recordsPipeline)
    details->aside(qt(entry->fix.pipelineText));
  details->finish();
  diff->setDiff(entry->diff);
  diff->setVisible(entry->diff->count() > 0);
  requestRefresh();
}

void FixesPanel::apply() {
  if (!canStart() || !current())
    return;
  // Applying starts a new run, which empties this panel.
  const Fix fix = current()->fix;
  const std::string was = costText(found.report.before);
  document->apply(fix);
  details->begin();
  details->heading(tr("Applied"));
  details->paragraph(say(fixText(fix)));
  details->paragraph(say("Before: ", was, ". After: ", costText(fix.after), "."));
  details->aside(tr("The file on disk stays as it is until you save."));
  details->finish();
}

} // namespace bufscope
