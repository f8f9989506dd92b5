#include "core/engine/inplace/Analyzer.h"

#include "core/engine/inplace/Observer.h"
#include "core/engine/inplace/Options.h"
#include "core/engine/inplace/Order.h"
#include "core/engine/ir/Buffers.h"

#include <mlir/Dialect/Bufferization/IR/Bufferization.h>
#include <mlir/Dialect/Bufferization/Transforms/FuncBufferizableOpInterfaceImpl.h>
#include <mlir/Dialect/Bufferization/Transforms/OneShotModuleBufferize.h>
#include <mlir/Interfaces/SubsetOpInterface.h>

namespace bufscope {
namespace {

namespace bufferization = mlir::bufferization;
using mlir::Operation;
using mlir::Value;
using Sightings = llvm::ArrayRef<Observer::Sighting>;

/// The analysis of one of a step's targets.
class TargetAnalysis {
public:
  TargetAnalysis(const Numbering &ir, Operation *target, const OneShotOptions &given,
                 Analysis &into)
      : ir(ir), target(target), byFunction(given.analysis.bufferizeFunctionBoundaries),
        options(observed(given)), state(target, options), into(into) {}

  void run() {
    target->walk([&](Operation *op) {
      for (mlir::OpOperand &operand : op->getOpOperands())
        if (state.isInPlace(operand))
          required.insert(&operand);
    });
    observer.start(state);
    const bool failed = mlir::failed(byFunction ? bufferization::analyzeModuleOp(target, state)
                                                : bufferization::analyzeOp(target, state));
    into.failed |= failed;
    llvm::DenseMap<Operation *, std::vector<Observer::Sighting>> sightings;
    for (Observer::Sighting &sighting : observer.finish())
      sightings[byFunction ? target->getRegion(0).findAncestorOpInRegion(*sighting.last) : target]
          .push_back(std::move(sighting));
    target->walk([&](Operation *op) {
      for (const Mark &mark : marksOn(op))
        marks[mark.id].push_back(mark);
    });

    for (Operation *scope : byFunction ? calleesFirst(target) : std::vector{target})
      if (!byFunction || options.isOpAllowed(scope))
        recordDecisions(scope, sightings[scope], failed && sightings[scope].empty());
    if (failed)
      recordUnavoidable();
    recordAliasSets();
    recordSummaries();
  }

private:
  bufferization::OneShotBufferizationOptions observed(const OneShotOptions &given) {
    bufferization::OneShotBufferizationOptions result = given.analysis;
    result.printConflicts = true;
    // Every rule that denies an op moves behind the observer, which would otherwise miss that op.
    // The one for function boundaries is such a rule, and the analysis reads that flag for no
    // other.
    result.bufferizeFunctionBoundaries = true;
    result.opFilter = {};
    result.opFilter.denyOperation([this, rules = given.analysis](Operation *op) {
      observer.look(op);
      return !rules.isOpAllowed(op);
    });
    return result;
  }

  void recordDecisions(Operation *scope, Sightings sightings, bool neverDecided) {
    const DecisionId first = into.decisions.nextId();
    bool confirmed = true;
    std::vector<mlir::OpOperand *> operands;
    for (Operation *op : expectedOrder(scope, state))
      for (mlir::OpOperand &operand : op->getOpOperands())
        if (isTensor(operand.get()))
          operands.push_back(&operand);
    // A required operand is analysed like any other. A conflict there is counted but changes
    // nothing.
    auto surplus = std::ssize(sightings) - llvm::count_if(operands, [&](mlir::OpOperand *o) {
                     return !required.contains(o);
                   });
    for (mlir::OpOperand *operand : operands) {
      Decision decision = describe(*operand);
      if (required.contains(operand)) {
        decision.verdict = Verdict::Required;
        if (surplus > 0 && !sightings.empty() && !sightings.front().inPlace &&
            sightings.front().first == operand->getOwner()) {
          sightings = sightings.drop_front();
          --surplus;
        }
      } else if (!neverDecided) {
        confirmed &= decide(decision, *operand, sightings);
      }
      into.decisions.add(std::move(decision));
    }
    if (confirmed && sightings.empty())
      return;
    // The verdicts hold, but the reasons may have been handed to the wrong operands.
    into.orderKnown = false;
    for (const DecisionId id : IdRange<DecisionId>{first, into.decisions.nextId()})
      if (Decision &decision = into.decisions[id]; decision.outOfPlace()) {
        decision.verdict = Verdict::Unexplained;
        decision.conflict.reset();
        decision.notWritable.clear();
      }
  }

  Decision describe(mlir::OpOperand &operand) const {
    Decision decision{.use = ir.idOf(operand),
                      .value = ir.idOf(operand.get()),
                      .reads = state.bufferizesToMemoryRead(operand),
                      .writes = state.bufferizesToMemoryWrite(operand)};
    for (const auto &alias : state.getAliasingValues(operand)) {
      const bool equivalent = state.isInPlace(operand)
                                  ? state.areEquivalentBufferizedValues(alias.value, operand.get())
                                  : alias.relation == bufferization::BufferRelation::Equivalent;
      decision.aliases.push_back({ir.idOf(alias.value), equivalent});
    }
    return decision;
  }

  /// Returns whether the next sighting is of this decision.
  bool decide(Decision &decision, mlir::OpOperand &operand, Sightings &sightings) {
    const bool inPlace = state.isInPlace(operand);
    decision.verdict = inPlace ? Verdict::InPlace : Verdict::Unexplained;
    decision.needsCopy = !inPlace && !state.canOmitTensorCopy(operand);
    if (sightings.empty())
      return false;
    const Observer::Sighting &sighting = sightings.consume_front();
    if (inPlace || sighting.inPlace)
      return inPlace && sighting.inPlace && sighting.last == operand.getOwner();
    for (const llvm::StringRef id : sighting.marks)
      takeMarks(id, decision.conflict, decision.notWritable);
    // A parallel region is the one reason for which the analysis leaves no mark.
    if (decision.conflict) {
      decision.verdict = Verdict::Conflict;
      decision.conflict = plainestConflict(operand).value_or(*decision.conflict);
    } else if (!decision.notWritable.empty()) {
      decision.verdict = Verdict::NotWritable;
    } else if (sighting.marks.empty() && options.checkParallelRegions) {
      decision.verdict = Verdict::ParallelRegion;
    }
    return true;
  }

  /// Of several conflicts, MLIR marks whichever it meets first in a hash set. One kind is plainer
  /// than the rest, and none of the analysis's exemptions applies to it:
  ///   %a = linalg.matmul ... outs(%acc)   // writes %acc
  ///   %b = linalg.matmul ... outs(%acc)   // a later op in the block reads that very value
  std::optional<Conflict> plainestConflict(mlir::OpOperand &write) {
    auto hasExemptions = [](Operation *op) {
      return llvm::isa<mlir::SubsetOpInterface, mlir::RegionBranchOpInterface,
                       mlir::RegionBranchTerminatorOpInterface>(op) &&
             !llvm::isa<mlir::func::ReturnOp>(op);
    };
    Operation *writer = write.getOwner();
    std::optional<Use> first;
    for (mlir::OpOperand &use : write.get().getUses())
      if (Operation *reader = use.getOwner();
          reader->getBlock() == writer->getBlock() && ir.idOf(reader) > ir.idOf(writer) &&
          !hasExemptions(reader) && state.bufferizesToMemoryRead(use))
        first = std::min(first.value_or(ir.idOf(use)), ir.idOf(use));
    if (!first || hasExemptions(writer) || !state.bufferizesToMemoryWrite(write))
      return std::nullopt;
    const auto &definitions = state.findDefinitionsCached(&write);
    if (definitions.size() != 1)
      return std::nullopt;
    return Conflict{ir.idOf(definitions.front()), ir.idOf(write), *first};
  }

  void takeMarks(llvm::StringRef id, std::optional<Conflict> &conflict,
                 std::vector<ValueId> &notWritable) {
    const std::vector<Mark> group = std::exchange(marks[id], {});
    auto withRole = [&](llvm::StringRef role) {
      const auto found = std::ranges::find(group, role, &Mark::role);
      return found == group.end() ? nullptr : &*found;
    };
    if (const Mark *mark = withRole("NOT-WRITABLE")) {
      const ValueId value = valueOf(*mark, [&](Value v) { return !state.isWritable(v); });
      if (value && !llvm::is_contained(notWritable, value))
        notWritable.push_back(value);
    }
    const Mark *definition = withRole("DEF");
    const Mark *write = withRole("CONFL-WRITE");
    const Mark *read = withRole("READ");
    if (!definition || !write || !read)
      return;
    mlir::OpOperand &reader = read->op->getOpOperand(read->index);
    if (const ValueId value = valueOf(
            *definition, [&](Value v) { return state.findDefinitionsCached(&reader).contains(v); }))
      conflict = Conflict{value, ir.idOf(write->op->getOpOperand(write->index)), ir.idOf(reader)};
  }

  /// A mark does not say which block an argument is of, so `fits` chooses.
  ValueId valueOf(const Mark &mark, llvm::function_ref<bool(Value)> fits) const {
    if (!mark.isBlockArgument)
      return ir.idOf(mark.op->getResult(mark.index));
    for (const mlir::BlockArgument argument : argumentsOf(mark.op))
      if (argument.getArgNumber() == mark.index && isTensor(argument) && fits(argument))
        return ir.idOf(argument);
    return {};
  }

  /// The marks that no decision left are from the check that comes before all decisions.
  void recordUnavoidable() {
    if (into.orderKnown)
      for (const llvm::StringRef id : llvm::to_vector(llvm::make_first_range(marks)))
        takeMarks(id, into.unavoidable, into.unavoidablyWritten);
  }

  void recordAliasSets() {
    llvm::DenseSet<Value> seen;
    target->walk<mlir::WalkOrder::PreOrder>([&](Operation *op) {
      llvm::SmallVector<Value> defined(op->getResults());
      llvm::append_range(defined, argumentsOf(op));
      for (const Value value : defined) {
        if (!isTensor(value) || seen.contains(value))
          continue;
        std::vector<ValueId> members;
        state.applyOnAliases(value, [&](Value alias) {
          seen.insert(alias);
          members.push_back(ir.idOf(alias));
        });
        std::ranges::sort(members);
        if (members.size() > 1)
          into.aliasSets.add(std::move(members));
      }
    });
  }

  void recordSummaries() {
    using bufferization::func_ext::FuncOpAnalysisState;
    const auto *known = state.getExtension<bufferization::func_ext::FuncAnalysisState>();
    if (!known)
      return;
    for (mlir::func::FuncOp function : target->getRegion(0).getOps<mlir::func::FuncOp>()) {
      if (known->analyzedFuncOps.lookup(function) != FuncOpAnalysisState::Analyzed)
        continue;
      Summary summary{.function = ir.idOf(function)};
      for (const auto [position, type] : llvm::enumerate(function.getArgumentTypes())) {
        if (!llvm::isa<mlir::TensorType>(type))
          continue;
        const auto index = static_cast<int>(position);
        Summary::Argument argument{.index = index,
                                   .read = known->readBbArgs.at(function).contains(index),
                                   .written = known->writtenBbArgs.at(function).contains(index),
                                   .assumed = function.isExternal() &&
                                              !function.getArgAttr(index, "bufferization.access")};
        for (const std::int64_t result : known->aliasingReturnVals.at(function).lookup(index))
          argument.aliasingResults.push_back(static_cast<int>(result));
        for (const auto &[result, same] : known->equivalentFuncArgs.at(function))
          if (same == index)
            argument.equivalentResults.push_back(static_cast<int>(result));
        std::ranges::sort(argument.equivalentResults);
        summary.arguments.push_back(std::move(argument));
      }
      into.summaries.push_back(std::move(summary));
    }
  }

  const Numbering &ir;
  Operation *target;
  bool byFunction;
  Observer observer;
  bufferization::OneShotBufferizationOptions options;
  bufferization::OneShotAnalysisState state;
  Analysis &into;
  llvm::DenseSet<mlir::OpOperand *> required;
  llvm::MapVector<llvm::StringRef, std::vector<Mark>> marks;
};

} // namespace

Result<Analysis> analyze(const State &before, const Step &step) {
  BUFSCOPE_TRY(options,
               OneShotOptions::of(step, step.targets.empty()
                                            ? nullptr
                                            : opAtPath(before.root(), step.targets.front())));
  Analysis analysis{.step = step.id,
                    .state = before.id(),
                    .heuristic = options.heuristic,
                    .skipped = options.analysis.copyBeforeWrite};
  if (analysis.skipped)
    return analysis;
  // The analysis leaves its marks on the IR, where those of an earlier run would mislead.
  const OwnedOp copy = before.root()->clone();
  const Numbering ir(copy.get());
  for (Operation *op : ir.allOps())
    for (const mlir::NamedAttribute attribute : op->getRawDictionaryAttrs())
      if (attribute.getName().strref().ends_with("]"))
        op->removeDiscardableAttr(attribute.getName());
  for (const OpPath &path : step.targets)
    if (Operation *target = opAtPath(copy.get(), path))
      TargetAnalysis(ir, target, options, analysis).run();
  return analysis;
}

} // namespace bufscope
