#include "core/explain/Words.h"

#include <QLocale>

#include <array>

namespace bufscope {
namespace {

const QLocale &english() {
  static const QLocale locale(QLocale::English, QLocale::UnitedStates);
  return locale;
}

std::string sizedCount(std::int64_t count, std::string_view one, std::string_view many,
                       std::int64_t bytes, std::int64_t unsized) {
  std::string text = counted(count, one, many);
  if (count == 0)
    return text;
  if (unsized == count)
    return text + " (unknown size)";
  return text + " (" + sizeText(bytes) +
         (unsized > 0 ? ", and " + numberText(unsized) + " of unknown size)" : ")");
}

} // namespace

std::string sizeText(Bytes bytes) {
  if (!bytes)
    return "unknown size";
  if (*bytes < 1024)
    return std::to_string(*bytes) + " B";
  return english().formattedDataSize(*bytes, 1).replace(".0 ", " ").toStdString();
}

std::string numberText(std::int64_t number) {
  return english().toString(static_cast<qlonglong>(number)).toStdString();
}

std::string counted(std::int64_t count, std::string_view one, std::string_view many) {
  return numberText(count) + " " + std::string(count == 1 ? one : many);
}

std::string timeText(double seconds) {
  if (seconds >= 1)
    return QString::number(seconds, 'f', 2).toStdString() + " s";
  return QString::number(seconds * 1000, 'f', seconds < 0.01 ? 1 : 0).toStdString() + " ms";
}

std::string changeText(std::int64_t change) {
  return change == 0 ? "" : (change > 0 ? "+" : "") + numberText(change);
}

std::string sizeChangeText(std::int64_t change) {
  return change == 0 ? "" : (change > 0 ? "+" : "-") + sizeText(std::abs(change));
}

std::string totalsText(const Totals &totals) {
  return sizedCount(totals.allocs, "alloc", "allocs", totals.allocatedBytes, totals.unsizedAllocs) +
         (totals.allocas > 0 ? ", " + counted(totals.allocas, "alloca", "allocas") : "") + ", " +
         sizedCount(totals.copies, "copy", "copies", totals.copiedBytes, totals.unsizedCopies);
}

std::string statusText(Status status) {
  constexpr std::array words = {"running", "",          "failed",   "failed and was skipped",
                                "crashed", "timed out", "cancelled"};
  return words.at(static_cast<std::size_t>(status));
}

std::string faultText(const Step &step, const std::string &message) {
  constexpr std::string_view subject = "the pass ";
  if (message.starts_with(subject))
    return step.pass + " " + message.substr(subject.size());
  return step.pass + " " + statusText(step.status) + (message.empty() ? "" : ": " + message);
}

std::string timeText(const Step &step) {
  return step.status == Status::Running || (step.fidelity == Fidelity::Dumped && step.seconds == 0)
             ? ""
             : timeText(step.seconds);
}

std::string remarkText(const Step &step) {
  return step.status == Status::Ok && step.fidelity == Fidelity::Unrecorded
             ? "not recorded"
             : statusText(step.status);
}

std::string stepText(const Step &step) {
  return "step " + std::to_string(step.id.toInt()) + ", " + step.pass +
         (step.function.empty() ? "" : " on @" + step.function);
}

std::string choiceText(const Run &run) {
  return (run.preset.empty()
              ? "Pipeline: " + run.reason
              : "Pipeline: the preset '" + run.preset + "', " +
                    (run.reason.starts_with("the file") ? "from " : "") + run.reason) +
         (run.tool ? "; run by " + run.tool.version : "");
}

} // namespace bufscope
