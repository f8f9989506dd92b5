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
  /// Of the input's public functions, as callers see them in the end.
  std::map<std::string, std::string> signatures;
  /// Bytes copied and held, and faults, in the functions that are left out of the figures above.
  double bytesElsewhere = 0;
  std::set<std::string> faultsElsewhere;

  /// Less is better.
  auto rank() const {
    return std::tuple(faults.size(), copiedPerCall + memory, totals.copies, allocsPerCall);
  }
};

/// A function of the input, before any pass adds to its arguments.
struct WrittenFunction {
  std::vector<std::string> arguments;
  bool isPrivate = false;
};
using WrittenFunctions = std::map<std::string, WrittenFunction>;

/// An error if the run did not finish. A `function` limits it to that one.
Result<Cost> measureCost(const Facts &facts, const WrittenFunctions &written,
                         const std::string &function);

enum class Worth : std::uint8_t { Gain, TradeOff, None };

/// With no `before`, the run had failed.
Worth worthOf(const std::optional<Cost> &before, const Cost &after);

} // namespace bufscope
