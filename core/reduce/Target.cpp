#include "core/reduce/Target.h"

#include "core/export/Reproduce.h"

#include <QRegularExpression>

namespace bufscope {
namespace {

bool isStepFault(const Finding &finding) { return !finding.allocation && finding.title.empty(); }

/// Of a crash, innermost first.
QStringList framesOf(const Step &step) {
  QStringList frames;
  for (const Diagnostic &note : step.diagnostics)
    for (const QString &line : QString::fromStdString(note.message).split('\n'))
      if (step.status == Status::Crashed && line.startsWith("at "))
        frames << line;
  return frames;
}

/// The words of an explanation, without its names and numbers. One cause can be told in several
/// ways, and a module for which it is told in another has lost the point.
std::string wordingOf(const Prose &prose) {
  static const QRegularExpression other(R"([%@][\w$.#-]+|[^A-Za-z]|\b(and|more)\b)");
  QString words;
  for (const Prose::Span &span : prose.spans())
    if (!span.ref)
      words += QString::fromStdString(span.text).remove(other);
  return words.toStdString();
}

std::string conflictSignatureOf(const Finding &finding, const Run &run) {
  const OutOfPlace *decision = finding.account.decision;
  if (!finding.allocation || !decision || !decision->read)
    return {};
  return allocationText(finding.allocation->kind, finding.bytes, {}) + run.steps[finding.step].pass;
}

std::string signatureOf(const Finding &finding, const Run &run) {
  const Step &step = run.steps[finding.step];
  const std::string common = finding.account.cause + "\n" + step.pass + "\n";
  if (!isStepFault(finding))
    return common + std::string(kindId(finding.kind)) + run.steps[finding.culprit()].pass +
           std::to_string(finding.bytes.value_or(-1)) + wordingOf(finding.account.text);
  // Messages count operands and bytes, which change as the module shrinks.
  static const QRegularExpression number(R"(\d+)");
  return common + QString::fromStdString(finding.message).remove(number).toStdString();
}

bool hasFaultIn(const Run &run, int stage) {
  return std::ranges::any_of(
      run.steps, [&](const Step &step) { return step.stage == stage && isFault(step.status); });
}

/// The preset that starts IREE with the flags that this run had.
std::string ireePresetFor(const Run &run, const std::vector<Preset> &presets) {
  const Preset *best = nullptr;
  auto isUsed = [&](const std::string &flag) {
    return std::ranges::find(run.tool.arguments, flag) != run.tool.arguments.end();
  };
  for (const Preset &preset : presets)
    if (preset.usesIree && preset.name == run.preset)
      return preset.name;
    else if (preset.usesIree && std::ranges::all_of(preset.toolArguments, isUsed) &&
             (!best || preset.toolArguments.size() > best->toolArguments.size()))
      best = &preset;
  return best ? best->name : "";
}

std::string commentLine(const std::string &text) {
  return "// " + QString::fromStdString(text).simplified().toStdString() + "\n";
}

} // namespace

bool isSameCrash(const QStringList &frames, const QStringList &others) {
  if (frames.isEmpty() || others.isEmpty())
    return frames == others;
  return frames.mid(0, 2).contains(others.front()) || others.mid(0, 2).contains(frames.front());
}

Result<Target> Target::of(const Finding &finding, const Facts &facts, const Origins &origins,
                          const ReduceRequest &request, const std::vector<Preset> &presets) {
  const RunOptions &options = request.options;
  const Run &run = facts.run();
  Target target{.title = finding.headline(run) + " [" + finding.account.cause + "]",
                .signature = signatureOf(finding, run),
                .anyConflict = conflictSignatureOf(finding, run),
                .isFault = isStepFault(finding),
                .frames = framesOf(run.steps[finding.step]),
                .options = options};
  const Status status = run.steps[finding.step].status;
  if (target.isFault && (status == Status::TimedOut || status == Status::Cancelled))
    return Error{"a pass that was stopped cannot be reduced, since no trial would have an end"};
  StepId last = target.isFault ? finding.step : run.lastStep();
  if (!target.isFault && request.step && request.step != run.findingsStep()) {
    last = request.step;
    target.chosenStep = run.nameOf(last);
  }
  target.pipeline = run.pipelineUpTo(last);
  std::vector<Stage> &stages = target.pipeline.stages;
  if (!target.isFault && !stages.empty() && hasFaultIn(run, run.steps[last].stage)) {
    target.mustFinish = stages.back().name != wholeIreeCompile && target.chosenStep.pass.empty();
    if (target.mustFinish)
      stages.pop_back();
  }
  for (Stage &stage : target.pipeline.stages)
    stage.optional = false;
  target.options.chunk.reset();
  target.options.allowUnregisteredDialects |= run.allowsUnregisteredDialects;
  target.options.wish.pipeline = target.pipeline;
  const bool isIree = options.tool.empty() || run.tool.version.starts_with("IREE");
  target.options.wish.preset = run.tool && isIree ? ireePresetFor(run, presets) : "";

  const OpId own = origins.of(finding, facts);
  target.op = target.isFault ? OpId() : own;
  target.seeds.push_back(own);
  for (const Prose::Span &span : finding.account.text.spans())
    target.seeds.push_back(origins.of(span.ref, facts));
  std::erase(target.seeds, OpId());
  return target;
}

StepId Target::stepIn(const Run &trial) const {
  if (isFault ? trial.status == Status::Ok : mustFinish && trial.status != Status::Ok)
    return {};
  return chosenStep.pass.empty() ? trial.findingsStep() : trial.stepNamed(chosenStep);
}

bool Target::matches(const Finding &finding, const Run &run) const {
  return takesAnyConflict
             ? conflictSignatureOf(finding, run) == anyConflict
             : signatureOf(finding, run) == signature &&
                   (!isFault || isSameCrash(frames, framesOf(run.steps[finding.step])));
}

std::string Target::header(const Run &run) const {
  const std::string &preset = options.wish.preset;
  const bool isWholeCompile = pipeline.stages.size() == 1 && !preset.empty() &&
                              pipeline.stages.front().name == wholeIreeCompile;
  // In the RUN line of another tool, bufscope cannot tell flags from passes.
  const bool needsPipeline = (run.tool && !isWholeCompile) || pipeline.stages.empty();
  return commentLine("RUN: " + portableCommand(run, pipeline) + " %s") +
         (preset.empty() ? "" : commentLine("preset: " + preset)) +
         (needsPipeline ? commentLine("pipeline: " + pipeline.text()) : "") +
         commentLine("Reduced by bufscope, to keep this" +
                     (chosenStep.pass.empty() ? "" : " after " + chosenStep.pass) + ": " + title);
}

} // namespace bufscope
