#include "core/engine/pipeline/TransformHook.h"

#include <mlir/Dialect/Bufferization/TransformOps/BufferizationTransformOps.h>
#include <mlir/Dialect/Transform/Interfaces/TransformInterfaces.h>

namespace bufscope {
namespace {

namespace transform = mlir::transform;
using Methods = transform::TransformOpInterface::Concept;

thread_local const TransformHook::Around *activeHook = nullptr;

/// The options are spelled as those of the pass, which is what the analysis reads.
Step describe(transform::OneShotBufferizeOp op) {
  auto flag = [](llvm::StringRef name, bool isSet) {
    return name.str() + (isSet ? "=true " : "=false ");
  };
  return {.options = flag("allow-return-allocs-from-loops", op.getAllowReturnAllocsFromLoops()) +
                     flag("allow-unknown-ops", op.getAllowUnknownOps()) +
                     flag("bufferize-function-boundaries", op.getBufferizeFunctionBoundaries()) +
                     flag("test-analysis-only", op.getTestAnalysisOnly()),
          .role = StepRole::OneShot};
}

Step describe(transform::EliminateEmptyTensorsOp /*op*/) {
  return {.role = StepRole::EmptyElimination};
}

template <class Op>
mlir::DiagnosedSilenceableFailure applyHooked(const Methods * /*methods*/, mlir::Operation *op,
                                              transform::TransformRewriter &rewriter,
                                              transform::TransformResults &results,
                                              transform::TransformState &state) {
  auto typed = llvm::cast<Op>(op);
  if (!activeHook)
    return typed.apply(rewriter, results, state);
  Step step = describe(typed);
  step.pass = Op::getOperationName();
  std::optional<mlir::DiagnosedSilenceableFailure> outcome;
  (*activeHook)(std::move(step), llvm::to_vector(state.getPayloadOps(typed.getTarget())), [&] {
    outcome.emplace(typed.apply(rewriter, results, state));
    return outcome->succeeded();
  });

  return std::move(*outcome);
}

template <class Op> void hook(mlir::MLIRContext &context) {
  if (const auto name = mlir::RegisteredOperationName::lookup(Op::getOperationName(), &context))
    name->template getInterface<transform::TransformOpInterface>()->apply = applyHooked<Op>;
}

} // namespace

TransformHook::TransformHook(mlir::MLIRContext &context, Around around)
    : around(std::move(around)) {
  hook<transform::OneShotBufferizeOp>(context);
  hook<transform::EliminateEmptyTensorsOp>(context);
  activeHook = &this->around;
}

TransformHook::~TransformHook() { activeHook = nullptr; }

} // namespace bufscope
