#include "core/compare/Sarif.h"

#include "core/export/Json.h"

#include <QDir>
#include <QUrl>

namespace bufscope {
namespace {

/// In a message, SARIF reads braces as placeholders and square brackets as links.
QJsonObject messageOf(const std::string &text) {
  QString escaped = QString::fromStdString(text);
  return {{"text", escaped.replace("{", "{{").replace("}", "}}").replace("](", "] (")}};
}

/// Relative if it is below the working folder, which in CI is the root of the repository.
QJsonObject artifactOf(const Source &source) {
  if (source.path().isEmpty())
    return {{"uri", "stdin"}};
  const QString absolute = QFileInfo(source.path()).absoluteFilePath();
  const QString relative = QDir::current().relativeFilePath(absolute);
  return {{"uri", QString::fromLatin1(relative.startsWith("../")
                                          ? QUrl::fromLocalFile(absolute).toEncoded()
                                          : QUrl::toPercentEncoding(relative, "/"))}};
}

QJsonObject locationOf(const Source &source, SourcePos pos) {
  QJsonObject physical{{"artifactLocation", artifactOf(source)}};
  if (pos) {
    // MLIR counts columns in bytes.
    const std::string_view before = source.lines()[pos.line - 1].substr(0, pos.column - 1);
    physical["region"] =
        QJsonObject{{"startLine", pos.line}, {"startColumn", toJson(before).toString().size() + 1}};
  }
  return {{"physicalLocation", physical}};
}

QJsonArray conflictOf(const Source &source, const OutOfPlace &decision) {
  QJsonArray related;
  for (const auto &[role, ref] :
       {std::pair("the conflicting write", decision.write), {"the later read", decision.read}})
    if (decision.read && ref.pos) {
      QJsonObject location = locationOf(source, ref.pos);
      location["id"] = related.size();
      location["message"] = messageOf(role);
      related.append(location);
    }
  return related;
}

} // namespace

std::string sarifText(const Facts &facts, const Survey &now, const std::vector<Judgement> &judged) {
  const Source &source = facts.source();
  QJsonArray results;
  std::set<std::string> rules;
  auto resultOf = [&](const std::string &rule, const std::string &text, SourcePos pos) {
    rules.insert(rule);
    return QJsonObject{{"ruleId", toJson(rule)},
                       {"level", "error"},
                       {"message", messageOf(text)},
                       {"locations", QJsonArray{locationOf(source, pos)}}};
  };
  std::map<std::size_t, std::string> reasons;
  for (const Judgement &judgement : judged) {
    if (!judgement.holds() && judgement.findings.empty())
      results.append(resultOf(judgement.rule, judgement.text + ".", {1, 1}));
    for (const std::size_t index : judgement.findings)
      reasons[index] += "\nBudget " + judgement.rule + ": " + judgement.text + ".";
  }
  std::map<std::size_t, std::string> fingerprints;
  std::map<std::string, int> seen;
  for (const Entry &entry : now.entries) {
    const Origin &origin = entry.origin;
    const std::string print = std::string(kindId(entry.kind)) + "/" + origin.function + "/" +
                              origin.inputs + "/" + std::to_string(origin.twin);
    const int turn = seen[print]++;
    fingerprints[entry.finding] = turn == 0 ? print : print + "/" + std::to_string(turn);
  }
  for (const auto &[index, reason] : reasons) {
    const Finding &finding = now.report->findings[index];
    QJsonObject result = resultOf(
        finding.account.cause,
        finding.headline(facts.run()) + ". " + finding.account.text.plain() + reason, finding.pos);
    if (finding.account.decision)
      result["relatedLocations"] = conflictOf(source, *finding.account.decision);
    if (fingerprints.contains(index))
      result["partialFingerprints"] =
          QJsonObject{{"bufscopeOrigin/v1", toJson(fingerprints[index])}};
    results.append(result);
  }
  const QJsonObject driver{{"name", "bufscope"},
                           {"version", BUFSCOPE_VERSION},
                           {"rules", arrayOf(rules, [](const std::string &rule) {
                              return QJsonObject{{"id", toJson(rule)}};
                            })}};
  return jsonText({{"version", "2.1.0"},
                   {"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                   {"runs", QJsonArray{QJsonObject{{"tool", QJsonObject{{"driver", driver}}},
                                                   {"columnKind", "utf16CodeUnits"},
                                                   {"results", results}}}}});
}

} // namespace bufscope
