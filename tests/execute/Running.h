// What the tests of `bufscope run` share.
#pragma once

#include "tests/support/Support.h"

#include <QJsonDocument>

namespace bufscope::test {

/// A file in tests/execute/programs, named without its ending.
inline QString programPath(const QString &name) { return casePath("../execute/programs/" + name); }

/// The document of `bufscope run --json`, with the exit status added as `exit`.
inline QJsonObject runJsonOf(const QStringList &arguments, const QByteArray &input = {}) {
  const Output output = cli(QStringList{"run", "--json"} + arguments, input);
  QJsonObject document = output.json();
  document["exit"] = output.status;
  return document;
}

/// Runs `ir` as it is, with no pass before.
inline QJsonObject runAsIs(const QByteArray &ir, const QStringList &arguments = {}) {
  return runJsonOf(QStringList{"-", "--pipeline", "builtin.module()"} + arguments, ir);
}

/// The first of that kind; empty if there is none.
inline QJsonObject findingOf(const QJsonObject &document, const QString &kind) {
  for (const auto &finding : document["findings"].toArray())
    if (finding.toObject()["kind"] == kind)
      return finding.toObject();
  return {};
}

inline QByteArray shown(const QJsonValue &value) {
  return QJsonDocument(QJsonArray{value}).toJson(QJsonDocument::Compact).sliced(1).chopped(1);
}

/// As JSON text, such as "[1,2]".
inline QByteArray valuesOf(const QJsonObject &document, int output = 0) {
  return shown(document["outputs"][output]["values"]);
}

/// What `bufscope memory` says of `function`.
inline QJsonValue predictedPeak(const QString &path, const QString &function) {
  for (const auto &entry : cli({"memory", path, "--json"}).json().value("functions").toArray())
    if (entry.toObject()["name"] == function)
      return entry.toObject().value("peakBytes");
  return {};
}

#define VERIFY_PASSES(document)                                                                    \
  QVERIFY2((document)["check"]["passed"].toBool(), ::bufscope::test::shown(document).left(3000))

} // namespace bufscope::test
