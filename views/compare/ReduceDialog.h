// Reduces the input for one finding, beside the window, and offers the result.
#pragma once

#include "core/reduce/Reducer.h"
#include "core/session/Latest.h"

#include <QDialog>

class QLabel;
class QProgressBar;

namespace bufscope {

class Banner;
class CodeView;

/// It starts at once, and deletes itself when closed.
class ReduceDialog : public QDialog {
  Q_OBJECT

public:
  ReduceDialog(QWidget *window, const Session &session, const Shared<Finding> &finding,
               const ReduceRequest &request);
  ~ReduceDialog() override;
  Q_DISABLE_COPY_MOVE(ReduceDialog)

private:
  void showProgress();
  void present(const Result<Reduction> &reduced);
  void askWhereToSave();

  Shared<Source> source;
  std::shared_ptr<SideRuns> runs;
  std::shared_ptr<ReduceProgress> progress;
  std::string text;
  QLabel *explanation;
  QLabel *status;
  QProgressBar *busy;
  Banner *banner;
  CodeView *code;
  QPushButton *stop;
  QPushButton *copy;
  QPushButton *save;
  QPushButton *dismiss;
  QTimer ticker;
  Latest reducing;
  Latest saving;
};

} // namespace bufscope
