// Runs one function at one step, and gathers all that the window and the command line show of it.
#pragma once

#include "core/execute/Check.h"
#include "core/execute/Devices.h"

namespace bufscope {

struct ExecutionRequest {
  /// By default the last, and for IREE the input.
  StepId step;
  std::string entry;
  const DeviceKind *device = &deviceKinds().front();
  QString chip;
  InputRequest inputs;
  Tracing tracing = Tracing::Buffers;
  bool checks = false;
  Tolerance tolerance;
  bool keepsLoweredText = false;
  /// For CUDA: use no GPU, but plan the launches and make a bundle for the runner.
  bool onlyCompiles = false;
  Limits limits;
};

struct RunFinding {
  std::string kind;
  Severity severity = Severity::Error;
  Prose text;
  Ref at;
  Bytes bytes;
  /// The pass to blame, if it is known.
  StepId step;
};

struct CheckResult {
  bool passed = false;
  /// What was compared, and how closely.
  std::string summary;
  std::optional<Difference> firstDifference;
  StepId culprit;

  std::string text() const {
    return (passed ? "The check passed. " : "The check FAILED. ") + summary;
  }
};

struct NamedArray {
  std::string name;
  Array array;
};

struct Execution {
  ExecutionRequest request;
  /// The ops that the outcome names are of this.
  Shared<Listing> listing;
  Signature entry;
  Outcome outcome;
  /// The results, and after them the arguments that were changed. Not in `outcome` any more.
  std::vector<NamedArray> outputs;
  std::size_t resultCount = 0;
  Bytes peakBytes;
  Bytes plannedBytes;
  std::optional<CheckResult> check;
  std::vector<RunFinding> findings;
  std::string bundle;

  Status status() const;
  /// "Ran @predict after step 9, cse, on cpu (znver4) in 1.2 s."
  std::string headline(const Run &run) const;
  /// "Heap peak 9.2 MiB; 414 allocs, 413 frees, 18 copies (8.9 MiB)."
  std::string memoryText() const;
  /// An op that the outcome names; nothing if it is not known.
  Ref refer(OpId op) const;
  /// The buffer that is allocated, freed or copied into.
  std::string valueName(const EventTotal &total) const;
};

/// An error is one in the request. What goes wrong in the program is among the findings.
Result<Execution> execute(const Facts &facts, const ExecutionRequest &request,
                          const Progress &progress);

std::string_view eventId(BufferEvent::Kind kind);

/// The last step, or of a whole IREE compile the input.
StepId lastRunnableStep(const Run &run);

} // namespace bufscope
