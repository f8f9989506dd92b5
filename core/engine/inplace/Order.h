// The order in which One-Shot Analysis is expected to visit ops. MLIR keeps its own ordering
// private, so whatever uses this must confirm it against the running analysis.
#pragma once

#include <mlir/Dialect/Bufferization/Transforms/OneShotAnalysis.h>

namespace bufscope {

/// The ops with tensor operands in `scope`, in the order of the state's heuristic.
std::vector<mlir::Operation *>
expectedOrder(mlir::Operation *scope, const mlir::bufferization::OneShotAnalysisState &state);

/// The functions of `module`, callees before their callers and otherwise as written. MLIR takes
/// unrelated functions in an order that differs from run to run.
std::vector<mlir::Operation *> calleesFirst(mlir::Operation *module);

} // namespace bufscope
