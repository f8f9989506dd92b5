// The graphs of reuse and of block liveness.
#pragma once

#include "core/graph/Graph.h"
#include "core/memory/Plan.h"

namespace bufscope {

/// Buffers, and who could take over whose memory. A large function shows the part around `centre`,
/// or else around the largest saving.
Graph buildReuseGraph(const FunctionPlan &plan, BufferId centre = {});

/// Blocks and regions, with the buffers that are live into and out of each.
Graph buildLivenessGraph(const FunctionPlan &plan, OpId centre = {});

} // namespace bufscope
