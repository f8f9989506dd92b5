// Edits that users make to a file, and that must not change what is found in it.
#pragma once

#include "tests/support/Support.h"

#include <QRegularExpression>

namespace bufscope::test {

/// With other names for all values, blank lines and comments in between, a BOM and CRLF.
inline QByteArray disguised(const QByteArray &text) {
  static const QRegularExpression name(R"(%(?=[A-Za-z]))");
  return "\xEF\xBB\xBF" + QString::fromUtf8(text)
                              .replace(name, "%new.")
                              .replace("\n", "\r\n\r\n// moved\r\n")
                              .toUtf8();
}

inline QJsonArray listOf(const Output &output, const char *field) {
  return output.json()[field].toArray();
}

/// The given fields of each object, with spaces between the fields and commas between the objects.
inline QString fieldsOf(const QJsonArray &objects, const QStringList &fields) {
  QStringList all;
  for (const QJsonValue object : objects) {
    QStringList own;
    for (const QString &field : fields)
      own << (object[field].isNull() ? "null" : object[field].toVariant().toString());
    all << own.join(' ');
  }
  return all.join(", ");
}

/// A function in which each of `names` overwrites a constant, and so costs a copy. A name in
/// `spared` writes to an argument instead.
inline QByteArray accumulations(const QStringList &names, const QStringList &spared = {},
                                int length = 8) {
  QString text = "func.func @f(%x: T, %own: T) -> T {\n  %zero = arith.constant dense<0.0> : T\n";
  QString last = "%x";
  for (const QString &name : names)
    text += QString("  %1 = linalg.generic #sum ins(%2 : T) outs(%3 : T) {\n"
                    "  ^bb0(%in: f32, %out: f32):\n    %sum = arith.addf %in, %out : f32\n"
                    "    linalg.yield %sum : f32\n  } -> T\n")
                .arg(name, std::exchange(last, name), spared.contains(name) ? "%own" : "%zero");
  return QString("#sum = {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], "
                 "iterator_types = [\"parallel\"]}\n" +
                 text + "  return " + last + " : T\n}\n")
      .replace("T", QString("tensor<%1xf32>").arg(length))
      .toUtf8();
}

/// One copy, whose size is known only at run time.
inline const QByteArray dynamicCopy = R"(
func.func @f(%t: tensor<?xf32>, %v: f32, %i: index) -> (tensor<?xf32>, f32) {
  %u = tensor.insert %v into %t[%i] : tensor<?xf32>
  %old = tensor.extract %t[%i] : tensor<?xf32>
  return %u, %old : tensor<?xf32>, f32
})";

} // namespace bufscope::test
