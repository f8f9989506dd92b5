// A size or a count as an expression of what is known only at run time.
#pragma once

#include "core/model/Listing.h"

#include <map>
#include <set>

namespace bufscope {

/// Values for symbols such as `%n` and `dim(%x, 0)`.
using Bindings = std::map<std::string, std::int64_t>;

class SizeExpr {
public:
  enum class Kind : std::uint8_t {
    Unknown,
    Number,
    Symbol,
    Add,
    Subtract,
    Multiply,
    Divide,
    CeilDivide,
    Min,
    Max
  };

  SizeExpr() = default;
  static SizeExpr number(Bytes value);
  static SizeExpr symbol(std::string name);
  /// Folds numbers, and keeps them at the front of a product.
  static SizeExpr of(Kind kind, SizeExpr left, SizeExpr right);

  /// Unknown if a symbol is not bound, or on overflow.
  Bytes evaluate(const Bindings &bindings = {}) const;
  void collectSymbols(std::set<std::string> &symbols) const;
  /// "4·%n·%m".
  std::string text() const;
  bool isUnknown() const { return kind == Kind::Unknown; }
  bool operator==(const SizeExpr &) const = default;
  void serialize(auto &archive) { archive(kind, value, name, operands); }

private:
  Kind kind = Kind::Unknown;
  std::int64_t value = 0;
  std::string name;
  std::vector<SizeExpr> operands;
};

inline SizeExpr operator*(SizeExpr left, SizeExpr right) {
  return SizeExpr::of(SizeExpr::Kind::Multiply, std::move(left), std::move(right));
}

} // namespace bufscope
