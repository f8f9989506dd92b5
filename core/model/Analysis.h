// What One-Shot Analysis decided at one step. Ids refer to the IR before that step.
#pragma once

#include "core/model/Stream.h"

#include <optional>
#include <string>
#include <vector>

namespace bufscope {

/// One operand of one op.
struct Use {
  OpId op;
  int operand = 0;

  auto operator<=>(const Use &) const = default;
  void serialize(auto &archive) { archive(op, operand); }
};

/// `write` would change what `definition` holds before `read` has read it.
struct Conflict {
  ValueId definition;
  Use write;
  Use read;

  void serialize(auto &archive) { archive(definition, write, read); }
};

enum class Verdict : std::uint8_t {
  InPlace,
  /// In place because the op demands it, which holds from the start of the analysis.
  Required,
  Conflict,
  NotWritable,
  ParallelRegion,
  /// Out of place, and the analysis did not say why.
  Unexplained,
  /// The analysis stopped before it came to the operand.
  Undecided,
  /// IREE left a copy of the operand.
  Kept
};

/// A value that shares the operand's buffer if the operand is in place.
struct Alias {
  ValueId value;
  /// The whole buffer, as opposed to a part of it or possibly another one.
  bool equivalent = false;

  void serialize(auto &archive) { archive(value, equivalent); }
};

struct Decision {
  Use use;
  ValueId value;
  Verdict verdict = Verdict::Undecided;
  bool reads = false;
  bool writes = false;
  /// For an out-of-place operand: whether the new buffer needs the old contents.
  bool needsCopy = false;
  std::vector<Alias> aliases;
  std::optional<Conflict> conflict;
  std::vector<ValueId> notWritable;
  std::optional<StreamReason> kept;

  bool inPlace() const { return verdict == Verdict::InPlace || verdict == Verdict::Required; }
  bool outOfPlace() const { return !inPlace() && verdict != Verdict::Undecided; }
  void serialize(auto &archive) {
    archive(use, value, verdict, reads, writes, needsCopy, aliases, conflict, notWritable, kept);
  }
};

/// What the analysis concluded about a function's tensor arguments and results.
struct Summary {
  struct Argument {
    int index = 0;
    bool read = false;
    bool written = false;
    /// The function has no body and no `bufferization.access`, so the worst is assumed.
    bool assumed = false;
    std::vector<int> aliasingResults;
    std::vector<int> equivalentResults;
    void serialize(auto &archive) {
      archive(index, read, written, assumed, aliasingResults, equivalentResults);
    }
  };
  OpId function;
  std::vector<Argument> arguments;

  void serialize(auto &archive) { archive(function, arguments); }
};

struct Analysis {
  StepId step;
  StateId state;
  std::string heuristic;
  /// False if the order of `decisions` could not be confirmed against the running analysis.
  bool orderKnown = true;
  /// The pass was told to copy before every write, and analysed nothing.
  bool skipped = false;
  bool failed = false;
  Table<DecisionId, Decision> decisions;
  /// A conflict or a read-only value that no decision could have avoided.
  std::optional<Conflict> unavoidable;
  std::vector<ValueId> unavoidablyWritten;
  /// The final sets with more than one member, each in the order of the text.
  Table<AliasSetId, std::vector<ValueId>> aliasSets;
  std::vector<Summary> summaries;

  void serialize(auto &archive) {
    archive(step, state, heuristic, orderKnown, skipped, failed, decisions, unavoidable,
            unavoidablyWritten, aliasSets, summaries);
  }
};

/// Disjoint sets of values, each led by its first.
class Leaders {
public:
  explicit Leaders(std::size_t valueCount);
  ValueId of(ValueId value);
  void unite(ValueId left, ValueId right);
  Table<ValueId, ValueId> all() &&;

private:
  Table<ValueId, ValueId> leaders;
};

/// Fills the alias sets from the decisions that are in place.
void uniteAliases(Analysis &analysis, std::size_t valueCount);

} // namespace bufscope
