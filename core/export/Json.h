// The JSON documents that scripts depend on. docs/json.md describes them.
#pragma once

#include "core/explain/Decisions.h"
#include "core/explain/Findings.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace bufscope {

inline constexpr int jsonFormatVersion = 1;

inline QJsonValue toJson(std::string_view text) {
  return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}
inline QJsonValue toJson(Bytes bytes) {
  return bytes ? QJsonValue(static_cast<qint64>(*bytes)) : QJsonValue();
}
inline QJsonValue lineJson(SourcePos pos) { return pos ? QJsonValue(pos.line) : QJsonValue(); }
template <class Range, class Convert> QJsonArray arrayOf(const Range &range, Convert convert) {
  QJsonArray array;
  for (const auto &item : range)
    array.append(convert(item));
  return array;
}

inline constexpr std::array totalsFields = {std::pair("allocs", &Totals::allocs),
                                            std::pair("allocas", &Totals::allocas),
                                            std::pair("copies", &Totals::copies),
                                            std::pair("allocatedBytes", &Totals::allocatedBytes),
                                            std::pair("copiedBytes", &Totals::copiedBytes),
                                            std::pair("unsizedAllocs", &Totals::unsizedAllocs),
                                            std::pair("unsizedCopies", &Totals::unsizedCopies)};
void addTotals(QJsonObject &object, const Totals &totals);

QJsonObject findingJson(const Finding &finding, const Run &run);
QJsonValue stepJson(const Run &run, StepId step);

/// What every document has: its format, the run's status, and the pipeline used.
QJsonObject runJson(const Facts &facts);
/// For input that was refused before there was a run.
QJsonObject refusalJson(const Error &error);
std::string jsonText(const QJsonObject &object,
                     QJsonDocument::JsonFormat format = QJsonDocument::Indented);

/// Each adds the fields of one command to `document`. A `function` limits them to that one.
void addSteps(QJsonObject &document, const Run &run, const std::string &function);
void addDecisions(QJsonObject &document, const std::vector<Shared<Decisions>> &steps,
                  const std::string &function);
void addReport(QJsonObject &document, const Report &report, const Run &run);
void addContracts(QJsonObject &document, const Contracts &contracts, const std::string &function);
void addBiography(QJsonObject &document, const Biography &biography, const Run &run);

} // namespace bufscope
