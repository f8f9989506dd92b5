// What bufscope has to say about a run: errors, then buffers and copies, costliest first.
#pragma once

#include "core/explain/MemorySentences.h"

namespace bufscope {

enum class FindingKind : std::uint8_t { Error, Warning, Alloc, Alloca, Copy, Clone, Note };

std::string_view kindId(FindingKind kind);

/// "copy of 336 B, 12 times".
std::string allocationText(AllocationKind kind, Bytes bytes, const Trips &trips);

struct Finding {
  FindingKind kind = FindingKind::Note;
  Account account;
  /// The step that made the op, or that failed.
  StepId step;
  std::string function;
  SourcePos pos;
  /// For an error: what the compiler said.
  std::string message;
  /// For an alloc or a copy. It is in the IR after the report's step.
  const Allocation *allocation = nullptr;
  /// For what is neither that nor a failed step.
  std::string title;
  Bytes bytes;

  /// False for what is only seen in a dump, where `step` is just the step that shows it.
  bool knowsMaker = true;

  /// The pass of `step`; empty if the maker is not known.
  std::string maker(const Run &run) const { return knowsMaker ? run.steps[step].pass : ""; }
  bool isCopy() const { return kind == FindingKind::Copy || kind == FindingKind::Clone; }
  std::int64_t cost() const { return allocation ? allocation->cost() : bytes.value_or(0); }
  /// The step to blame if there is one, else `step`.
  StepId culprit() const { return account.blamed ? account.blamed : step; }
  /// "copy of 336 B, 12 times", or the first words of an error.
  std::string headline(const Run &run) const;
};

Finding asFinding(const Hazard &hazard, const std::string &function);

/// Findings of one kind, size and cause, as the layers of a model give them.
struct FindingGroup {
  /// Indexes into the findings; the first speaks for all.
  std::vector<std::size_t> members;
  std::int64_t cost = 0;
  /// How many allocs are left out because a copy of this group tells the same story.
  std::size_t foldedAllocs = 0;
};

struct Report {
  /// The findings are about the IR after this step.
  StepId step;
  Totals totals;
  std::vector<Finding> findings;
  std::vector<FindingGroup> groups;
  std::vector<const EmptyVerdict *> empties;
  /// What the findings point into.
  Shared<Causes> causes;
  std::vector<Shared<Failure>> failures;

  /// "28 copies of 1 MiB, 28 MiB in all".
  std::string headline(const FindingGroup &group, const Run &run) const;
};

/// With no `step`, the run's findings step. A `function` limits it to that one.
Result<Shared<Report>> makeReport(const Facts &facts, StepId step = {},
                                  const std::string &function = {},
                                  const MemoryOptions &options = {});

} // namespace bufscope
