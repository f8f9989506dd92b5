// Records the values that the reference computes on its way, and compares another run's with them.
#pragma once

#include "core/runtime/Job.h"
#include "core/runtime/MemoryFile.h"

#include <functional>

namespace bufscope {

/// Only ops that run once count, since passes may reorder the iterations of a loop.
class Values {
public:
  static Result<Values> open(const Call &call, Outcome &outcome);

  void take(const Watch &watch, const std::function<Array()> &read);
  void conclude();

private:
  Values(const Call &call, Outcome &outcome, Mapping file)
      : call(call), outcome(outcome), file(std::move(file)) {}

  const Call &call;
  Outcome &outcome;
  Mapping file;
  std::size_t used = 0;
  std::map<std::uint64_t, std::int64_t> runs;
  std::vector<std::pair<std::uint64_t, std::optional<WrongValue>>> verdicts;
};

} // namespace bufscope
