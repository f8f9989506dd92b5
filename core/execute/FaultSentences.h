// What the tracer noticed, in words.
#pragma once

#include "core/execute/Execution.h"

namespace bufscope {

/// `listing` is of the state that ran.
RunFinding describe(const Fault &fault, const Listing &listing,
                    const std::vector<std::string> &argumentNames);

} // namespace bufscope
