// Splits a line of MLIR into what is coloured alike.
#pragma once

#include <QStringView>

#include <vector>

namespace bufscope {

struct Token {
  enum class Kind : std::uint8_t { Plain, Value, Symbol, Op, Type, Literal, Alias, Comment };
  Kind kind = Kind::Plain;
  int start = 0;
  int length = 0;

  bool operator==(const Token &) const = default;
};

/// The tokens cover the whole line.
std::vector<Token> tokenize(QStringView line);

} // namespace bufscope
