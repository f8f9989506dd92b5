// Ways to make the input smaller, which the worker applies to a copy of it.
#pragma once

#include "core/model/Listing.h"

#include <vector>

namespace bufscope {

struct Cut {
  enum class Kind : std::uint8_t {
    /// The op goes. Those of its results that are still used become arguments of the function.
    Remove,
    /// The op goes, and an operand of the same type stands for each result.
    Bypass,
    /// The op gives way to its body.
    Unwrap,
    /// The op's results are not returned. For a function: its arguments are not.
    Discard
  };
  Kind kind = Kind::Remove;
  /// In the input.
  OpId op;

  auto operator<=>(const Cut &) const = default;
  void serialize(auto &archive) { archive(kind, op); }
};

/// What is left of the input. Its ops have the keys that they had there.
struct Remainder {
  Listing listing;
  void serialize(auto &archive) { archive(listing); }
};

struct CutQuery {
  using Answer = Remainder;
  std::vector<Cut> cuts;
  /// Without weights, each large constant is one number, repeated.
  bool withWeights = true;
  void serialize(auto &archive) { archive(cuts, withWeights); }
};

} // namespace bufscope
