#include "views/pipeline/PipelinePanel.h"

#include "core/explain/Completion.h"
#include "core/explain/Words.h"
#include "views/common/Widgets.h"
#include "views/pipeline/PassEdit.h"

#include <QAction>
#include <QListWidget>
#include <QStyledItemDelegate>
#include <QToolButton>

namespace bufscope {
namespace {

class StageDelegate : public QStyledItemDelegate {
public:
  StageDelegate(const Shared<PassCatalog> &catalog, QObject *parent)
      : QStyledItemDelegate(parent), catalog(catalog) {}

  QWidget *createEditor(QWidget *parent, const QStyleOptionViewItem & /*option*/,
                        const QModelIndex & /*index*/) const override {
    return new PassEdit(catalog, parent);
  }

private:
  const Shared<PassCatalog> &catalog;
};

} // namespace

PipelinePanel::PipelinePanel(Session &session, Selection &selection)
    : Panel(session, selection, tr("Pipeline")), list(new QListWidget),
      input(new PassEdit(nullptr)), note(plainLabel()) {
  list->setAccessibleName(tr("Stages"));
  list->setDragDropMode(QAbstractItemView::InternalMove);
  list->setItemDelegate(new StageDelegate(catalog, this));
  list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  input->setObjectName("addPass");
  input->setAccessibleName(tr("Add a pass"));
  input->setPlaceholderText(tr("Add a pass, or paste a whole pipeline"));
  note->setWordWrap(true);
  setFocusProxy(list);
  auto *footer = bar({note});
  footer->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
  column({makeButtons(), list, footer}, this);
  connect(&session, &Session::pipelineChosen, this, &PipelinePanel::requestRefresh);
  connect(input, &QLineEdit::returnPressed, this, &PipelinePanel::addTyped);
  // Queued, since applying a change replaces the items that the list is still busy with.
  connect(list, &QListWidget::itemChanged, this, [this](QListWidgetItem *item) {
    QTimer::singleShot(0, this, [this, row = list->row(item)] { onItemChanged(list->item(row)); });
  });
  connect(list->model(), &QAbstractItemModel::rowsMoved, this, &PipelinePanel::onReordered,
          Qt::QueuedConnection);
}

QWidget *PipelinePanel::makeButtons() {
  auto button = [this](const QString &iconName, const QString &text, const QKeySequence &keys,
                       auto act) { return toolButton(iconName, text, list, act, {keys}); };
  list->setContextMenuPolicy(Qt::ActionsContextMenu);
  return bar(
      {input, button("chevron-up", tr("Move up"), Qt::CTRL | Qt::Key_Up, [this] { shift(-1); }),
       button("chevron-down", tr("Move down"), Qt::CTRL | Qt::Key_Down, [this] { shift(1); }),
       button("trash", tr("Remove"), QKeySequence::Delete, [this] {
         Pipeline edited = shown;
         if (list->currentRow() < 0)
           return;
         edited.stages.erase(edited.stages.begin() + list->currentRow());
         apply(edited, list->currentRow());
       })});
}

void PipelinePanel::refresh() {
  if (shown != run().pipeline && !(session().isRunning() && run().steps.empty()))
    showPipeline();
  if (std::exchange(plugins, session().options().plugins) != plugins)
    catalog.reset();
  if (catalog || isAsking || run().steps.empty())
    return;
  isAsking = true;
  asking.run([facts = session().facts()] { return facts.get(CatalogQuery{}); },
             [this](const Result<Shared<PassCatalog>> &answer) {
               if (answer)
                 input->setCatalog(catalog = *answer);
               else
                 retryLater(answer.error(), [this] { isAsking = false; });
             });
}

void PipelinePanel::showPipeline() {
  shown = run().pipeline;
  const QSignalBlocker quiet(list);
  list->clear();
  for (const Stage &stage : shown.stages) {
    auto *item = new QListWidgetItem(qt(stage.text()));
    item->setFlags(item->flags() | Qt::ItemIsEditable | Qt::ItemIsUserCheckable);
    item->setCheckState(stage.enabled ? Qt::Checked : Qt::Unchecked);
    item->setData(Qt::UserRole, list->count());
    item->setToolTip(plainTip(
        item->text() +
        (stage.optional ? tr("\nOptional: if it fails, the run goes on without it.") : "")));
    list->addItem(item);
  }
  note->setText(qt(choiceText(run())));
}

void PipelinePanel::apply(const Pipeline &pipeline, int currentRow) {
  if (pipeline != run().pipeline)
    session().changePipeline(pipeline);
  showPipeline();
  list->setCurrentRow(std::min(currentRow, list->count() - 1));
}

std::optional<Pipeline> PipelinePanel::parse(const QString &text) {
  Result<Pipeline> parsed = Pipeline::parse(text.toStdString());
  if (!parsed) {
    note->setText(tr("Error %1").arg(qt(parsed.error().message)));
    return std::nullopt;
  }
  if (catalog)
    addMissingAnchors(*catalog, *parsed);
  return *parsed;
}

void PipelinePanel::addTyped() {
  const std::optional<Pipeline> typed = parse(input->text());
  if (!typed || typed->stages.empty())
    return;
  const bool isWhole = input->text().trimmed().startsWith("builtin.module(");
  Pipeline edited = isWhole ? Pipeline() : shown;
  const int row = isWhole || list->currentRow() < 0 ? static_cast<int>(edited.stages.size())
                                                    : list->currentRow() + 1;
  edited.stages.insert(edited.stages.begin() + row, typed->stages.begin(), typed->stages.end());
  input->clear();
  apply(edited, row);
}

void PipelinePanel::onItemChanged(QListWidgetItem *item) {
  if (!item)
    return;
  const int row = list->row(item);
  std::optional<Pipeline> typed = parse(item->text());
  if (!typed)
    return;
  Pipeline edited = shown;
  for (Stage &stage : typed->stages) {
    stage.enabled = item->checkState() == Qt::Checked;
    stage.optional = shown.stages[row].optional && stage.name == shown.stages[row].name;
  }
  edited.stages.insert(edited.stages.erase(edited.stages.begin() + row), typed->stages.begin(),
                       typed->stages.end());
  apply(edited, row);
}

void PipelinePanel::onReordered() {
  Pipeline edited;
  for (int row = 0; row < list->count(); ++row)
    edited.stages.push_back(shown.stages.at(list->item(row)->data(Qt::UserRole).toInt()));
  apply(edited, list->currentRow());
}

void PipelinePanel::shift(int distance) {
  const int from = list->currentRow();
  if (from < 0 || from + distance < 0 || from + distance >= list->count())
    return;
  Pipeline edited = shown;
  std::swap(edited.stages[from], edited.stages[from + distance]);
  apply(edited, from + distance);
}

} // namespace bufscope
