// Runs a function at some step when the user asks, and shows what came of it.
#pragma once

#include "core/execute/Execution.h"
#include "views/common/LongTask.h"
#include "views/common/Panel.h"

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;
class QPushButton;
class QSpinBox;

namespace bufscope {

class LoweringView;
class OutputView;
class ProseView;
class TracePanel;

class RunPanel : public Panel {
  Q_OBJECT

public:
  RunPanel(Session &session, Selection &selection);
  ~RunPanel() override;
  Q_DISABLE_COPY_MOVE(RunPanel)

  bool canStart() const;
  void start();

Q_SIGNALS:
  /// The most heap bytes in use at each op where that changed.
  void measured(bufscope::StateId state, const std::map<bufscope::OpId, std::int64_t> &bytes);

protected:
  void refresh() override;
  void reset() override;

private:
  void arrange();
  StepId wantedStep() const;
  ExecutionRequest request() const;
  void stop();
  void listDevices();
  void present(Shared<Execution> execution);
  void showNote(const QString &note);
  void showSummary(const Execution &execution);

  QComboBox *functions;
  QComboBox *steps;
  QComboBox *devices;
  QLineEdit *inputs;
  QSpinBox *seed;
  QCheckBox *checks;
  QCheckBox *bounds;
  QPushButton *runButton;
  QPushButton *cancelButton;
  QLabel *status;
  ProseView *summary;
  OutputView *outputs;
  TracePanel *trace;
  LoweringView *lowering;

  StateId listedState;
  LongTask running{[this] { requestRefresh(); }};
  Latest probing;
};

} // namespace bufscope
