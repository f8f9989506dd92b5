// Searches for fixes when asked, shows each with its figures, proof and diff, and applies one.
#pragma once

#include "core/fixes/Fix.h"
#include "views/common/LongTask.h"
#include "views/common/Panel.h"

class QCheckBox;
class QLabel;
class QProgressBar;
class QPushButton;
class QTableView;

namespace bufscope {

class DiffPreview;
class Document;
class ProseView;
class RowModel;

class FixesPanel : public Panel {
  Q_OBJECT

public:
  enum class Aim : bool { Each, Combination };

  FixesPanel(Session &session, Selection &selection);
  ~FixesPanel() override;
  Q_DISABLE_COPY_MOVE(FixesPanel)

  /// `actions` go beside the button that applies a fix to the document.
  void attach(Document &document, const QList<QAction *> &actions);
  void start(Aim aim);
  bool isSearching() const { return searching.isRunning(); }

protected:
  void refresh() override;
  void reset() override;

private:
  struct Entry {
    Fix fix;
    bool isWithheld = false;
    Shared<Lines> diff;
  };
  struct Found {
    FixReport report;
    std::vector<Entry> entries;
  };

  void arrange();
  bool canStart() const;
  void present(Found outcome);
  void showNote(const QString &note);
  /// Null if there is none.
  const Entry *current() const;
  void showCurrent();
  void apply();

  QPushButton *findButton;
  QPushButton *allButton;
  QPushButton *cancelButton;
  QPushButton *applyButton;
  QCheckBox *contracts;
  QCheckBox *executes;
  QLabel *status;
  QProgressBar *progress;
  RowModel *model;
  QTableView *table;
  ProseView *details;
  DiffPreview *diff;
  QWidget *footer;

  Document *document = nullptr;
  Found found;
  LongTask searching{[this] { requestRefresh(); }};
};

} // namespace bufscope
