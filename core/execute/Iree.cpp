#include "core/execute/Iree.h"

#include "core/execute/Npy.h"
#include "core/runtime/MemoryFile.h"

#include <QElapsedTimer>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

namespace bufscope {
namespace {

QString text(std::string_view view) { return QString::fromUtf8(QByteArrayView(view)); }

/// Keeps files open for as long as IREE's tools need them.
class Files {
public:
  Result<QString> add(std::string_view bytes = {}) {
    BUFSCOPE_TRY(file, MemoryFile::holding(bytes));
    return text(files.emplace_back(file).path());
  }

private:
  std::vector<MemoryFile> files;
};

std::string contentOf(const QString &path) {
  const Result<Mapping> file = Mapping::of(path.toStdString());
  return file ? std::string(file->bytes()) : "";
}

/// IREE's default for Vulkan assumes subgroups of 64, and NVIDIA's have 32.
QString chipOf(const DeviceKind &device, const QString &runner, const Limits &limits) {
  if (device.target != "vulkan")
    return {};
  const QString report = text(runChild(runner, {"--dump_devices=vulkan"}, limits).out);
  return QRegularExpression(R"(vendor_id: (\w+))").match(report).captured(1) == "0x10de" ? "pascal"
                                                                                         : "";
}

QStringList targetFlags(const DeviceKind &device, const QString &chip) {
  QStringList flags{"--iree-hal-target-device=" + text(device.target),
                    "--iree-input-demote-f64-to-f32=false"};
  if (device.target == "local")
    flags << "--iree-hal-local-target-device-backends=llvm-cpu"
          << "--iree-llvmcpu-target-cpu=" + (chip.isEmpty() ? "host" : chip);
  else if (device.target == "cuda")
    flags << "--iree-cuda-target=" + (chip.isEmpty() ? "sm_80" : chip);
  else if (!chip.isEmpty())
    flags << (device.target == "hip" ? "--iree-rocm-target=" : "--iree-vulkan-target=") + chip;
  return flags;
}

QString ireeType(ArrayType type) {
  type.element = type.element == Element::Index ? Element::I64 : type.element;
  return text(type.text()).replace("complex<f32>", "cf32").replace("complex<f64>", "cf64");
}

Result<QStringList> inputFlags(const Job &job, Files &files) {
  BUFSCOPE_TRY(inputs, Mapping::of(job.call.inputFile));
  QStringList flags;
  for (const Stored &input : job.call.inputs) {
    const std::string_view bytes = inputs.bytes().substr(input.offset, input.type.bytes());
    if (job.entry.arguments[flags.size()].kind == Parameter::Kind::Scalar) {
      flags << "--input=" +
                   text(elementText(input.type.element, inputs.data.get() + input.offset, 0));
      continue;
    }
    BUFSCOPE_TRY(path, files.add(bytes));
    flags << "--input=" + ireeType(input.type) + "=@" + path;
  }
  return flags;
}

/// From the lines `result[0]: hal.buffer_view` and `2x3xf32=...`.
Shape printedShape(const std::string &printed, std::size_t result) {
  const QRegularExpression line(QString(R"(result\[%1\]: \S+\s((?:\d+x)*))").arg(result));
  Shape shape;
  for (const QString &size : line.match(text(printed)).captured(1).split('x', Qt::SkipEmptyParts))
    shape.push_back(size.toLongLong());
  return shape;
}

Bytes measuredPeak(const QString &profile, const Limits &limits) {
  const Result<QString> tool = findIreeTool("iree-profile");
  const std::string report =
      tool ? runChild(*tool, {"memory", "--format=jsonl", profile}, limits).out : "";
  for (const QByteArray &line : QByteArray::fromStdString(report).split('\n'))
    if (const QJsonValue peak = QJsonDocument::fromJson(line)["queue_inflight_high_water_bytes"];
        peak.isDouble())
      return peak.toInteger();
  return std::nullopt;
}

/// The compiler's places are in a text that the user never sees, so only its messages are kept.
std::string gist(const std::string &complaint, const QString &source) {
  const QRegularExpression placed("^" + source + R"([:\d]* error: (.*))",
                                  QRegularExpression::MultilineOption);
  QStringList messages;
  for (const QRegularExpressionMatch &match : placed.globalMatch(text(complaint)))
    messages << match.captured(1);
  return messages.empty() ? complaint : messages.join("; ").toStdString();
}

bool isDynamic(const Parameter &parameter) {
  return parameter.kind == Parameter::Kind::Unranked ||
         std::ranges::count(parameter.type.shape, dynamic) > 0;
}

} // namespace

Result<IreeOutcome> runWithIree(const DeviceKind &device, const QString &chip, const Job &job,
                                const Limits &limits) {
  if (device.target == "hip" && chip.isEmpty())
    return Error{"name the AMD GPU to compile for with --chip or BUFSCOPE_CHIP, such as gfx1100"};
  BUFSCOPE_TRY(compiler, findIreeTool("iree-compile"));
  BUFSCOPE_TRY(runner, findIreeTool("iree-run-module"));
  Files files;
  BUFSCOPE_TRY(source, files.add(job.ir));
  BUFSCOPE_TRY(module, files.add());
  BUFSCOPE_TRY(plan, files.add());
  BUFSCOPE_TRY(profile, files.add());
  IreeOutcome result;
  Outcome &outcome = result.outcome;
  auto succeeds = [&](const QString &tool, const QStringList &arguments) {
    QElapsedTimer clock;
    clock.start();
    const ChildEnd end = runChild(tool, arguments, limits);
    const std::string name = tool.section('/', -1).toStdString();
    outcome.status = end.status;
    outcome.error = end.status == Status::Ok ? "" : name + ": " + gist(end.cause, source);
    outcome.seconds = static_cast<double>(clock.nsecsElapsed()) / 1e9;
    outcome.lowering.push_back({name, outcome.seconds});
    return end.status == Status::Ok ? std::optional(end.out) : std::nullopt;
  };
  if (!succeeds(compiler,
                targetFlags(device, chip.isEmpty() ? chipOf(device, runner, limits) : chip)
                    << source << "-o" << module << "--iree-scheduling-dump-statistics-format=json"
                    << "--iree-scheduling-dump-statistics-file=" + plan))
    return result;
  // The compiler counts a dynamic size as 0.
  const QJsonValue planned = QJsonDocument::fromJson(QByteArray::fromStdString(
      contentOf(plan)))["stream-aggregate"]["execution"]["transient-memory-size"];
  if (planned.isDouble() && std::ranges::none_of(job.entry.arguments, isDynamic) &&
      std::ranges::none_of(job.entry.results, isDynamic))
    result.plannedBytes = planned.toInteger();

  BUFSCOPE_TRY(call, inputFlags(job, files));
  call << "--module=" + module << "--device=" + text(device.driver)
       << "--function=" + text(job.entry.name);
  // Raw outputs come without their shapes, which a run of its own prints.
  const auto shapes = std::ranges::any_of(job.entry.results, isDynamic)
                          ? succeeds(runner, call + QStringList("--output_max_element_count=0"))
                          : "";
  QStringList outputs;
  for (std::size_t i = 0; i < job.entry.results.size(); ++i) {
    BUFSCOPE_TRY(path, files.add());
    outputs << path;
    call << "--output=@" + path;
  }
  const QStringList profiling = {"--device_profiling_mode=memory-events",
                                 "--device_profiling_output=" + profile};
  // Not every driver can profile; that for CUDA cannot.
  if (!shapes || (!succeeds(runner, call + profiling) &&
                  (outcome.error.find("beginning device profiling") == std::string::npos ||
                   !succeeds(runner, call))))
    return result;
  for (const Parameter &parameter : job.entry.results) {
    const std::size_t position = outcome.results.size();
    Array array{parameter.type, contentOf(outputs[static_cast<qsizetype>(position)])};
    if (isDynamic(parameter))
      array.type.shape = printedShape(*shapes, position);
    // IREE's virtual machine widens small integers, and its indices have 32 bits.
    if (array.type.element == Element::Index && std::ssize(array.data) * 2 == array.type.bytes())
      array.type.element = Element::I32;
    if (parameter.kind == Parameter::Kind::Scalar && infoOf(array.type.element).isInteger())
      array.data.resize(std::min<std::size_t>(array.data.size(), array.type.bytes()));
    if (std::ssize(array.data) != array.type.bytes())
      return Error{"IREE gave " + std::to_string(array.data.size()) + " bytes for result " +
                   std::to_string(position) + ", which is " + array.type.text()};
    outcome.results.push_back(array.type.element == parameter.type.element
                                  ? std::move(array)
                                  : converted(array, parameter.type.element));
  }
  outcome.hasReturned = true;
  const Bytes peak = measuredPeak(profile, limits);
  result.isMeasured = peak.has_value();
  outcome.trace.peakBytes = peak.value_or(0);
  return result;
}

} // namespace bufscope
