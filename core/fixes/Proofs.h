// Executes candidates, and compares what they compute with the tensor semantics of the original.
#pragma once

#include "core/execute/Check.h"
#include "core/fixes/Fix.h"

namespace bufscope {

/// One for each of `candidates`, which are finished runs. Every function that can be called from
/// outside is executed, or else only `function`. After `seconds`, no further one is begun.
std::vector<Proof> prove(const Facts &original, const std::vector<Facts> &candidates,
                         const std::string &function, const Limits &limits, double seconds,
                         const Progress &progress);

} // namespace bufscope
