// Valid MLIR, weights intact, with decisions, conflicts, alias sets and findings written into it.
#pragma once

#include "core/session/Facts.h"

namespace bufscope {

/// Finds in one state the ops of any other.
class Relatives {
public:
  explicit Relatives(const Listing &target);

  /// None if the op is not there.
  OpId same(const OpInfo &op) const;
  /// Else its nearest relative, or the root.
  OpId nearest(const OpInfo &op) const;

private:
  std::map<OpKey, OpId> byKey;
  std::map<OpKey, OpId> bySource;
};

/// Texts on ops, by topic: `decisions`, `conflicts` or `alias_sets`.
using OpNotes = std::map<OpId, std::map<std::string, std::vector<std::string>>>;

/// The decisions of all steps that have any, on the ops of `target`.
OpNotes decisionNotes(const Facts &facts, const Listing &target);

enum class AnnotationStyle : std::uint8_t { Comments, Attributes };

/// The IR after `step`. A note about an op that is not there goes to the op's nearest relative.
Result<std::string> annotatedIr(const Facts &facts, StepId step, AnnotationStyle style);

} // namespace bufscope
