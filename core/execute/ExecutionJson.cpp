#include "core/execute/ExecutionJson.h"

#include "core/export/Json.h"

#include <cmath>

namespace bufscope {
namespace {

constexpr std::int64_t mostValues = 1024;

/// NaN, infinity and what is too large for a signed integer are strings.
QJsonValue partJson(const Array &array, std::int64_t index) {
  if (const char kind = infoOf(array.type.element).kind; kind == 'i' || kind == 'u') {
    const auto text =
        QString::fromStdString(elementText(array.type.element, array.data.data(), index));
    bool fits = false;
    const qint64 whole = text.toLongLong(&fits);
    return fits ? QJsonValue(whole) : QJsonValue(text);
  }
  const double number = readNumber(array.type.element, array.data.data(), index);
  return std::isfinite(number) ? QJsonValue(number) : QJsonValue(QString::number(number));
}

QJsonObject outputJson(const NamedArray &output) {
  const Array &array = output.array;
  const ElementInfo &info = infoOf(array.type.element);
  const Statistics statistics = statisticsOf(array);
  auto finite = [&](double number) {
    return statistics.finite > 0 ? QJsonValue(number) : QJsonValue();
  };
  QJsonObject object{
      {"name", toJson(output.name)},
      {"type", toJson(info.name)},
      {"shape", arrayOf(array.type.shape, [](std::int64_t size) { return qint64{size}; })},
      {"min", finite(statistics.least)},
      {"max", finite(statistics.most)},
      {"mean", finite(statistics.mean)},
      {"nans", qint64{statistics.nans}}};
  if (const std::int64_t count = elementCount(array.type.shape); count <= mostValues) {
    QJsonArray values;
    for (std::int64_t i = 0; i < count; ++i)
      values.append(info.parts() == 1
                        ? partJson(array, i)
                        : QJsonArray{partJson(array, 2 * i), partJson(array, 2 * i + 1)});
    object["values"] = values;
  }
  return object;
}

QJsonObject findingJson(const RunFinding &finding, const Run &run) {
  QStringList values;
  for (const Prose::Span &span : finding.text.spans())
    if (span.ref.label.starts_with('%'))
      values << QString::fromStdString(span.ref.label);
  values.removeDuplicates();
  return {{"kind", toJson(finding.kind)},
          {"severity", toJson(severityId(finding.severity))},
          {"text", toJson(finding.text.plain())},
          {"line", lineJson(finding.at.pos)},
          {"bytes", toJson(finding.bytes)},
          {"values", QJsonArray::fromStringList(values)},
          {"pass", finding.step ? toJson(run.steps[finding.step].pass) : QJsonValue()}};
}

QJsonObject checkJson(const Execution &execution, const Run &run) {
  const CheckResult &check = *execution.check;
  QJsonObject object{{"passed", check.passed},
                     {"text", toJson(check.summary)},
                     {"comparedValues", qint64{execution.outcome.comparedValues}},
                     {"culprit", check.culprit ? stepJson(run, check.culprit) : QJsonValue()}};
  if (const auto &difference = check.firstDifference)
    object["firstDifference"] = QJsonObject{{"index", toJson(difference->index)},
                                            {"got", toJson(difference->got)},
                                            {"expected", toJson(difference->expected)}};
  return object;
}

} // namespace

QJsonObject executionJson(const Facts &facts, const Execution &execution, bool withEvents) {
  const Run &run = facts.run();
  const Outcome &outcome = execution.outcome;
  auto at = [&](OpId op, QJsonObject object) {
    const Ref ref = execution.refer(op);
    if (!object.contains("value"))
      object["value"] = ref ? toJson(ref.label) : QJsonValue();
    object["line"] = lineJson(ref.pos);
    return object;
  };
  QJsonObject document = runJson(facts);
  if (execution.status() != Status::Ok)
    document["status"] = toJson(statusId(execution.status()));
  document["step"] = stepJson(run, execution.request.step);
  document["entry"] = toJson(execution.entry.name);
  document["device"] = toJson(execution.request.device->id);
  document["seconds"] = outcome.seconds;
  const std::span outputs(execution.outputs);
  document["outputs"] = arrayOf(outputs.first(execution.resultCount), outputJson);
  document["changedInputs"] = arrayOf(outputs.subspan(execution.resultCount), outputJson);
  document["printed"] = toJson(outcome.printed);
  document["peakBytes"] = toJson(execution.peakBytes);
  document["plannedBytes"] = toJson(execution.plannedBytes);
  document["findings"] = arrayOf(
      execution.findings, [&](const RunFinding &finding) { return findingJson(finding, run); });
  if (execution.check)
    document["check"] = checkJson(execution, run);
  document["trace"] = arrayOf(outcome.trace.totals, [&](const EventTotal &total) {
    return at(total.op, {{"kind", toJson(eventId(total.kind))},
                         {"value", toJson(execution.valueName(total))},
                         {"count", qint64{total.count}},
                         {"bytes", qint64{total.bytes}}});
  });
  if (withEvents)
    document["events"] = arrayOf(outcome.trace.events, [&](const BufferEvent &event) {
      return at(event.op, {{"kind", toJson(eventId(event.kind))},
                           {"value", toJson(execution.valueName({event.kind, event.op}))},
                           {"bytes", qint64{event.bytes}},
                           {"liveBytes", qint64{event.liveBytes}}});
    });
  document["lowering"] = arrayOf(outcome.lowering, [](const LoweringStep &step) {
    return QJsonObject{{"pass", toJson(step.pass)},
                       {"seconds", step.seconds},
                       {"ir", step.text.empty() ? QJsonValue() : toJson(step.text)}};
  });
  if (execution.request.device->path != DeviceKind::Path::Cuda)
    return document;
  document["launches"] = arrayOf(outcome.launches, [&](const Launch &launch) {
    return at(launch.op, {{"kernel", toJson(launch.kernel)},
                          {"blocks", qint64{launch.blocks}},
                          {"threads", qint64{launch.threads}},
                          {"count", qint64{launch.count}}});
  });
  document["kernels"] = arrayOf(outcome.kernels, [](const Kernel &kernel) {
    return QJsonObject{{"name", toJson(kernel.name)}, {"ptx", toJson(kernel.ptx)}};
  });
  return document;
}

} // namespace bufscope
