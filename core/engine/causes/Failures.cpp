#include "core/engine/causes/Failures.h"

#include "core/engine/Foreign.h"
#include "core/engine/causes/Blame.h"
#include "core/engine/causes/Chains.h"
#include "core/engine/causes/Conflicts.h"
#include "core/engine/causes/Slices.h"
#include "core/engine/inplace/Analyzer.h"
#include "core/engine/inplace/Options.h"
#include "core/engine/ir/Buffers.h"
#include "core/engine/ir/Census.h"
#include "core/engine/ir/Tags.h"

#include <mlir/Dialect/Bufferization/IR/Bufferization.h>
#include <mlir/Dialect/Func/IR/FuncOps.h>
#include <mlir/Dialect/SCF/IR/SCF.h>

namespace bufscope {
namespace {

using llvm::StringRef;
using mlir::Operation;
using mlir::Value;
using Found = std::optional<Evidence>;

std::string passThatLowers(Operation *op) {
  const StringRef name = op->getName().getStringRef();
  if (name.starts_with("tosa."))
    return "func.func(tosa-to-linalg-named,tosa-to-linalg,tosa-to-tensor,tosa-to-arith)";
  if (name.starts_with("sparse_tensor."))
    return "sparsification-and-bufferization";
  if (name.starts_with("shape."))
    return "convert-shape-to-std";
  const bool mapsElements =
      mlir::OpTrait::hasElementwiseMappableTraits(op) &&
      llvm::any_of(op->getOperandTypes(), llvm::IsaPred<mlir::RankedTensorType>);
  return mapsElements ? "convert-elementwise-to-linalg" : "";
}

class Tracer {
public:
  Tracer(Inquiry &inquiry, const Step &step, const State &before)
      : inquiry(inquiry), step(step), ir(before) {
    if (const Diagnostic *error = inquiry.run().errorOf(step.id)) {
      message = error->message;
      subject = ir.find(error->op);
      // Another compiler tells only the place.
      for (Operation *op : ir.allOps())
        if (!error->op && error->pos && !subject && ir.posOf(op) == error->pos)
          subject = op;
    }
  }

  Failure trace() {
    const Found found =
        step.status == Status::Failed || step.status == Status::Skipped ? ofError() : ofCrash();
    return {symbolName(functionAround(subject)),
            found.value_or(because::Unknown{subject ? ir.ref(subject) : Ref()})};
  }

private:
  Found ofError() {
    if (message.contains("not equivalent to the corresponding iter bbArg"))
      return ofYield();
    if (message.contains("not bufferizable under the given constraints")) {
      const Decided *decided = step.role == StepRole::Other ? nullptr : inquiry.decided(step.id);
      const auto conflict = decided ? investigateUnavoidable(inquiry, *decided) : std::nullopt;
      return conflict ? Found(because::Unavoidable{*conflict}) : std::nullopt;
    }
    if (message.contains("op was not bufferized"))
      return ofUnbufferized();
    if (message.contains("must be the last operation in the parent block") ||
        message.contains("block with no terminator"))
      return ofMisplacedFree();
    if (step.pass == "ownership-based-buffer-deallocation" && subject)
      return ofDeallocation();
    return std::nullopt;
  }

  Found ofCrash() {
    const StringRef options = step.options;
    if (step.status == Status::Crashed && step.pass == "buffer-results-to-out-params" &&
        options.contains("hoist-"))
      return ofDuplicateResult();
    if (step.role == StepRole::Other)
      return std::nullopt;
    if (step.status != Status::Cancelled)
      if (Found found = ofSkippedAnalysis())
        return found;
    AliasChain chain = longestChain(ir);
    if (step.status == Status::Crashed || !chain.isNotable())
      return std::nullopt;
    subject = ir[chain.last.op];
    return chain;
  }

  Found ofYield() {
    using Kind = because::YieldNotEquivalent::Kind;
    const Decided *decided = inquiry.decided(step.id);
    unsigned slot = 0;
    StringRef number = message.split('#').second;
    if (!decided || !subject || number.consumeInteger(10, slot))
      return std::nullopt;
    const unsigned leading = llvm::isa<mlir::scf::ConditionOp>(subject) ? 1 : 0;
    const unsigned inductionVariables = llvm::isa<mlir::scf::ForOp>(subject->getParentOp()) ? 1 : 0;
    mlir::Block *body = subject->getBlock();
    if (slot + leading >= subject->getNumOperands())
      return std::nullopt;
    const Value yielded = subject->getOperand(slot + leading);
    Decided::Root root = decided->rootOf(yielded);
    if (auto branch = root.outOfPlace ? nullptr : root.value.getDefiningOp<mlir::scf::IfOp>()) {
      const unsigned result = llvm::cast<mlir::OpResult>(root.value).getResultNumber();
      for (mlir::scf::YieldOp yield : {branch.thenYield(), branch.elseYield()})
        if (const Decided::Root inner = decided->rootOf(yield.getOperand(result)); inner.outOfPlace)
          root = inner;
    }
    because::YieldNotEquivalent facts{.yielded = ir.ref(yielded),
                                      .argument =
                                          slot + inductionVariables < body->getNumArguments()
                                              ? ir.ref(body->getArgument(slot + inductionVariables))
                                              : Ref(),
                                      .root = ir.ref(root.value)};
    if (root.outOfPlace) {
      facts.outOfPlace = investigate(inquiry, *decided, root.outOfPlace);
      facts.workingHeuristics = workingHeuristics(decided->analysis().heuristic);
      const auto &conflict = (*decided)[root.outOfPlace].conflict;
      const bool lostToEarlier = conflict && decided->on(ir[conflict->write]) < root.outOfPlace;
      if (lostToEarlier && !facts.workingHeuristics.empty())
        facts.kind = Kind::DecisionOrder;
      else if (conflict &&
               llvm::is_contained(body->getArguments(), idealRoot(*decided, root.value)))
        facts.kind = Kind::StaleRead;
    } else if (llvm::is_contained(body->getArguments(), root.value)) {
      facts.kind = Kind::Swapped;
    }
    return facts;
  }

  std::vector<std::string> workingHeuristics(StringRef used) const {
    std::vector<std::string> working;
    for (const StringRef heuristic : {"bottom-up-from-terminators", "top-down", "bottom-up"}) {
      Step other = step;
      other.options += " analysis-heuristic=" + heuristic.str();
      if (heuristic == used)
        continue;
      if (const Result<Analysis> outcome = analyze(ir, other); outcome && !outcome->failed)
        working.push_back(heuristic.str());
    }
    return working;
  }

  /// The pass reports only the first op that has tensors and no model.
  Found ofUnbufferized() const {
    const Result<OneShotOptions> options = OneShotOptions::of(step, ir.root());
    if (!options)
      return std::nullopt;
    llvm::MapVector<std::string, std::vector<Ref>, std::map<std::string, unsigned>> byPass;
    for (Operation *op : ir.allOps()) {
      const bool isDead =
          op->use_empty() && mlir::isMemoryEffectFree(op) && op->getNumResults() > 0;
      if (mlir::bufferization::hasTensorSemantics(op) && !isDead &&
          options->analysis.isOpAllowed(op) &&
          !llvm::isa<mlir::bufferization::BufferizableOpInterface>(op))
        byPass[passThatLowers(op)].push_back(ir.ref(op));
    }
    because::NotBufferized facts;
    for (auto &[pass, ops] : byPass)
      facts.groups.push_back({pass, std::move(ops)});
    return facts.groups.empty() ? std::nullopt : Found(std::move(facts));
  }

  Found ofDeallocation() const {
    using Kind = because::DeallocationRejects::Kind;
    Kind kind = Kind::Other;
    if (message.contains("No deallocation operations") ||
        message.contains("memory free side-effect"))
      kind = Kind::ExistingFree;
    else if (message.contains("structured control-flow loops"))
      kind = Kind::UnstructuredLoop;
    else if (message.contains("unknown memory side effects"))
      kind = Kind::UnknownEffects;
    else if (message.contains("RegionBranchOpInterface"))
      kind = Kind::OpaqueRegion;
    return because::DeallocationRejects{kind, ir.ref(subject), keyOf(subject).madeBy};
  }

  Found ofMisplacedFree() const {
    const State *remains = inquiry.state(step.remains);
    if (!remains)
      return std::nullopt;
    for (Operation *op : remains->allOps()) {
      Operation *terminator = freedBy(op) ? op->getPrevNode() : nullptr;
      if (!terminator || !terminator->hasTrait<mlir::OpTrait::IsTerminator>())
        continue;
      const Value buffer = sameValueIn(ir, underlyingBuffer(freedBy(op)));
      Operation *end = ir.find(keyOf(terminator));
      if (buffer && end)
        return describeMisplacedFree(buffer, end);
    }
    return std::nullopt;
  }

  because::FreeAfterTerminator describeMisplacedFree(Value buffer, Operation *terminator) const {
    because::FreeAfterTerminator facts{.buffer = ir.ref(buffer)};
    for (Operation *op : ir.allOps()) {
      if (llvm::none_of(op->getOperands(),
                        [&](Value v) { return isBuffer(v) && underlyingBuffer(v) == buffer; }))
        continue;
      if (op->getNumResults() == 0 && !freedBy(op) && ir.labelOf(op).starts_with('%'))
        facts.writers.push_back(ir.ref(op));
      for (const Value result : op->getResults())
        if (llvm::is_contained(terminator->getOperands(), result))
          facts.dependent = ir.ref(result);
    }
    return facts;
  }

  Found ofDuplicateResult() {
    for (Operation *op : ir.allOps()) {
      if (!llvm::isa<mlir::func::ReturnOp>(op))
        continue;
      for (mlir::OpOperand &second : op->getOpOperands()) {
        const auto first =
            static_cast<unsigned>(llvm::find(op->getOperands(), second.get()).getIndex());
        Operation *producer = second.get().getDefiningOp();
        if (first == second.getOperandNumber() || !producer || !asBufferOp(producer))
          continue;
        subject = op;
        return because::ReturnedTwice{
            ir.ref(second.get()),
            blameDuplicate(inquiry, ir, op, first, second.getOperandNumber())};
      }
    }
    return std::nullopt;
  }

  Found ofSkippedAnalysis() {
    const Result<OneShotOptions> options = OneShotOptions::of(step, ir.root());
    if (!options || !options->analysis.bufferizeFunctionBoundaries)
      return std::nullopt;
    for (Operation *op : ir.allOps()) {
      const auto tensor = llvm::find_if(op->getOperands(), isTensor);
      if (llvm::isa<mlir::func::CallOp>(op) && tensor != op->operand_end() &&
          (options->analysis.copyBeforeWrite ||
           llvm::is_contained(options->unanalysedFunctions, symbolName(functionAround(op))))) {
        subject = op;
        return because::CallWithoutAnalysis{ir.ref(op), ir.ref(functionAround(op)),
                                            ir.ref(*tensor)};
      }
    }
    return std::nullopt;
  }

  Inquiry &inquiry;
  const Step &step;
  const State &ir;
  StringRef message;
  /// The op that the failure is about, if known.
  Operation *subject = nullptr;
};

} // namespace

Result<Failure> traceFailure(Inquiry &inquiry, StepId step) {
  const State *before =
      inquiry.run().steps.contains(step) ? inquiry.state(inquiry.step(step).before) : nullptr;
  if (!before)
    return unavailableState();
  if (std::optional<Failure> known = foreign::traceFailure(inquiry, inquiry.step(step)))
    return std::move(*known);
  return Tracer(inquiry, inquiry.step(step), *before).trace();
}

} // namespace bufscope
