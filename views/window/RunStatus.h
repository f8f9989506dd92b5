// Tells how the run is going: progress and Cancel in the status bar, and problems in the banner.
#pragma once

#include "core/session/SlowStepWatch.h"

#include <QWidget>

class QLabel;
class QProgressBar;
class QPushButton;

namespace bufscope {

class Banner;

class RunStatus : public QWidget {
  Q_OBJECT

public:
  RunStatus(Session &session, Banner &banner);

Q_SIGNALS:
  void reproducerWanted(bufscope::StepId step);
  /// The input or the pipeline was refused.
  void refused(bufscope::SourcePos pos);

private:
  void showProgress();
  void showOutcome();
  QString idleText() const;

  Session &session;
  Banner &banner;
  QLabel *label;
  QProgressBar *progress;
  QPushButton *cancel;
  QTimer ticker;
  SlowStepWatch watch;
};

} // namespace bufscope
