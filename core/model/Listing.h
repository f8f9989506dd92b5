// One state of the IR as text, with the ops and values that the text shows.
#pragma once

#include "core/model/Diagnostic.h"
#include "core/model/Ids.h"

#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace bufscope {

/// A size in logical bytes, if it is known statically.
using Bytes = std::optional<std::int64_t>;

struct OpInfo {
  std::string name;
  /// What to call the op in a sentence: the name of its result, even after it has lost it.
  std::string label;
  OpId parent;
  /// The innermost function around the op; itself for a function.
  OpId function;
  /// The ops inside this one have the ids up to here.
  OpId end;
  OpKey key;
  /// The op of the input that this one descends from.
  OpKey source;
  SourcePos pos;
  /// Lines of the listing, counted from 0. They differ for an op with regions.
  int firstLine = 0;
  int lastLine = 0;
  std::vector<ValueId> operands;
  std::vector<ValueId> results;
  std::vector<ValueId> arguments;
  /// For a function.
  bool isPrivate = false;
  bool isCalled = false;

  void serialize(auto &archive) {
    archive(name, label, parent, function, end, key, source, pos, firstLine, lastLine, operands,
            results, arguments, isPrivate, isCalled);
  }
};

struct ValueInfo {
  /// As printed, with its `%`.
  std::string name;
  /// Only tensors and buffers have their type here.
  std::string type;
  /// The defining op, or for a block argument the op around its block.
  OpId owner;
  Bytes bytes;
  /// For buffers: those that may be views of one another have the same set.
  AliasSetId views;

  void serialize(auto &archive) { archive(name, type, owner, bytes, views); }
};

/// A value's name in the text.
struct Mention {
  int line = 0;
  int column = 0;
  int length = 0;
  ValueId value;
  bool isDefinition = false;

  void serialize(auto &archive) { archive(line, column, length, value, isDefinition); }
};

/// Text that is addressed by line, counted from 0.
class Lines {
public:
  Lines() = default;
  explicit Lines(std::string text);

  const std::string &text() const { return content; }
  int count() const { return static_cast<int>(starts.size()); }
  /// Without its line break.
  std::string_view operator[](int line) const;
  void serialize(auto &archive) { archive(content, starts); }

private:
  std::string content;
  std::vector<std::size_t> starts;
};

struct Listing {
  StateId state;
  Lines lines;
  Table<OpId, OpInfo> ops;
  Table<ValueId, ValueInfo> values;
  /// In the order of the text.
  std::vector<Mention> mentions;

  std::span<const Mention> mentionsOn(int line) const;
  /// The innermost op whose text includes `line`.
  OpId opAt(int line) const;
  /// The function called `name`, which has no `@`.
  OpId findFunction(std::string_view name) const;
  /// The name of the function around `op`, without `@`; empty if there is none.
  std::string functionName(OpId op) const;
  /// The op here that is, or else best stands for, the op `other` of another state.
  OpId counterpart(const OpInfo &other) const;
  /// The value here with the name and origin of `value` of `other`, if there is one.
  ValueId counterpart(const Listing &other, ValueId value) const;
  /// The same for many, in one pass. Those that have none are left out.
  std::set<ValueId> counterparts(const Listing &other, std::span<const ValueId> wanted) const;
  /// The line that defines `value`.
  int definitionLine(ValueId value) const;

  void serialize(auto &archive) { archive(state, lines, ops, values, mentions); }
};

/// A value or an op in some state, with all that a sentence needs to name and link it.
struct Ref {
  StateId state;
  OpId op;
  ValueId value;
  /// As the listing of that state shows it: `%acc`, or `tensor.extract` for an op with no name.
  std::string label;
  /// The user's name for the value that it descends from, if that has one.
  std::string sourceName;
  std::string opName;
  SourcePos pos;

  explicit operator bool() const { return static_cast<bool>(op); }
  bool operator==(const Ref &other) const {
    return state == other.state && op == other.op && value == other.value;
  }
  void serialize(auto &archive) {
    // Most are empty, and large answers hold a million of them.
    bool isSet = op || !label.empty();
    archive(isSet);
    if (isSet)
      archive(state, op, value, label, sourceName, opName, pos);
  }
};

} // namespace bufscope
