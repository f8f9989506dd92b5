// What a finished run costs, and whether another run is better.
#pragma once

#include "core/session/Facts.h"

#include <set>

namespace bufscope {

struct Cost {
  /// As `explain` and `memory` give them. The peaks are those of the function that needs most.
  Totals totals;
  Bytes peakBytes;
  Bytes stackBytes;
  Bytes outParameterBytes;
  /// The ids of what is wrong, such as `never-freed`.
  std::set<std::string> faults;

  /// What runs are ranked by: sums over all functions and trips, with guesses for what is dynamic.
  double copiedPerCall = 0;
  double allocsPerCall = 0;
  /// On the heap, on the stack and in out-parameters.
  double memory = 0;

  std::set<std::string> functions;
  /// Such as "%grid of @scale".
  std::set<std::string> writtenArguments;

  /// Less is better.
  auto rank() const {
    return std::tuple(faults.size(), copiedPerCall + memory, totals.copies, allocsPerCall);
  }
};

/// Of each function of the input, before any pass adds to them.
using ArgumentNames = std::map<std::string, std::vector<std::string>>;

/// An error if the run did not finish. A `function` limits it to that one.
Result<Cost> measureCost(const Facts &facts, const ArgumentNames &arguments,
                         const std::string &function);

enum class Worth : std::uint8_t { Gain, TradeOff, None };

/// With no `before`, the run had failed.
Worth worthOf(const std::optional<Cost> &before, const Cost &after);

} // namespace bufscope
