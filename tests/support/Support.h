// What the tests share: inputs, the programs to compare, and a session that has run to its end.
#pragma once

#include "core/explain/Decisions.h"
#include "core/explain/Findings.h"
#include "core/session/Blocking.h"

#include <QJsonArray>
#include <QJsonObject>
#include <QTemporaryDir>
#include <QTest>

namespace bufscope::test {

/// A file in tests/cases, named without its ending.
QString casePath(const QString &name);
/// A file or folder of the public corpus, which is kept beside the checkout or at $BUFSCOPE_CORPUS.
QString corpusPath(const QString &relative = {});
bool hasCorpus();
QByteArray readAll(const QString &path);
/// Writes `content` to `name` in `folder`, and returns the path.
QString put(const QTemporaryDir &folder, const QString &name, const QByteArray &content);

struct Output {
  /// -1 after a crash.
  int status = 0;
  QByteArray out;
  QByteArray err;

  QJsonObject json() const;
};

Output runProgram(const QString &program, const QStringList &arguments,
                  const QByteArray &input = {});
QString bufscopePath();
QString mlirOptPath();
inline Output cli(const QStringList &arguments, const QByteArray &input = {}) {
  return runProgram(bufscopePath(), arguments, input);
}
inline Output mlirOpt(const QStringList &arguments, const QByteArray &input = {}) {
  return runProgram(mlirOptPath(), arguments, input);
}
/// The IR as `mlir-opt` prints it, so that names and locations do not count. Empty if it is
/// invalid.
QByteArray normalized(const QByteArray &ir);

/// Ends the test program on an error, which no test expects here.
template <class T> T must(Result<T> result) {
  if (!result)
    qFatal("%s", result.error().message.c_str());
  return std::move(*result);
}

RunOptions withPipeline(const std::string &text);
inline RunOptions withPreset(const std::string &name) { return {.wish = {.preset = name}}; }

/// A session on a text.
class Opened {
public:
  enum class Wait : bool { No, Yes };
  explicit Opened(const QByteArray &text, const RunOptions &options = {}, Wait wait = Wait::Yes);

  const Run &run() const { return session.run(); }
  /// The first step of that pass.
  const Step &step(std::string_view pass) const;
  template <class Q> Shared<typename Q::Answer> get(const Q &query) {
    return must(withFacts(session, [&](const Facts &facts) { return facts.get(query); }));
  }
  Shared<Listing> listing(StateId state) {
    return get(ListingQuery{.state = state, .withWeights = true});
  }
  QByteArray textAfter(StepId id) {
    return QByteArray::fromStdString(listing(run().steps[id].after)->lines.text());
  }
  QByteArray lastText() { return textAfter(run().lastStep()); }
  Shared<Report> report();
  /// Of the first deciding step.
  Shared<Decisions> decisions();

  Session session;
};

/// Checks that `text` has `part`, and shows both if not.
#define VERIFY_HAS(text, part)                                                                     \
  QVERIFY2(::bufscope::test::asString(text).contains(::bufscope::test::asString(part)),            \
           qPrintable(::bufscope::test::asString(part) + "\nis not in:\n" +                        \
                      ::bufscope::test::asString(text)))

#define NEEDS_CORPUS()                                                                             \
  if (!::bufscope::test::hasCorpus())                                                              \
  QSKIP("the public corpus is not there")

inline QString asString(const QString &text) { return text; }
inline QString asString(const char *text) { return text; }
inline QString asString(const QByteArray &text) { return QString::fromUtf8(text); }
inline QString asString(const std::string &text) { return QString::fromStdString(text); }

} // namespace bufscope::test
