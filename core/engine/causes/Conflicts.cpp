#include "core/engine/causes/Conflicts.h"

#include "core/engine/Foreign.h"
#include "core/engine/causes/Blame.h"
#include "core/engine/causes/Slices.h"
#include "core/engine/inplace/Options.h"
#include "core/engine/ir/Buffers.h"

#include <mlir/Dialect/Bufferization/IR/Bufferization.h>
#include <mlir/Dialect/Func/IR/FuncOps.h>
#include <mlir/Interfaces/LoopLikeInterface.h>

namespace bufscope {
namespace {

namespace bufferization = mlir::bufferization;
using mlir::Operation;
using mlir::OpOperand;
using mlir::Value;

class Investigation {
public:
  Investigation(Inquiry &inquiry, const Decided &decided)
      : inquiry(inquiry), decided(decided), ir(decided.ir()), facts{.step = decided.step().id} {}

  OutOfPlace ofDecision(DecisionId id) && {
    const Decision &decision = decided[id];
    OpOperand &operand = ir[decision.use];
    facts.decision = id;
    facts.verdict = decision.verdict;
    facts.op = ir.ref(operand.getOwner());
    facts.operand = ir.ref(operand.get());
    facts.needsCopy = decision.needsCopy;
    if (auto loop = llvm::dyn_cast<mlir::LoopLikeOpInterface>(operand.getOwner()))
      if (const Value argument = loop.getTiedLoopRegionIterArg(&operand))
        facts.loopArgument = ir.ref(argument);

    if (decision.conflict) {
      addConflict(*decision.conflict);
    } else if (OpOperand *write = decided.findUseFrom(operand, [&](const Decision &other) {
                 return other.writes && (&other == &decision || other.inPlace());
               })) {
      addWrite(*write);
      if (!decision.notWritable.empty())
        addReadOnly(ir[decision.notWritable.front()], write);
      else if (decision.verdict == Verdict::ParallelRegion)
        addParallelRegion(*write);
    } else if (!decision.notWritable.empty()) {
      addReadOnly(ir[decision.notWritable.front()], nullptr);
    }
    return std::move(facts);
  }

  std::optional<OutOfPlace> ofFailure() && {
    const Analysis &analysis = decided.analysis();
    if (analysis.unavoidable) {
      facts.verdict = Verdict::Conflict;
      addConflict(*analysis.unavoidable);
      return std::move(facts);
    }
    if (analysis.unavoidablyWritten.empty())
      return std::nullopt;
    facts.verdict = Verdict::NotWritable;
    const Value readOnly = ir[analysis.unavoidablyWritten.front()];
    OpOperand *write = nullptr;
    for (OpOperand &use : readOnly.getUses())
      if (!write)
        write = decided.findUseFrom(use, [](const Decision &d) { return d.writes && d.inPlace(); });
    if (write)
      addWrite(*write);
    addReadOnly(readOnly, write);
    return std::move(facts);
  }

private:
  void addWrite(OpOperand &write) {
    facts.write = ir.ref(write.getOwner());
    facts.written = ir.ref(write.get());
    auto call = llvm::dyn_cast<mlir::func::CallOp>(write.getOwner());
    auto callee =
        llvm::dyn_cast_or_null<mlir::func::FuncOp>(call ? call.resolveCallable() : nullptr);
    if (callee && callee.isExternal() &&
        !callee.getArgAttr(write.getOperandNumber(), "bufferization.access"))
      facts.externalCallee = ir.ref(callee);
  }

  void addConflict(const Conflict &conflict) {
    OpOperand &write = ir[conflict.write];
    OpOperand &marked = ir[conflict.read];
    // A view counts as a read if something reads it, and that op is the one to name.
    OpOperand *reader = decided.findUseFrom(marked, [&](const Decision &decision) {
      return decision.reads &&
             (decision.use == conflict.read || decision.use.op >= conflict.write.op);
    });
    if (!reader)
      reader = decided.findUseFrom(marked, std::mem_fn(&Decision::reads));
    OpOperand &read = reader ? *reader : marked;
    const Value definition = ir[conflict.definition];
    addWrite(write);
    facts.definition = ir.ref(definition);
    facts.read = ir.ref(read.getOwner());
    facts.readValue = ir.ref(read.get());
    facts.readsInsideLoop =
        facts.loopArgument && ir[facts.op.op]->isProperAncestor(read.getOwner());
    if (ir.idOf(read.getOwner()) <= conflict.write.op)
      addRepetition(write, read, definition);
    facts.disjoint = disjointSlices(decided, write, read);
    addMismatch(write, read);
    facts.blame = blameConflict(inquiry, ir, write, read, definition);
  }

  /// A read that comes before the write conflicts only with the write of an earlier trip.
  void addRepetition(OpOperand &write, OpOperand &read, Value definition) {
    for (mlir::Region *region = write.getOwner()->getParentRegion(); region;
         region = region->getParentRegion())
      if (auto owner =
              llvm::dyn_cast<bufferization::BufferizableOpInterface>(region->getParentOp());
          owner && owner.isRepetitiveRegion(region->getRegionNumber()) &&
          region->findAncestorOpInRegion(*read.getOwner())) {
        if (!region->isAncestor(definition.getParentRegion()))
          facts.region = ir.ref(region->getParentOp());
        return;
      }
  }

  /// An insert reads its destination around the slice, and writes it while it reads its source.
  /// Either clashes with a source that was computed in another slice of that destination.
  void addMismatch(OpOperand &write, OpOperand &read) {
    auto insert = llvm::dyn_cast<mlir::SubsetInsertionOpInterface>(read.getOwner());
    Operation *extract = insert ? sliceBehind(decided, insert.getSourceOperand().get()) : nullptr;
    if (extract && (write.getOwner() == insert || sliceBehind(decided, write.get()) == extract))
      facts.mismatch = findMismatch(decided, extract, insert);
  }

  void addReadOnly(Value value, OpOperand *write) {
    facts.readOnly = ir.ref(value);
    facts.readOnlyKind = readOnlyKind(value);
    if (write)
      facts.blame = blameReadOnly(inquiry, ir, *write, value);
  }

  ReadOnlyKind readOnlyKind(Value value) const {
    Operation *owner = ownerOf(value);
    if (owner->hasTrait<mlir::OpTrait::ConstantLike>())
      return ReadOnlyKind::Constant;
    if (llvm::isa<bufferization::ToTensorOp>(owner))
      return ReadOnlyKind::ToTensor;
    if (foreign::isLoad(owner))
      return ReadOnlyKind::Binding;
    // What another compiler does with its own ops is not known here.
    if (!owner->isRegistered() && !decided.analysis().orderKnown)
      return ReadOnlyKind::Other;
    const Result<OneShotOptions> options = OneShotOptions::of(decided.step(), ir.root());
    if (auto function = llvm::dyn_cast<mlir::func::FuncOp>(owner);
        function && isFunctionArgument(value)) {
      if (options && !options->analysis.bufferizeFunctionBoundaries)
        return ReadOnlyKind::UnbufferizedBoundary;
      if (function.getArgAttr(llvm::cast<mlir::BlockArgument>(value).getArgNumber(),
                              "bufferization.writable"))
        return ReadOnlyKind::MarkedArgument;
    }
    return options && !options->analysis.dynCastBufferizableOp(owner) ? ReadOnlyKind::UnknownOp
                                                                      : ReadOnlyKind::Other;
  }

  void addParallelRegion(OpOperand &write) {
    if (mlir::Region *region =
            bufferization::getParallelRegion(write.getOwner()->getParentRegion(), {}))
      facts.region = ir.ref(region->getParentOp());
  }

  Inquiry &inquiry;
  const Decided &decided;
  const State &ir;
  OutOfPlace facts;
};

} // namespace

OutOfPlace investigate(Inquiry &inquiry, const Decided &decided, DecisionId id) {
  return Investigation(inquiry, decided).ofDecision(id);
}

std::optional<OutOfPlace> investigateUnavoidable(Inquiry &inquiry, const Decided &decided) {
  return Investigation(inquiry, decided).ofFailure();
}

} // namespace bufscope
