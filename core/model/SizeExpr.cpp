#include "core/model/SizeExpr.h"

#include <algorithm>

namespace bufscope {
namespace {

using Kind = SizeExpr::Kind;

Bytes apply(Kind kind, std::int64_t left, std::int64_t right) {
  std::int64_t result = 0;
  switch (kind) {
  case Kind::Add:
    return __builtin_add_overflow(left, right, &result) ? Bytes() : result;
  case Kind::Subtract:
    return __builtin_sub_overflow(left, right, &result) ? Bytes() : result;
  case Kind::Multiply:
    return __builtin_mul_overflow(left, right, &result) ? Bytes() : result;
  case Kind::Divide:
    return right > 0 ? Bytes(left / right) : Bytes();
  case Kind::CeilDivide:
    return right > 0 ? Bytes((left / right) + (left % right > 0 ? 1 : 0)) : Bytes();
  case Kind::Min:
    return std::min(left, right);
  default:
    return std::max(left, right);
  }
}

} // namespace

SizeExpr SizeExpr::number(Bytes value) {
  SizeExpr result;
  result.kind = value ? Kind::Number : Kind::Unknown;
  result.value = value.value_or(0);
  return result;
}

SizeExpr SizeExpr::symbol(std::string name) {
  SizeExpr result;
  result.kind = Kind::Symbol;
  result.name = std::move(name);
  return result;
}

SizeExpr SizeExpr::of(Kind kind, SizeExpr left, SizeExpr right) {
  if (left.isUnknown() || right.isUnknown())
    return {};
  if (left.kind == Kind::Number && right.kind == Kind::Number)
    return number(apply(kind, left.value, right.value));
  const bool scales = kind == Kind::Multiply || kind == Kind::Divide || kind == Kind::CeilDivide;
  if (kind != Kind::Min && kind != Kind::Max && right == number(scales ? 1 : 0))
    return left;
  if (kind == Kind::Multiply && left == number(1))
    return right;
  if (kind == Kind::Multiply && right.kind == Kind::Number)
    return left.kind == Kind::Multiply ? (left.operands[0] * right) * left.operands[1]
                                       : right * left;
  SizeExpr result;
  result.kind = kind;
  result.operands = {std::move(left), std::move(right)};
  return result;
}

Bytes SizeExpr::evaluate(const Bindings &bindings) const {
  if (kind == Kind::Number)
    return value;
  if (operands.empty()) {
    const auto bound = kind == Kind::Symbol ? bindings.find(name) : bindings.end();
    return bound == bindings.end() ? Bytes() : bound->second;
  }
  const Bytes left = operands[0].evaluate(bindings);
  const Bytes right = operands[1].evaluate(bindings);
  return left && right ? apply(kind, *left, *right) : Bytes();
}

void SizeExpr::collectSymbols(std::set<std::string> &symbols) const {
  if (kind == Kind::Symbol)
    symbols.insert(name);
  for (const SizeExpr &operand : operands)
    operand.collectSymbols(symbols);
}

std::string SizeExpr::text() const {
  auto call = [&](const std::string &function) {
    return function + "(" + operands[0].text() + ", " + operands[1].text() + ")";
  };
  switch (kind) {
  case Kind::Unknown:
    return "unknown";
  case Kind::Number:
    return std::to_string(value);
  case Kind::Symbol:
    return name;
  case Kind::Add:
  case Kind::Subtract:
    return "(" + operands[0].text() + (kind == Kind::Add ? " + " : " - ") + operands[1].text() +
           ")";
  case Kind::Multiply:
    return operands[0].text() + "·" + operands[1].text();
  case Kind::Divide:
    return call("div");
  case Kind::CeilDivide:
    return call("ceildiv");
  default:
    return call(kind == Kind::Min ? "min" : "max");
  }
}

} // namespace bufscope
