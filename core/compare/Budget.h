// Holds a run to limits and to a baseline. What cannot be measured does not pass.
#pragma once

#include "core/compare/Comparison.h"

namespace bufscope {

struct Budget {
  std::optional<std::int64_t> copies;
  std::optional<std::int64_t> copiedBytes;
  std::optional<std::int64_t> peak;
  Shared<Snapshot> baseline;
};

/// Reads "4096", "64K" or "1.5 MiB". All units count in 1,024s.
std::optional<std::int64_t> parseSize(const QString &text);

struct Judgement {
  enum class Outcome : std::uint8_t { Held, Broken, Unknown };
  /// A fixed id: `pipeline`, `max-copies`, `max-copied-bytes`, `max-peak`, `baseline-copies` or
  /// `baseline-peak`.
  std::string rule;
  Outcome outcome = Outcome::Held;
  Bytes limit;
  Bytes actual;
  std::string text;
  /// Indexes of the report's findings that broke it, or that cannot be measured.
  std::vector<std::size_t> findings;

  bool holds() const { return outcome == Outcome::Held; }
};

std::string_view outcomeId(Judgement::Outcome outcome);

/// After a failed run there is only that to say.
std::vector<Judgement> judge(const Shared<Survey> &now, const Run &run, const Budget &budget);

} // namespace bufscope
