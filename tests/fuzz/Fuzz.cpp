// Feeds damaged input to the parsers that bufscope has of its own, which are compiled into this
// program under AddressSanitizer and UndefinedBehaviorSanitizer.
//
// FUZZ_SEED and FUZZ_ROUNDS choose another run, or a longer one.
#include "core/engine/dumps/Indexer.h"
#include "core/engine/dumps/TextListing.h"
#include "core/execute/Inputs.h"
#include "core/execute/Npy.h"
#include "core/investigation/Investigation.h"
#include "tests/fuzz/Mutator.h"

#include <QFile>
#include <QTest>

using namespace bufscope;
using namespace bufscope::test;

namespace {

/// `parse` returns whether it took the input. A run that takes none, or all, would prove little.
void fuzz(const QByteArrayList &samples, const QByteArrayList &words,
          const std::function<bool(std::string_view)> &parse) {
  const int rounds = std::max(qEnvironmentVariableIntValue("FUZZ_ROUNDS"), 3000);
  Mutator mutate(qEnvironmentVariableIntValue("FUZZ_SEED"), words);
  int taken = 0;
  for (int round = 0; round < rounds && !QTest::currentTestFailed(); ++round) {
    const QByteArray bytes = mutate(samples[round % samples.size()]);
    // With no spare room behind it, a read past the end is caught.
    const std::vector<char> exact(bytes.begin(), bytes.end());
    taken += parse({exact.data(), exact.size()}) ? 1 : 0;
  }
  QVERIFY2(taken > 0 && taken < rounds, qPrintable(QString::number(taken)));
}

QByteArray sample(const QString &name) {
  QFile file(QFINDTESTDATA("samples/" + name));
  return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

void checkListing(const Listing &listing) {
  for (const Mention &mention : listing.mentions)
    QVERIFY(
        std::cmp_less_equal(mention.column + mention.length, listing.lines[mention.line].size()));
  for (const OpInfo &op : listing.ops)
    QVERIFY(op.firstLine <= op.lastLine && op.lastLine < listing.lines.count());
}

} // namespace

class Fuzz : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void dumpLogs() {
    mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
    const SourceTable names;
    fuzz({sample("upstream.log"), sample("iree.log")},
         {"\n", "}\n", " {\n", "\n// -----// IR Dump After X (x) //----- //\n", " Failed", "%", "@",
          "\"", "#a = #a#a\n", "\n{-#\n", "memref<", "99999999999x", "\nmodule {\n",
          "\nfunc.func @f() {\n", "\n  func.func\n", "\nStack dump\n", "\r\n", "\n#loc"},
         [&](std::string_view log) {
           History history(context, names, 0);
           DumpedStates states(history, [](StateId, const Scope::Text &) { return nullptr; });
           Journal journal(history, {}, [](const Event &) {});
           Indexer indexer(journal, states);
           readLog(log, indexer);
           const Result<Status> status = indexer.finish();
           for (const Step &step : history.steps()) {
             QTest::qVerify(step.status != Status::Running, "every step has ended", "", __FILE__,
                            __LINE__);
             checkListing(std::get<Listing>(
                 states.answer(ListingQuery{.state = step.after}).value_or(Error())));
             std::ignore = states.answer(AllocationsQuery{step.after});
           }
           return status && *status == Status::Ok;
         });
  }

  void npyFiles() {
    const QByteArray plain =
        QByteArray::fromStdString(toNpy({{Element::F32, {2, 3}}, std::string(24, 'a')}));
    fuzz({plain, QByteArray(plain).replace("False", "True ")},
         {"0,", "1,", "99999999999999999999,", "9999999999,9999999999,0,", "True", "'<c16'",
          "'|b1'", QByteArray(4, '\xff')},
         [](std::string_view bytes) {
           const Result<Array> array = fromNpy(bytes);
           if (array)
             QTest::qVerify(std::ssize(array->data) == array->type.bytes(),
                            "the data fills the shape", "", __FILE__, __LINE__);
           return static_cast<bool>(array);
         });
  }

  void inputLiterals() {
    fuzz({"2x3xf32=1 2 3 4 5 6", "2x2xi8=[[1 -2][3 4]]", "2xcomplex<f32>=(1, 2) (3, 4)",
          "3xbf16=1e3", "4xi1", "7"},
         {"x", "0x", "999999999999x", "=", "-", "nan", "1e999", "f16", "i64", "ui8", "index",
          "18446744073709551616"},
         [](std::string_view text) {
           const InputRequest request{{QString::fromUtf8(QByteArrayView(text)).remove('@')}};
           return std::ranges::any_of(
               std::array{Element::F32, Element::I8, Element::C32, Element::BF16, Element::I1},
               [&](Element element) {
                 const Signature entry{.arguments = {{Parameter::Kind::Unranked, {element}}}};
                 return static_cast<bool>(makeInputs(entry, {}, 1, request, 1 << 16));
               });
         });
  }

  void savedInvestigations() {
    fuzz({sample("../../investigation/version-1.bufscope")},
         {"\n", "\"", "{", "}", "[", "(", ")", ",", "-1", "1e99", "null", "\\u0000",
          "99999999999999999999"},
         [](std::string_view bytes) {
           const Result<Investigation> read = parseInvestigation(bytes);
           if (!read)
             return false;
           const std::string saved = investigationBytes(*read);
           const Result<Investigation> again = parseInvestigation(saved);
           return QTest::qVerify(again && *again == *read, "it can be saved again", "", __FILE__,
                                 __LINE__);
         });
  }
};

QTEST_GUILESS_MAIN(Fuzz)
#include "Fuzz.moc"
