// The options of a One-Shot step, as far as they bear on the analysis.
#pragma once

#include "core/model/Run.h"

#include <mlir/Dialect/Bufferization/Transforms/OneShotAnalysis.h>

namespace bufscope {

struct OneShotOptions {
  mlir::bufferization::OneShotBufferizationOptions analysis;
  std::string heuristic = "bottom-up";
  /// Functions in which the pass copies before every write.
  std::vector<std::string> unanalysedFunctions;
  std::vector<std::string> dialectFilter;

  /// Reads the text between the braces of `one-shot-bufferize{...}`.
  static Result<OneShotOptions> parse(llvm::StringRef text);
  /// The options under which `step` analyses `target`. Empty-tensor elimination has fixed ones.
  static Result<OneShotOptions> of(const Step &step, mlir::Operation *target);
};

} // namespace bufscope
