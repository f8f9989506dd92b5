// The run that is open against a baseline: figures, both timelines, and what appeared or went.
#pragma once

#include "core/compare/Comparison.h"
#include "views/common/TablePanel.h"
#include "views/compare/BaselineKeeper.h"

class QComboBox;
class QProgressBar;
class QPushButton;

namespace bufscope {

class Banner;
class MemoryFocus;
class OverlayCanvas;

class ComparePanel : public TablePanel {
  Q_OBJECT

public:
  ComparePanel(Session &session, Selection &selection, MemoryFocus &memory);

  bool canPin() const;
  bool hasBaseline() const { return keeper.snapshot() != nullptr; }
  void pin();
  void askForFile();
  void askForPipeline();
  void askWhereToSave();
  /// Adds a choice for each preset to `menu`.
  void offerPresets(QMenu *menu);
  OverlayCanvas &canvas() const { return *overlay; }

Q_SIGNALS:
  /// A baseline is being made, so the panel should be in view.
  void wanted();
  void baselineChanged();

protected:
  void refresh() override;
  void reset() override;
  void choose(std::size_t row) override;
  void describeRow(std::size_t row) override;
  QString summarize(const std::vector<std::size_t> &rows) const override;

private:
  void arrange();
  void clear(const QString &message);
  void present(Shared<Comparison> comparison, std::vector<Row> rows);
  void showOverlay();
  void chooseNear(int place);

  MemoryFocus &memory;
  BaselineKeeper keeper;
  QPushButton *pinButton;
  QPushButton *saveButton;
  QPushButton *cancelButton;
  QProgressBar *progress;
  QLabel *title;
  Banner *banner;
  ProseView *summary;
  QComboBox *functions;
  OverlayCanvas *overlay;

  Shared<Snapshot> askedFor;
  Shared<Comparison> shown;
  Latest comparing;
};

} // namespace bufscope
