#include "views/steps/StepsPanel.h"

#include "core/explain/Words.h"
#include "views/common/Widgets.h"

#include <QCheckBox>
#include <QHeaderView>
#include <QTreeView>

namespace bufscope {

StepsPanel::StepsPanel(Session &session, Selection &selection)
    : Panel(session, selection, tr("Steps")), model(new StepsModel(this)), tree(new QTreeView),
      showUnchanged(new QCheckBox) {
  tree->setAccessibleName(tr("Steps"));
  tree->setModel(model);
  tree->setUniformRowHeights(true);
  tree->setAllColumnsShowFocus(true);
  tree->setIndentation(12);
  tree->header()->setStretchLastSection(false);
  tree->header()->setMinimumSectionSize(24);
  tree->header()->setResizeContentsPrecision(80);
  QFont compact = font();
  compact.setPointSizeF(compact.pointSizeF() * 0.85);
  tree->header()->setFont(compact);
  setFocusProxy(tree);
  showUnchanged->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  column({tree, bar({showUnchanged})}, this);

  // Steps can arrive by the thousand, so the list is rebuilt only now and then.
  throttle.setObjectName("refresh");
  throttle.setSingleShot(true);
  throttle.setInterval(60);
  connect(&throttle, &QTimer::timeout, this, &StepsPanel::requestRefresh);
  auto markStale = [this] {
    isStale = true;
    requestRefresh();
  };
  connect(&session, &Session::stepChanged, this, markStale);
  connect(&session, &Session::restarted, this, markStale);
  connect(showUnchanged, &QCheckBox::toggled, this, markStale);
  connect(tree->selectionModel(), &QItemSelectionModel::selectionChanged, this,
          [this](const QItemSelection &selected) {
            const StepId id = StepsModel::stepAt(selected.indexes().value(0));
            if (!isUpdating && run().steps.contains(id))
              this->selection().goToStep(id);
          });
  for (const auto signal : {&QTreeView::expanded, &QTreeView::collapsed})
    connect(tree, signal, this, [this](const QModelIndex &index) {
      if (!isUpdating)
        unfolded[StepsModel::stepAt(index)] = tree->isExpanded(index);
    });
}

void StepsPanel::refresh() {
  const QScopedValueRollback updating(isUpdating, true);
  const StepId selected = selection().position().step;
  const bool isMissing = selected && !model->indexOf(selected).isValid();
  if (isMissing || (isStale && (!throttle.isActive() || !session().isRunning())))
    rebuild();
  if (const QModelIndex index = model->indexOf(selected);
      !tree->selectionModel()->isSelected(index))
    tree->setCurrentIndex(index);
}

void StepsPanel::rebuild() {
  isStale = false;
  throttle.start();
  model->setSteps(run().steps, showUnchanged->isChecked(), selection().position().step);
  std::set<StepId> withPasses;
  for (const Step &step : run().steps)
    if (step.parent && step.function.empty() && !unfolded.contains(step.parent) &&
        (step.fidelity != Fidelity::Dumped || step.depth < 2))
      withPasses.insert(step.parent);
  for (const auto &[step, isOpen] : unfolded)
    if (isOpen)
      withPasses.insert(step);
  for (const StepId step : withPasses)
    tree->expand(model->indexOf(step));
  showUnchanged->setText(showUnchanged->isChecked() || model->hiddenPasses() == 0
                             ? tr("Show passes that changed nothing")
                             : tr("Show %1 that changed nothing")
                                   .arg(qt(counted(model->hiddenPasses(), "pass", "passes"))));
  fitColumns();
}

void StepsPanel::fitColumns() {
  constexpr int narrowestName = 130;
  constexpr int roomyName = 220;
  int room = tree->viewport()->width();
  const std::array spare = {StepsModel::Allocated, StepsModel::Ops};
  for (const int section : spare)
    tree->showColumn(section);
  for (int section = StepsModel::Pass + 1; section < StepsModel::ColumnCount; ++section) {
    tree->resizeColumnToContents(section);
    room -= tree->columnWidth(section);
  }
  for (const int section : spare)
    if (room < (section == spare.front() ? roomyName : narrowestName)) {
      room += tree->columnWidth(section);
      tree->hideColumn(section);
    }
  tree->setColumnWidth(StepsModel::Pass, std::max(room, narrowestName));
}

void StepsPanel::resizeEvent(QResizeEvent * /*event*/) { fitColumns(); }

void StepsPanel::step(bool backwards) {
  const Position &at = selection().position();
  const Steps &steps = run().steps;
  if (!at.step)
    return;
  if (at.isInput && !backwards && steps[at.step].changed)
    return selection().goToStep(at.step);
  // A pass that runs others shows its end, so stepping meets it only if it adds to its last child.
  auto isStop = [&](const Step &step) {
    const bool isSummedUp =
        std::any_of(steps.begin() + step.id.toInt(), steps.end(), [&](const Step &inner) {
          return inner.parent == step.id && inner.function.empty() && inner.changed &&
                 inner.after == step.after;
        });
    return !isSummedUp;
  };
  const int direction = backwards ? -1 : 1;
  for (int index = at.step.toInt() + direction; index >= 0 && std::cmp_less(index, steps.size());
       index += direction) {
    const Step &step = steps[StepId(index)];
    const bool isListed =
        step.function.empty() || (unfolded.contains(step.parent) && unfolded[step.parent]);
    if (isListed && (showUnchanged->isChecked() || isNotable(step)) && isStop(step))
      return selection().goToStep(step.id);
  }
}

} // namespace bufscope
