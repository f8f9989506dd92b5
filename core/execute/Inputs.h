// The arguments for a call, made once and shared by all runs.
#pragma once

#include "core/runtime/Job.h"
#include "core/runtime/MemoryFile.h"

#include <QStringList>

namespace bufscope {

/// What a dynamic dimension gets unless the user says otherwise.
inline constexpr std::int64_t defaultDynamicSize = 4;

struct InputRequest {
  /// For each argument in turn: `2x3xf32=1`, `2x3xf32`, a number, a .npy file, or `random`.
  QStringList texts;
  std::uint64_t seed = 0;
};

struct Inputs {
  MemoryFile file;
  std::vector<Stored> arrays;
};

/// `names` are for messages. The arguments from `firstOutParameter` on are left as zeros.
Result<Inputs> makeInputs(const Signature &entry, const std::vector<std::string> &names,
                          std::size_t firstOutParameter, const InputRequest &request,
                          std::int64_t mostBytes);

} // namespace bufscope
