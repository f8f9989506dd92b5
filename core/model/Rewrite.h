// Changes to the user's text that might remove a finding. Nothing here has been measured yet.
#pragma once

#include "core/model/Listing.h"

#include <string>
#include <vector>

namespace bufscope {

/// Puts `text` in place of the file's bytes from `begin` up to `end`.
struct TextEdit {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::string text;

  bool operator==(const TextEdit &) const = default;
  void serialize(auto &archive) { archive(begin, end, text); }
};

/// Each says what a rewrite's `subject` and `other` are.
enum class RewriteKind : std::uint8_t {
  /// The read, and the op that it now precedes: the write, or what computes the written value.
  MoveRead,
  MoveReadAboveProducer,
  /// The slice, and the loop's argument.
  SliceLoopArgument,
  /// The op, and its old destination.
  FreshDestination,
  OwnAccumulator,
  FillConstant,
  /// The op, and its input.
  ReuseInput,
  /// The offset, and the op that it now precedes.
  MoveOffset,
  /// The insert, and the extract.
  UnifyOffsets,
  /// The function, and for an attribute the argument that gets it.
  ReadOnlyArgument,
  MakePrivate,
  ConsumeArgument,
  OutputArgument
};

struct Rewrite {
  RewriteKind kind = RewriteKind::MoveRead;
  /// In the input.
  Ref subject;
  Ref other;
  std::string function;
  std::vector<TextEdit> edits;
  void serialize(auto &archive) { archive(kind, subject, other, function, edits); }
};

struct Rewrites {
  std::vector<Rewrite> items;
  void serialize(auto &archive) { archive(items); }
};

struct RewritesQuery {
  using Answer = Rewrites;
  /// Where the worker finds the bytes of the whole file.
  std::string path;
  /// They are for the findings after `step`, and for the failure of `fault` if that is set.
  StepId step;
  StepId fault;
  void serialize(auto &archive) { archive(path, step, fault); }
};

} // namespace bufscope
