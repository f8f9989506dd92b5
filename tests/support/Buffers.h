// Made-up memory facts, for testing and timing what needs no compiler.
#pragma once

#include "core/memory/Plan.h"

namespace bufscope::test {

/// One function with `count` heap buffers of random sizes and lives, some of them in branches.
MemoryPlan randomPlan(unsigned seed, std::size_t count);

} // namespace bufscope::test
