#include "views/steps/StepsModel.h"

#include "core/explain/Words.h"
#include "views/common/Panel.h"
#include "views/common/RowModel.h"
#include "views/common/Widgets.h"

namespace bufscope {
namespace {

std::string cellText(const Step &step, int column) {
  const Totals change = step.stage < 0 ? step.totalsAfter : step.totalsAfter - step.totalsBefore;
  switch (column) {
  case StepsModel::Pass:
    return (isFault(step.status) ? "✗ " : "") + step.title() +
           (remarkText(step).empty() ? "" : " (" + remarkText(step) + ")");
  case StepsModel::Allocs:
    return changeText(change.allocs + change.allocas);
  case StepsModel::Copies:
    return changeText(change.copies);
  case StepsModel::Copied:
    return sizeChangeText(change.copiedBytes);
  case StepsModel::Allocated:
    return sizeChangeText(change.allocatedBytes);
  case StepsModel::Ops:
    return changeText(change.ops);
  default:
    return timeText(step);
  }
}

} // namespace

bool isNotable(const Step &step) {
  return step.changed || step.status != Status::Ok || step.stage < 0 ||
         step.fidelity == Fidelity::Unrecorded || step.role == StepRole::OneShot ||
         step.role == StepRole::StreamCopies;
}

void StepsModel::setSteps(const Steps &given, bool showUnchanged, StepId kept) {
  beginResetModel();
  steps = given;
  entries = {};
  entries.resize(steps.size());
  roots.clear();
  hidden = 0;
  std::vector<bool> shown(steps.size(), showUnchanged);
  for (const Step &step : steps)
    if (isNotable(step) || step.id == kept)
      for (StepId id = step.id; id; id = steps[id].parent)
        shown[id.index()] = true;
  for (const Step &step : steps) {
    if (!shown[step.id.index()]) {
      hidden += step.function.empty() ? 1 : 0;
      continue;
    }
    std::vector<StepId> &siblings = step.parent ? entries[step.parent].children : roots;
    entries[step.id].row = static_cast<int>(siblings.size());
    siblings.push_back(step.id);
  }
  endResetModel();
}

QModelIndex StepsModel::indexOf(StepId step) const {
  return entries.contains(step) && entries[step].row >= 0
             ? createIndex(entries[step].row, 0, step.index())
             : QModelIndex();
}

QModelIndex StepsModel::index(int row, int column, const QModelIndex &parent) const {
  return hasIndex(row, column, parent)
             ? createIndex(row, column, childrenOf(stepAt(parent))[row].index())
             : QModelIndex();
}

QModelIndex StepsModel::parent(const QModelIndex &child) const {
  return child.isValid() ? indexOf(steps[stepAt(child)].parent) : QModelIndex();
}

int StepsModel::rowCount(const QModelIndex &parent) const {
  return parent.column() > 0 ? 0 : static_cast<int>(childrenOf(stepAt(parent)).size());
}

QVariant StepsModel::data(const QModelIndex &index, int role) const {
  if (!index.isValid())
    return {};
  const Step &step = steps[stepAt(index)];
  switch (role) {
  case Qt::DisplayRole:
    return qt(cellText(step, index.column()));
  case Qt::TextAlignmentRole:
    return static_cast<int>((index.column() == Pass ? Qt::AlignLeft : Qt::AlignRight) |
                            Qt::AlignVCenter);
  case Qt::ForegroundRole:
    if (isFault(step.status))
      return toneColour(step.status == Status::Skipped ? Row::Tone::Caution : Row::Tone::Alarm);
    return toneColour(isNotable(step) ? Row::Tone::Plain : Row::Tone::Faint);
  case Qt::ToolTipRole: {
    const Diagnostic *error = firstError(step.diagnostics);
    return plainTip(qt(stepText(step) + (step.options.empty() ? "" : " {" + step.options + "}") +
                       "\n" +
                       (error ? error->message : "After it: " + totalsText(step.totalsAfter))));
  }
  default:
    return {};
  }
}

QVariant StepsModel::headerData(int section, Qt::Orientation orientation, int role) const {
  const QStringList titles = {tr("Pass"),      tr("Allocs"), tr("Copies"), tr("Copied"),
                              tr("Allocated"), tr("Ops"),    tr("Time")};
  return orientation == Qt::Horizontal && role == Qt::DisplayRole ? titles.value(section)
                                                                  : QVariant();
}

} // namespace bufscope
