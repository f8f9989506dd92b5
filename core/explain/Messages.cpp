#include "core/explain/Messages.h"

#include <QRegularExpression>

#include <array>

namespace bufscope {
namespace {

struct OldSyntax {
  /// Matched against the line that the parser refused.
  const char *pattern;
  const char *advice;
};

constexpr std::array oldSyntax = {
    OldSyntax{
        R"(\blinalg\.init_tensor\b)",
        "'linalg.init_tensor [2, 3]' is now 'tensor.empty()', with dynamic sizes as operands"},
    OldSyntax{R"(^\s*func\s+(private\s+|public\s+)?@)", "'func' is now 'func.func'"},
    OldSyntax{R"(\.expand_shape\b(?!.*output_shape))",
              "'expand_shape' now needs 'output_shape [...]' after the reassociation, as in "
              "'tensor.expand_shape %t [[0, 1]] output_shape [2, 3]'"},
    OldSyntax{R"(\bbufferization\.to_memref\b)",
              "'bufferization.to_memref' is now 'bufferization.to_buffer %t : tensor<...> to "
              "memref<...>'"},
    OldSyntax{R"(\bbufferization\.to_tensor\b(?!.* to ))",
              "'bufferization.to_tensor' now names both types: 'memref<...> to tensor<...>'"},
    OldSyntax{R"(\btensor\.(un)?pack\b)", "'tensor.pack' and 'tensor.unpack' are now in 'linalg'"},
    OldSyntax{
        R"(\blinalg\.elemwise_(unary|binary)\b)",
        "'linalg.elemwise_*' is now 'linalg.elementwise', or a named op such as 'linalg.add'"},
    OldSyntax{R"(\bscf\.foreach_thread\b)", "'scf.foreach_thread' is now 'scf.forall'"},
    OldSyntax{R"(=\s*constant\b)", "'constant' is now 'arith.constant'"},
};

/// The programs that read the dialects of well-known compilers.
std::string toolFor(const QString &dialect) {
  static const std::vector<std::pair<QStringList, const char *>> tools = {
      {{"test"}, "mlir-opt"},
      {{"mhlo"}, "mlir-hlo-opt"},
      {{"tf", "tfl", "tf_executor", "tf_type"}, "tf-opt"},
      {{"onnx", "krnl"}, "onnx-mlir-opt"},
      {{"tt", "ttg", "ttng"}, "triton-opt"},
      {{"fir", "hlfir"}, "fir-opt"},
      {{"hw", "comb", "seq", "sv", "firrtl"}, "circt-opt"},
      {{"secret"}, "heir-opt"}};
  for (const auto &[dialects, tool] : tools)
    if (dialects.contains(dialect))
      return tool;
  return {};
}

std::string dialectAdvice(const QString &dialect) {
  const std::string tool = toolFor(dialect);
  return "the dialect '" + dialect.toStdString() + "' is not part of MLIR 22; choose " +
         (tool.empty()
              ? "its compiler's *-opt program with --tool, or its plugin with --load-dialect-plugin"
              : "its compiler with --tool " + tool);
}

bool isAtEnd(SourcePos pos, const Source &source) {
  const Lines &lines = source.lines();
  return pos && pos.line == lines.count() &&
         std::cmp_greater_equal(pos.column, lines[pos.line - 1].size());
}

} // namespace

std::string placeText(const Source &source, SourcePos pos) {
  const std::string file = source.name().toStdString();
  return pos ? file + ":" + std::to_string(pos.line) + ":" + std::to_string(pos.column) : file;
}

std::string excerpt(const Source &source, SourcePos pos) {
  constexpr qsizetype width = 140;
  const std::string_view bytes = source.lines()[pos.line - 1];
  if (bytes.empty())
    return {};
  auto decoded = [](std::string_view text) {
    static const QRegularExpression control(R"(\p{Cc})");
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()))
        .replace(control, " ");
  };
  const QString line = decoded(bytes);
  const qsizetype column = decoded(bytes.substr(0, std::max(pos.column - 1, 0))).size();
  const qsizetype start = column < width * 3 / 4 ? 0 : column - (width / 2);
  const QString number = QString::number(pos.line).rightJustified(5);
  return (number + " | " + line.mid(start, width) + (line.size() > start + width ? "..." : "") +
          "\n" + QString(number.size(), ' ') + " | " + QString(column - start, ' ') + "^\n")
      .toStdString();
}

std::string adviceFor(const Diagnostic &diagnostic, const Source &source) {
  if (diagnostic.severity != Severity::Error || diagnostic.op)
    return {};
  const QString message = QString::fromStdString(diagnostic.message);
  const QString line = QString::fromStdString(std::string(source.lines()[diagnostic.pos.line - 1]));
  for (const OldSyntax &old : oldSyntax)
    if (line.contains(QRegularExpression(old.pattern)))
      return std::string("this is the syntax of an older MLIR: ") + old.advice;

  static const QRegularExpression unknownDialect(
      R"re(Dialect `(\w+)' not found|[#!]"?(\w+)\S*.* unregistered dialect|dialect '(\w+)' is unknown)re");
  if (const auto match = unknownDialect.match(message); match.hasMatch())
    return dialectAdvice(match.captured(match.lastCapturedIndex()));
  static const QRegularExpression genericOp(R"re("(\w+)\.[\w.]+"\s*\()re");
  if (const auto match = genericOp.match(line);
      match.hasMatch() && message.contains("unregistered dialect"))
    return dialectAdvice(match.captured(1)) +
           ", or keep its ops as they are with --allow-unregistered-dialect";
  if (const std::string_view bytes = source.lines()[diagnostic.pos.line - 1];
      diagnostic.pos && std::cmp_less_equal(diagnostic.pos.column, bytes.size()) &&
      static_cast<unsigned char>(bytes[std::max(diagnostic.pos.column, 1) - 1]) > 127)
    return "MLIR takes only ASCII in names; a symbol may have other characters in quotes, as in "
           "@\"größe\"";
  if (isAtEnd(diagnostic.pos, source))
    return "the file ends here, in the middle of an op; it may have been cut short";
  if (source.isBytecode())
    return "bytecode that is damaged or from a newer MLIR cannot be read; choose the compiler that "
           "wrote it with --tool";
  return {};
}

std::string diagnosticsText(const std::vector<Diagnostic> &diagnostics, const Source &source) {
  std::string text;
  SourcePos shown;
  for (const Diagnostic &diagnostic : diagnostics) {
    text += placeText(source, diagnostic.pos) + ": " +
            std::string(severityId(diagnostic.severity)) + ": " + diagnostic.message + "\n";
    if (std::exchange(shown, diagnostic.pos) != diagnostic.pos)
      text += excerpt(source, diagnostic.pos);
    if (const std::string advice = adviceFor(diagnostic, source); !advice.empty())
      text += "note: " + advice + "\n";
  }
  return text;
}

} // namespace bufscope
