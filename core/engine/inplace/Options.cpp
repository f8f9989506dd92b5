#include "core/engine/inplace/Options.h"

#include "core/engine/ir/Numbering.h"

#include <llvm/ADT/StringSwitch.h>
#include <mlir/Dialect/Bufferization/IR/Bufferization.h>
#include <mlir/Dialect/Bufferization/Transforms/Passes.h>
#include <mlir/Dialect/MemRef/IR/MemRef.h>

namespace bufscope {
namespace generated {

// The pass keeps its options private, so they are read through a twin built from its definition.
using namespace mlir;
using namespace mlir::bufferization;
#define GEN_PASS_DEF_ONESHOTBUFFERIZEPASS
#include <mlir/Dialect/Bufferization/Transforms/Passes.h.inc>

} // namespace generated

namespace {

using Heuristic = mlir::bufferization::OneShotBufferizationOptions::AnalysisHeuristic;

struct OptionReader : generated::impl::OneShotBufferizePassBase<OptionReader> {
  using Base::Base;
  void runOnOperation() override {}

  Result<OneShotOptions> read() const {
    const auto order = llvm::StringSwitch<std::optional<Heuristic>>(analysisHeuristic)
                           .Case("bottom-up", Heuristic::BottomUp)
                           .Case("top-down", Heuristic::TopDown)
                           .Case("bottom-up-from-terminators", Heuristic::BottomUpFromTerminators)
                           .Case("fuzzer", Heuristic::Fuzzer)
                           .Default(std::nullopt);
    if (!order)
      return Error{"there is no analysis-heuristic '" + analysisHeuristic +
                   "'; choose bottom-up, top-down, bottom-up-from-terminators or fuzzer"};
    OneShotOptions result{
        .heuristic = analysisHeuristic,
        .unanalysedFunctions = {noAnalysisFuncFilter.begin(), noAnalysisFuncFilter.end()},
        .dialectFilter = {dialectFilter.begin(), dialectFilter.end()}};
    auto &options = result.analysis;
    options.analysisHeuristic = *order;
    options.analysisFuzzerSeed = analysisFuzzerSeed;
    options.allowReturnAllocsFromLoops = allowReturnAllocsFromLoops;
    options.allowUnknownOps = allowUnknownOps;
    options.bufferizeFunctionBoundaries = bufferizeFunctionBoundaries;
    options.checkParallelRegions = checkParallelRegions;
    options.copyBeforeWrite = copyBeforeWrite;
    if (!result.dialectFilter.empty())
      options.opFilter.denyOperation([dialects = result.dialectFilter](mlir::Operation *op) {
        return !llvm::is_contained(dialects, op->getName().getDialectNamespace());
      });
    if (!result.unanalysedFunctions.empty())
      options.opFilter.denyOperation([functions = result.unanalysedFunctions](mlir::Operation *op) {
        return llvm::is_contained(functions, symbolName(functionAround(op)));
      });
    return result;
  }
};

} // namespace

Result<OneShotOptions> OneShotOptions::parse(llvm::StringRef text) {
  OptionReader reader;
  std::string complaint;
  if (mlir::failed(reader.initializeOptions(text, [&](const llvm::Twine &message) {
        complaint = message.str();
        return mlir::failure();
      })))
    return Error{complaint};
  return reader.read();
}

Result<OneShotOptions> OneShotOptions::of(const Step &step, mlir::Operation *target) {
  if (step.role == StepRole::OneShot)
    return parse(step.options);
  OneShotOptions options;
  options.analysis.allowReturnAllocsFromLoops = true;
  options.analysis.bufferizeFunctionBoundaries = llvm::isa_and_nonnull<mlir::ModuleOp>(target);
  return options;
}

} // namespace bufscope
