#include "views/window/RunStatus.h"

#include "core/explain/Messages.h"
#include "core/explain/Sentences.h"
#include "core/explain/Words.h"
#include "views/common/Panel.h"
#include "views/common/Widgets.h"
#include "views/window/Banner.h"

#include <QProgressBar>
#include <QPushButton>

namespace bufscope {

RunStatus::RunStatus(Session &session, Banner &banner)
    : session(session), banner(banner), label(plainLabel()), progress(new QProgressBar),
      cancel(new QPushButton(tr("Cancel"))),
      watch(session, [this](StepId step, const AliasChain &chain) {
        this->banner.tell(
            Banner::Mood::Notice,
            qt(this->session.run().steps[step].pass + " is slow. " + describe(chain).plain()),
            tr("Cancel"), [this] { this->session.cancel(); });
      }) {
  progress->setTextVisible(false);
  progress->setFixedSize(140, 12);
  cancel->setObjectName("cancel");
  cancel->setFixedHeight(fontMetrics().height() + 6);
  label->setMinimumHeight(cancel->height());
  auto *row = new QHBoxLayout(this);
  row->setContentsMargins(4, 0, 0, 0);
  for (QWidget *widget : std::initializer_list<QWidget *>{label, progress, cancel})
    row->addWidget(widget);
  ticker.setInterval(100);
  connect(&ticker, &QTimer::timeout, this, &RunStatus::showProgress);
  connect(cancel, &QPushButton::clicked, &session, &Session::cancel);
  connect(&session, &Session::busyChanged, this, [this] {
    if (!ticker.isActive())
      ticker.start();
  });
  connect(&session, &Session::restarted, &banner, &QWidget::hide);
  connect(&session, &Session::restarted, this, &RunStatus::showProgress);
  connect(&session, &Session::finished, this, &RunStatus::showOutcome);
  showProgress();
}

QString RunStatus::idleText() const {
  const Run &run = session.run();
  const StepId last = run.findingsStep();
  if (!last || run.reason.empty())
    return {};
  return qt(totalsText(run.steps[last].totalsAfter) + " after " + stepText(run.steps[last]));
}

void RunStatus::showProgress() {
  const Run &run = session.run();
  const bool isBusy = session.isBusy();
  progress->setVisible(isBusy);
  cancel->setVisible(isBusy);
  if (!isBusy)
    ticker.stop();
  const StepId step = session.runningStep();
  progress->setRange(0, step ? static_cast<int>(run.pipeline.stages.size()) : 0);
  if (step) {
    progress->setValue(run.steps[step].stage);
    label->setText(tr("Running %1 (%2 s)")
                       .arg(qt(run.steps[step].pass))
                       .arg(session.secondsInStep(), 0, 'f', 1));
  } else {
    label->setText(session.isRunning() ? tr("Loading…") : idleText());
  }
}

void RunStatus::showOutcome() {
  showProgress();
  banner.hide();
  const Run &run = session.run();
  const Source &source = *session.source();
  if (const Diagnostic *error = firstError(run.refusal)) {
    const std::string advice = adviceFor(*error, source);
    const std::string place = error->pos ? placeText(source, error->pos) + ": " : "";
    banner.tell(Banner::Mood::Problem,
                qt(place + error->message + (advice.empty() ? "" : "\nNote: " + advice + ".")));
    Q_EMIT refused(error->pos);
    return;
  }
  const auto skipped = std::ranges::find(run.steps, Status::Skipped, &Step::status);
  const StepId faulty =
      run.faultyStep() || skipped == run.steps.end() ? run.faultyStep() : skipped->id;
  if (!faulty)
    return;
  const Step &step = run.steps[faulty];
  const Diagnostic *error = run.errorOf(faulty);
  std::string text = faultText(step, error ? error->message : "");
  if (error && error->pos)
    text += " (line " + std::to_string(error->pos.line) + ")";
  const bool isMild = step.status == Status::Skipped || step.status == Status::Cancelled;
  banner.tell(isMild ? Banner::Mood::Notice : Banner::Mood::Problem, qt(text + "."),
              tr("Save reproducer…"), [this, faulty] { Q_EMIT reproducerWanted(faulty); });
}

} // namespace bufscope
