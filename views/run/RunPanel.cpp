#include "views/run/RunPanel.h"

#include "core/execute/ExecutionJson.h"
#include "core/explain/Words.h"
#include "views/common/ProseView.h"
#include "views/common/Widgets.h"
#include "views/run/LoweringView.h"
#include "views/run/OutputView.h"
#include "views/run/TracePanel.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>
#include <QTabWidget>

#include <mutex>

namespace bufscope {
namespace {

constexpr std::size_t shownFindings = 100;
constexpr qsizetype shownLines = 200;

} // namespace

RunPanel::RunPanel(Session &session, Selection &selection)
    : Panel(session, selection, tr("Run")), functions(new QComboBox), steps(new QComboBox),
      devices(new QComboBox), inputs(new QLineEdit), seed(new QSpinBox),
      checks(new QCheckBox(tr("Check"))), bounds(new QCheckBox(tr("Bounds"))),
      runButton(new QPushButton(tr("Run"))), cancelButton(new QPushButton(tr("Cancel"))),
      status(plainLabel()), summary(new ProseView(selection)), outputs(new OutputView),
      trace(new TracePanel(session, selection)), lowering(new LoweringView) {
  arrange();
  connect(runButton, &QPushButton::clicked, this, &RunPanel::start);
  connect(inputs, &QLineEdit::returnPressed, this, &RunPanel::start);
  connect(cancelButton, &QPushButton::clicked, this, [this] {
    stop();
    showNote(tr("The run was cancelled."));
  });
  for (QComboBox *box : {steps, devices})
    connect(box, &QComboBox::currentIndexChanged, this, &RunPanel::requestRefresh);
  RunPanel::reset();
}

RunPanel::~RunPanel() { stop(); }

void RunPanel::arrange() {
  for (const DeviceKind &kind : deviceKinds()) {
    devices->addItem(qt(kind.id));
    devices->setItemData(devices->count() - 1, qt(kind.description), Qt::ToolTipRole);
  }
  functions->setAccessibleName(tr("Function"));
  functions->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  functions->setMinimumContentsLength(10);
  steps->setAccessibleName(tr("Step to run"));
  steps->addItems({tr("Last step"), tr("Selected step")});
  devices->setAccessibleName(tr("Device"));
  inputs->setAccessibleName(tr("Inputs"));
  inputs->setPlaceholderText(tr("Inputs: random, or such as 2x3xf32=1; 5; weights.npy"));
  seed->setAccessibleName(tr("Seed"));
  seed->setPrefix(tr("Seed "));
  seed->setMaximum(9999);
  checks->setToolTip(tr("Compare with a reference, and find the pass that makes them differ"));
  bounds->setToolTip(tr("Check each load and store in loops too. Slower."));
  status->setAccessibleName(tr("Run status"));
  auto *tabs = new QTabWidget;
  tabs->setDocumentMode(true);
  tabs->addTab(summary, tr("Summary"));
  tabs->addTab(outputs, tr("Outputs"));
  tabs->addTab(trace, trace->windowTitle());
  tabs->addTab(lowering, tr("Lowering"));
  column({bar({functions, steps, devices, nullptr, runButton, cancelButton}),
          bar({inputs, seed, checks, bounds}), bar({status}), tabs},
         this);
  setFocusProxy(inputs);
}

void RunPanel::reset() {
  stop();
  listedState = {};
  present(nullptr);
  showNote(tr("Run executes the IR on this machine, with your rights. Nothing "
              "is executed until then."));
}

void RunPanel::stop() {
  running.stop();
  probing.cancel();
}

StepId RunPanel::wantedStep() const {
  const Position &at = selection().position();
  // IREE does its own bufferization, and so starts from the input.
  if (steps->currentIndex() == 0 &&
      deviceKinds()[devices->currentIndex()].path == DeviceKind::Path::Iree)
    return StepId(0);
  if (steps->currentIndex() == 0 || !run().steps.contains(at.step))
    return run().steps.empty() || session().isRunning() ? StepId() : lastRunnableStep(run());
  return at.isInput ? run().stepThatMade(selection().state()) : at.step;
}

bool RunPanel::canStart() const {
  const StepId step = wantedStep();
  return !running.isRunning() && run().steps.contains(step) &&
         run().steps[step].status != Status::Running;
}

void RunPanel::refresh() {
  runButton->setEnabled(canStart());
  cancelButton->setEnabled(running.isRunning());
  if (running.isRunning()) {
    status->setText(tr("Busy: %1…").arg(running.doing()));
  } else {
    status->setText(canStart()
                        ? tr("Runs the IR after %1.").arg(qt(stepText(run().steps[wantedStep()])))
                        : QString());
  }

  const Shared<Listing> &listing = selection().listing();
  if (!listing || std::exchange(listedState, listing->state) == listing->state)
    return;
  const QString chosen = functions->currentText();
  functions->clear();
  functions->addItem(tr("Default entry"));
  for (const OpId op : listing->ops.ids())
    if (listing->ops[op].function == op && listing->ops[op].end > OpId(op.index() + 1))
      functions->addItem(qt("@" + listing->functionName(op)));
  functions->setCurrentText(chosen);
}

ExecutionRequest RunPanel::request() const {
  return {.step = wantedStep(),
          .entry = functions->currentIndex() > 0 ? functions->currentText().toStdString() : "",
          .device = &deviceKinds()[devices->currentIndex()],
          .chip = qEnvironmentVariable("BUFSCOPE_CHIP"),
          .inputs = {inputs->text().trimmed().isEmpty() ? QStringList() : inputs->text().split(';'),
                     static_cast<std::uint64_t>(seed->value())},
          .tracing = bounds->isChecked() ? Tracing::EveryAccess : Tracing::Buffers,
          .checks = checks->isChecked(),
          .keepsLoweredText = true,
          .limits = {.seconds = session().options().timeoutSeconds}};
}

void RunPanel::start() {
  if (!canStart())
    return;
  const ExecutionRequest wanted = request();
  present(nullptr);
  probing.cancel();
  summary->clear();
  running.start(
      [facts = session().facts(), wanted](const Progress &tell) {
        return facts.unlessCancelled(execute(facts, wanted, tell));
      },
      [cancelled = wanted.limits.cancelled] { *cancelled = true; },
      [this](Result<Execution> execution) {
        if (execution)
          present(std::make_shared<const Execution>(std::move(*execution)));
        else
          showNote(tr("Cannot run: %1").arg(qt(execution.error().message)));
      });
}

void RunPanel::listDevices() {
  probing.run(
      [] {
        std::vector<Prose> lines;
        for (const DeviceKind &kind : deviceKinds())
          lines.push_back(
              say(kind.id, " runs ", kind.description, ". Here: ", presenceText(kind), "."));
        return lines;
      },
      [this](const std::vector<Prose> &lines) {
        summary->begin();
        for (const Prose &line : lines)
          summary->paragraph(line);
        summary->finish();
      });
}

void RunPanel::showNote(const QString &note) {
  summary->begin();
  summary->paragraph(say(note.toStdString()));
  summary->item(tr("List the devices of this machine"), [this] { listDevices(); });
  summary->finish();
}

void RunPanel::present(Shared<Execution> execution) {
  outputs->present(execution, execution ? session().source()->path() : QString());
  trace->present(execution);
  lowering->present(execution);
  if (!execution)
    return;
  showSummary(*execution);
  std::map<OpId, std::int64_t> bytes;
  for (const EventTotal &total : execution->outcome.trace.totals) {
    const bool frees = total.kind == BufferEvent::Kind::Free;
    if (!total.op || (!frees && total.kind != BufferEvent::Kind::Alloc))
      continue;
    // On the timeline, a buffer is still held during the op that frees it.
    std::int64_t &most = bytes[OpId(total.op.index() + (frees ? 1 : 0))];
    most = std::max(most, total.mostLiveBytes);
  }
  Q_EMIT measured(execution->listing->state, bytes);
}

void RunPanel::showSummary(const Execution &execution) {
  summary->begin();
  summary->heading(qt(execution.headline(run())));
  summary->paragraph(say(execution.memoryText()));
  if (execution.check)
    summary->paragraph(say(execution.check->text()));
  const std::span findings(execution.findings);
  for (const RunFinding &finding : findings.first(std::min(findings.size(), shownFindings))) {
    const std::string line =
        finding.at.pos ? " at line " + std::to_string(finding.at.pos.line) : "";
    summary->paragraph(say(severityId(finding.severity), line, ": ", finding.text));
  }
  if (findings.size() > shownFindings)
    summary->aside(tr("%1 more findings are left out.").arg(findings.size() - shownFindings));
  for (const NamedArray &output : execution.outputs)
    summary->aside(
        qt(output.name + ": " + output.array.type.text() +
           (output.array.type.shape.empty()
                ? " = " + elementText(output.array.type.element, output.array.data.data(), 0)
                : "")));
  if (!execution.outcome.printed.empty()) {
    summary->heading(tr("Printed"));
    const QStringList lines = qt(execution.outcome.printed).split('\n', Qt::SkipEmptyParts);
    for (const QString &line : lines.mid(0, shownLines))
      summary->aside(line.left(2000));
    if (lines.size() > shownLines)
      summary->aside(tr("%1 more lines are left out.").arg(lines.size() - shownLines));
  }
  summary->finish();
}

} // namespace bufscope
