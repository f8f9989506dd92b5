// Recognises an op of one input in another, where lines have moved and values have new names.
#pragma once

#include "core/explain/Findings.h"

namespace bufscope {

/// What an op of the input is known by. The digests are free of names and places.
struct Origin {
  std::string function;
  std::string op;
  /// Of its first result, with `%`; empty if it has none.
  std::string name;
  /// Of its own text; of all that it is computed from; of all that is computed from it.
  std::string form;
  std::string inputs;
  std::string users;
  /// How many ops above it have the same three digests.
  int twin = 0;

  auto operator<=>(const Origin &) const = default;
};

class Origins {
public:
  explicit Origins(Shared<Listing> input);

  const Listing &listing() const { return *input; }
  const Origin &operator[](OpId op) const { return all[op]; }
  /// The op of the input that a finding of this run is about; none if that is not known.
  OpId of(const Finding &finding, const Facts &facts) const;
  OpId of(const Ref &ref, const Facts &facts) const;
  OpId withKey(OpKey key) const;
  /// The ops here that `others` of another input stand for. No op is given out twice, and what is
  /// ambiguous is left out.
  std::map<Origin, OpId> find(const std::set<Origin> &others) const;

private:
  Shared<Listing> input;
  Table<OpId, Origin> all;
  std::map<SourcePos, OpId> byPos;
  std::map<OpKey, OpId> byKey;
};

/// Names such as %45 and %cst_3 pass to other ops when a compiler prints the file again.
bool isChosenName(const std::string &name);

/// The same for two listings that differ only in the names of their values.
std::string digestOf(const Listing &listing);

} // namespace bufscope
