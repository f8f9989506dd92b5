#include "core/execute/IreeInput.h"

#include "core/model/IreeDialects.h"

#include <QRegularExpression>

namespace bufscope {

bool onlyIreeReads(const Listing &listing) {
  return std::ranges::any_of(listing.ops, [](const OpInfo &op) {
    return std::ranges::any_of(ireeDialects,
                               [&](const char *dialect) { return op.name.starts_with(dialect); });
  });
}

std::string signaturesOf(const Listing &listing) {
  static const QRegularExpression torchTensor(
      R"(!torch\.v?tensor<\[([?\d,]*)\],\s*(?:s(?=i))?(\w+)>)");
  static const QRegularExpression attributes(R"((?: attributes)? (\{(?:[^{}]++|(?1))*\}))");
  QString text;
  for (const OpInfo &op : listing.ops) {
    QString header = QString::fromUtf8(QByteArrayView(listing.lines[op.firstLine]));
    if (!op.name.ends_with(".func") || op.parent != OpId(0) || !header.endsWith('{'))
      continue;
    header.replace("util.func", "func.func").remove(attributes);
    for (QRegularExpressionMatch type; (type = torchTensor.match(header)).hasMatch();) {
      QStringList parts = type.captured(1).split(',', Qt::SkipEmptyParts) << type.captured(2);
      header.replace(type.capturedStart(), type.capturedLength(),
                     "tensor<" + parts.join('x') + ">");
    }
    text += header + "\n  \"bufscope.body\"() : () -> ()\n}\n";
  }
  return text.toStdString();
}

} // namespace bufscope
