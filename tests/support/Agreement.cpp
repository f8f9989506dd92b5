#include "tests/support/Agreement.h"

#include "core/export/AnnotatedIr.h"

#include <QRegularExpression>

namespace bufscope::test {
namespace {

Output runPipeline(const Pipeline &pipeline, const QByteArray &input) {
  return mlirOpt({"--allow-unregistered-dialect",
                  QString::fromStdString("--pass-pipeline=" + pipeline.text())},
                 input);
}

/// For each op with a tensor operand, its name and its marks, such as "true,none,false".
QStringList marksOf(const QByteArray &genericIr) {
  static const QRegularExpression token(
      R"re("(\w+\.[\w.]+)"\(|__inplace_operands_attr__ = \[([^\]]*)\]|\(\{\n|^ *\}\))re",
      QRegularExpression::MultilineOption);
  // An op's attributes follow its regions, so the ops with open regions are kept on a stack.
  std::vector<std::pair<QString, QString>> ops;
  std::vector<std::size_t> open;
  std::size_t current = 0;
  for (const QRegularExpressionMatch &match : token.globalMatch(QString::fromUtf8(genericIr))) {
    if (match.hasCaptured(1)) {
      current = ops.size();
      ops.emplace_back(match.captured(1), QString());
    } else if (match.hasCaptured(2)) {
      ops[current].second = match.captured(2).remove('"').remove(' ');
    } else if (match.captured().startsWith('(')) {
      open.push_back(current);
    } else {
      current = open.back();
      open.pop_back();
    }
  }
  QStringList marks;
  for (const auto &[name, operands] : ops)
    if (!operands.isEmpty())
      marks << name + " " + operands;
  return marks;
}

QStringList marksOf(const Decisions &decisions) {
  QStringList marks;
  for (const OpId op : decisions.listing().ops.ids()) {
    QStringList operands(std::ssize(decisions.listing().ops[op].operands), "none");
    for (const DecisionId id : decisions.onOp(op))
      operands[decisions[id].use.operand] = decisions[id].inPlace() ? "true" : "false";
    if (!decisions.onOp(op).empty())
      marks << QString::fromStdString(decisions.listing().ops[op].name) + " " + operands.join(',');
  }
  return marks;
}

} // namespace

QString compareLastIr(Opened &opened, const QByteArray &input) {
  const Run &run = opened.run();
  if (!run.refusal.empty())
    return QString::fromStdString("refused: " + run.refusal.front().message);
  Pipeline ran = run.pipelineUpTo(run.lastStep());
  if (run.steps[run.lastStep()].status == Status::Skipped)
    ran.stages.pop_back();
  const Output theirs = runPipeline(ran, input);
  if ((theirs.status == 0) != (run.status == Status::Ok))
    return "only one of the two fails: " + theirs.err;
  if (theirs.status != 0)
    return {};
  const QByteArray ours = normalized(opened.lastText());
  // Some IR prints in another way once it has been parsed again.
  return !ours.isEmpty() && (ours == theirs.out || ours == normalized(theirs.out))
             ? ""
             : "ours:\n" + ours + "theirs:\n" + theirs.out;
}

QString compareDecisions(const QByteArray &input, const std::string &options) {
  const Output theirs =
      mlirOpt({"--allow-unregistered-dialect", "--mlir-print-op-generic",
               QString::fromStdString("--one-shot-bufferize=test-analysis-only " + options)},
              input);
  RunOptions given = withPipeline("one-shot-bufferize{" + options + "}");
  given.allowUnregisteredDialects = true;
  Opened opened(input, given);
  const Shared<Decisions> ours = opened.decisions();
  if (!ours->analysis().orderKnown)
    return "the order is unknown";
  if (ours->analysis().failed != (theirs.status != 0))
    return "only one analysis fails: " + theirs.err;
  if (theirs.status != 0 || marksOf(*ours) == marksOf(theirs.out))
    return {};
  return "ours:\n" + marksOf(*ours).join('\n') + "\ntheirs:\n" + marksOf(theirs.out).join('\n');
}

QString compareExports(Opened &opened, const QByteArray &input) {
  auto exported = [&](StepId step, AnnotationStyle style) {
    return QByteArray::fromStdString(must(withFacts(
        opened.session, [&](const Facts &facts) { return annotatedIr(facts, step, style); })));
  };
  const QByteArray commented = exported(StepId(0), AnnotationStyle::Comments);
  const Output fromInput = runPipeline(opened.run().pipeline, input);
  const Output fromExport = runPipeline(opened.run().pipeline, commented);
  if (fromExport.out != fromInput.out || fromExport.status != fromInput.status)
    return "the export gives another result:\n" + commented + fromExport.err;
  const QByteArray attributed = exported(opened.run().lastStep(), AnnotationStyle::Attributes);
  return normalized(attributed).isEmpty() ? "this does not parse:\n" + attributed : QString();
}

} // namespace bufscope::test
