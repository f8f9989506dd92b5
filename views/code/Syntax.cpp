#include "views/code/Syntax.h"

#include <QRegularExpression>

#include <array>

namespace bufscope {

std::vector<Token> tokenize(QStringView line) {
  using Kind = Token::Kind;
  static const QRegularExpression pattern(
      R"((//.*)|(%[\w$.#-]*)|(@[\w$.-]+|\^\w+)|("(?:[^"\\]|\\.)*"?|(?<![\w.])-?\d[\w.+-]*)|([#!][\w.]+))"
      R"(|(\b(?:tensor|memref|vector|complex)<[^,<>]*>?|\b(?:[su]?i\d+|b?f\d+\w*|index)\b(?!\.)))"
      R"(|(\b[a-z_]\w*(?:\.\w+)+|\b(?:module|return|call|else)\b)|\w+)");
  constexpr std::array kinds = {Kind::Plain,   Kind::Comment, Kind::Value, Kind::Symbol,
                                Kind::Literal, Kind::Alias,   Kind::Type,  Kind::Op};
  std::vector<Token> tokens;
  int at = 0;
  auto addUpTo = [&](Kind kind, qsizetype end) {
    if (end > at)
      tokens.push_back({kind, at, static_cast<int>(end) - at});
    at = static_cast<int>(end);
  };
  for (const QRegularExpressionMatch &match : pattern.globalMatch(line))
    if (match.lastCapturedIndex() > 0) {
      addUpTo(Kind::Plain, match.capturedStart());
      addUpTo(kinds.at(match.lastCapturedIndex()), match.capturedEnd());
    }
  addUpTo(Kind::Plain, line.size());
  return tokens;
}

} // namespace bufscope
