#include "views/run/OutputView.h"

#include "core/execute/Npy.h"
#include "core/export/Files.h"
#include "views/common/Panel.h"
#include "views/common/Widgets.h"
#include "views/run/SliceModel.h"

#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QMouseEvent>
#include <QPainter>
#include <QPushButton>
#include <QTableView>

namespace bufscope {

/// The whole slice at a glance. A click takes the table there.
class HeatMap : public QWidget {
public:
  explicit HeatMap(QTableView &table) : table(table) {
    setAccessibleName(OutputView::tr("Heat map"));
    setFixedHeight(72);
  }
  void setPicture(QImage given) {
    picture = std::move(given);
    update();
  }

protected:
  void paintEvent(QPaintEvent * /*event*/) override { QPainter(this).drawImage(rect(), picture); }
  void mousePressEvent(QMouseEvent *event) override {
    const QAbstractItemModel &cells = *table.model();
    table.setCurrentIndex(
        cells.index(static_cast<int>(event->position().y() / height() * cells.rowCount()),
                    static_cast<int>(event->position().x() / width() * cells.columnCount())));
  }

private:
  QTableView &table;
  QImage picture;
};

OutputView::OutputView()
    : chooser(new QComboBox), picks(new QLineEdit),
      saveButton(new QPushButton(tr("Save as .npy…"))), figures(plainLabel()),
      model(new SliceModel(this)) {
  auto *table = new QTableView;
  overview = new HeatMap(*table);
  table->setModel(model);
  table->setAccessibleName(tr("Values"));
  table->setTabKeyNavigation(false);
  chooser->setAccessibleName(tr("Output"));
  chooser->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  picks->setAccessibleName(tr("Slice"));
  picks->setPlaceholderText(tr("Slice, such as 0, :, 2:5"));
  figures->setAccessibleName(tr("Statistics"));
  column({bar({chooser, picks, saveButton}), overview, table, bar({figures})}, this);
  connect(chooser, &QComboBox::currentIndexChanged, this, &OutputView::showSlice);
  connect(picks, &QLineEdit::textChanged, this, &OutputView::showSlice);
  connect(saveButton, &QPushButton::clicked, this, [this] {
    auto *dialog =
        new QFileDialog(this, tr("Save the output"), "output.npy", tr("NumPy arrays (*.npy)"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    // A reload may empty the view while the dialog is open.
    connect(dialog, &QFileDialog::fileSelected, this,
            [this, array = chosenArray(), source = sourcePath](const QString &path) {
              save(array, path, source);
            });
    dialog->open();
  });
  showSlice();
}

void OutputView::present(Shared<Execution> execution, const QString &source) {
  const QSignalBlocker quiet(chooser);
  shown = std::move(execution);
  sourcePath = source;
  chooser->clear();
  if (shown)
    for (const NamedArray &output : shown->outputs)
      chooser->addItem(qt(output.name + ": " + output.array.type.text()));
  showSlice();
}

Shared<Array> OutputView::chosenArray() const {
  return {shown, &shown->outputs[chooser->currentIndex()].array};
}

void OutputView::save(const Shared<Array> &array, const QString &path, const QString &source) {
  saving.run([=] { return writeFile(path, toNpy(*array), source); },
             [this, path](const Result<Done> &written) {
               figures->setText(written ? tr("Saved %1").arg(path) : qt(written.error().message));
             });
}

void OutputView::showSlice() {
  const int position = chooser->currentIndex();
  saveButton->setEnabled(position >= 0);
  if (position < 0) {
    slicing.cancel();
    model->setSlice({});
    overview->setPicture({});
    figures->setText(tr("There are no outputs."));
    return;
  }
  slicing.run(
      [execution = shown, position, text = picks->text()]() -> Result<TintedSlice> {
        BUFSCOPE_TRY(slice, Slice::of(execution->outputs[position].array, text));
        return TintedSlice(std::move(slice));
      },
      [this](Result<TintedSlice> part) {
        figures->setText(qt(part ? statisticsText(part->statistics) : part.error().message));
        overview->setPicture(part ? part->picture : QImage());
        model->setSlice(part ? std::optional(std::move(*part)) : std::nullopt);
      });
}

} // namespace bufscope
