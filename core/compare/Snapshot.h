// What there is to compare about one run, as plain values that outlive its session.
#pragma once

#include "core/compare/Origins.h"

namespace bufscope {

/// One alloc, alloca, copy or clone.
struct Entry {
  AllocationKind kind = AllocationKind::Alloc;
  /// Where it is after the passes, which may have outlined it.
  std::string function;
  Origin origin;
  SourcePos pos;
  /// The user's name for what it is about, or else an op's.
  std::string value;
  std::string type;
  Bytes bytes;
  Trips trips;
  std::string cause;
  /// Of an operand's several conflicts, MLIR reports any one, so their causes count as the same.
  bool isConflict = false;
  std::string pass;
  std::string text;
  /// Its place among the ops of its function.
  int time = 0;
  /// Not saved: its index among the report's findings, and its origin's op.
  std::size_t finding = 0;
  OpId op;

  std::int64_t cost() const { return Allocation{.bytes = bytes, .trips = trips}.cost(); }
};

/// The heap of one function.
struct Heap {
  /// Of functions with one name, in several modules, the second is "f#2".
  std::string function;
  Bytes peak;
  /// Its number of ops, and the bytes in use from each op on at which they change. Buffers of
  /// unknown size are left out.
  int length = 0;
  std::vector<std::pair<int, std::int64_t>> levels;
  /// Not saved.
  const FunctionPlan *plan = nullptr;
};

/// The state of things after a step.
struct Milestone {
  StepId step;
  std::string pass;
  std::string options;
  Status status = Status::Ok;
  Totals totals;
  /// The digest of the IR.
  std::string ir;
};

struct SurveyScope {
  /// The default is `stepName`, or else the run's findings step.
  StepId step;
  std::string function;
  MemoryOptions memory;
  StepName stepName;
};

struct Snapshot {
  std::string file;
  std::string pipeline;
  std::string preset;
  std::string tool;
  Status status = Status::Ok;
  /// What ended the run, if a step did.
  std::string fault;
  /// What it was limited to.
  std::string function;
  Bindings bindings;
  StepName chosenStep;
  /// The figures are those after this step, such as "step 9, cse".
  std::string step;
  Totals totals;
  Bytes peak;
  /// Costliest first.
  std::vector<Entry> entries;
  std::vector<Heap> heaps;
  /// In the order in which the steps ended, from the input on.
  std::vector<Milestone> trail;

  enum class Name : bool { Short, AsGiven };
  /// "model.mlir, preset placement", or in short "placement on model.mlir".
  std::string title(Name name = Name::AsGiven) const;
};

/// A snapshot, with what only a run that is still open can give.
struct Survey : Snapshot {
  Shared<Report> report;
  Shared<MemoryPlan> plan;
  Shared<Origins> origins;
};

/// `given`, with the step, the function and the bindings of a baseline.
Result<SurveyScope> scopeFor(const Snapshot &baseline, SurveyScope given);

/// The trail takes a listing of each step that changed the IR, and only a comparison needs it.
enum class Trail : bool { No, Yes };

Result<Shared<Survey>> survey(const Facts &facts, const SurveyScope &scope,
                              Trail trail = Trail::Yes);

} // namespace bufscope
