#include "views/common/TablePanel.h"

#include "views/common/Widgets.h"

#include <QHeaderView>
#include <QLineEdit>
#include <QSplitter>
#include <QTableView>

namespace bufscope {

TablePanel::TablePanel(Session &session, Selection &selection, const QString &name,
                       const QStringList &titles, Qt::Orientation split)
    : Panel(session, selection, name), model(new RowModel(titles, this)), table(new QTableView),
      filter(new QLineEdit), summary(plainLabel()), prose(new ProseView(selection)) {
  filter->setPlaceholderText(tr("Filter"));
  filter->setAccessibleName(tr("Filter"));
  filter->setClearButtonEnabled(true);
  table->setAccessibleName(name);
  table->setModel(model);
  table->setSelectionBehavior(QAbstractItemView::SelectRows);
  table->setSelectionMode(QAbstractItemView::SingleSelection);
  table->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
  table->setShowGrid(false);
  table->setWordWrap(false);
  table->setTabKeyNavigation(false);
  table->verticalHeader()->hide();
  table->verticalHeader()->setMinimumSectionSize(1);
  table->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 5);
  QHeaderView *header = table->horizontalHeader();
  header->setHighlightSections(false);
  header->setStretchLastSection(true);
  header->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
  header->setResizeContentsPrecision(60);
  header->setMinimumSectionSize(24);
  header->setSortIndicator(-1, Qt::AscendingOrder);
  header->setSortIndicatorClearable(true);
  table->setSortingEnabled(true);
  // The room that the indicator takes from every column is needed more for the cells.
  header->setSortIndicatorShown(false);
  connect(header, &QHeaderView::sortIndicatorChanged, header,
          [header](int section) { header->setSortIndicatorShown(section >= 0); });
  setFocusProxy(table);

  auto *upper = new QWidget;
  if (split == Qt::Vertical)
    column({bar({filter}), table, bar({summary})}, upper);
  else
    column({bar({filter, summary}), table}, upper);
  auto *splitter = new QSplitter(split);
  splitter->addWidget(upper);
  splitter->addWidget(prose);
  splitter->setSizes({7100, split == Qt::Vertical ? 6500 : 2900});
  column({splitter}, this);

  connect(filter, &QLineEdit::textChanged, model, &RowModel::setFilter);
  connect(model, &QAbstractItemModel::modelReset, this, &TablePanel::showSummary);
  auto pick = [this](const QModelIndex &index) {
    if (!index.isValid())
      return;
    showDetails(rowAt(index));
    if (!isFollowing)
      choose(rowAt(index));
  };
  connect(table->selectionModel(), &QItemSelectionModel::selectionChanged, this,
          [pick](const QItemSelection &selected) { pick(selected.indexes().value(0)); });
  connect(table, &QTableView::clicked, this, pick);
  connect(table, &QTableView::activated, this,
          [this](const QModelIndex &index) { open(rowAt(index)); });
}

void TablePanel::startFind() {
  filter->setFocus();
  filter->selectAll();
}

void TablePanel::setRows(std::vector<Row> rows) {
  constexpr int widestColumn = 260;
  hasRows = true;
  model->setRows(std::move(rows));
  for (int section = 0; section + 1 < model->columnCount(); ++section) {
    table->resizeColumnToContents(section);
    table->setColumnWidth(section, std::min(table->columnWidth(section) + 6, widestColumn));
  }
  prose->begin();
  prose->finish();
}

void TablePanel::showMessage(const QString &message) {
  hasRows = false;
  model->setRows({});
  prose->begin();
  prose->aside(message);
  prose->finish();
}

void TablePanel::follow(std::size_t row) {
  const QScopedValueRollback following(isFollowing, true);
  if (const QModelIndex index = model->indexOf(row);
      index.isValid() && index.row() != table->currentIndex().row())
    table->setCurrentIndex(index);
}

void TablePanel::chooseFirstRow() { table->setCurrentIndex(model->index(0, 0)); }

void TablePanel::showDetails(std::size_t row) {
  prose->begin();
  describeRow(row);
  prose->finish();
}

void TablePanel::showSummary() {
  summary->setText(hasRows ? summarize(model->shown()) : QString());
  summary->setToolTip(plainTip(summary->text()));
}

} // namespace bufscope
