#include "core/engine/causes/Contracts.h"

#include "core/engine/ir/Buffers.h"
#include "core/engine/ir/Census.h"
#include "core/engine/ir/Tags.h"

#include <mlir/Dialect/Bufferization/Transforms/FuncBufferizableOpInterfaceImpl.h>
#include <mlir/Dialect/MemRef/IR/MemRef.h>

namespace bufscope {
namespace {

using mlir::Operation;
using mlir::Value;
using mlir::func::FuncOp;

Ref firstWriteTo(const Decided &decided, Value argument) {
  Operation *first = nullptr;
  for (mlir::OpOperand &use : argument.getUses()) {
    const DecisionId id = decided.on(use);
    if (!id || !decided[id].inPlace())
      continue;
    if (mlir::OpOperand *write =
            decided.findUseFrom(use, [](const Decision &d) { return d.writes && d.inPlace(); }))
      if (!first || decided.ir().idOf(write->getOwner()) < decided.ir().idOf(first))
        first = write->getOwner();
  }
  return first ? decided.ir().ref(first) : Ref();
}

std::vector<Contracts::Argument> argumentsIn(const Decided &decided, const Summary &summary,
                                             const State *bufferized) {
  const State &ir = decided.ir();
  auto function = llvm::cast<FuncOp>(ir[summary.function]);
  auto onBuffers =
      llvm::dyn_cast_or_null<FuncOp>(bufferized ? bufferized->find(keyOf(function)) : nullptr);
  std::vector<Contracts::Argument> arguments;
  for (const Summary::Argument &access : summary.arguments) {
    Contracts::Argument argument{.access = access};
    if (function.isExternal()) {
      argument.value = ir.ref(function);
      argument.value.label = "#" + std::to_string(access.index);
    } else {
      argument.value = ir.ref(function.getArgument(access.index));
      argument.write = firstWriteTo(decided, function.getArgument(access.index));
    }
    if (onBuffers && onBuffers.getNumArguments() == function.getNumArguments())
      if (const mlir::Type type = onBuffers.getArgumentTypes()[access.index];
          llvm::isa<mlir::BaseMemRefType>(type))
        argument.bufferType = typeText(type);
    arguments.push_back(std::move(argument));
  }
  return arguments;
}

std::vector<Contracts::Returned> resultsOf(const State &ir, FuncOp function) {
  using Kind = Contracts::Returned::Kind;
  std::vector<Contracts::Returned> results;
  const auto returns = mlir::bufferization::getReturnOps(function);
  for (const auto [index, type] : llvm::enumerate(function.getResultTypes())) {
    if (!llvm::isa<mlir::BaseMemRefType>(type))
      continue;
    Contracts::Returned returned{.index = static_cast<int>(index), .type = typeText(type)};
    if (returns.size() == 1) {
      const Value buffer = underlyingBuffer(returns.front()->getOperand(index));
      const auto made = buffer.getDefiningOp() ? asBufferOp(buffer.getDefiningOp()) : std::nullopt;
      returned.buffer = ir.ref(buffer);
      if (isFunctionArgument(buffer))
        returned.kind = Kind::Argument;
      else if (buffer.getDefiningOp<mlir::memref::GetGlobalOp>())
        returned.kind = Kind::Global;
      else if (made && made->kind != AllocationKind::Alloca)
        returned.kind = Kind::Fresh;
    }
    results.push_back(std::move(returned));
  }
  return results;
}

} // namespace

Result<Contracts> readContracts(Inquiry &inquiry, StepId step) {
  const State *ir =
      inquiry.run().steps.contains(step) ? inquiry.state(inquiry.step(step).after) : nullptr;
  if (!ir)
    return unavailableState();
  const StepId oneShot = inquiry.run().decidingStepFor(step);
  const Decided *decided =
      oneShot && inquiry.step(oneShot).status == Status::Ok ? inquiry.decided(oneShot) : nullptr;
  std::map<OpKey, const Summary *> summaries;
  if (decided)
    for (const Summary &summary : decided->analysis().summaries)
      summaries[keyOf(decided->ir()[summary.function])] = &summary;

  Contracts contracts;
  for (Operation *op : ir->allOps()) {
    auto function = llvm::dyn_cast<FuncOp>(op);
    if (!function)
      continue;
    Contracts::Function contract{.function = ir->ref(op),
                                 .isExternal = function.isExternal(),
                                 .results = resultsOf(*ir, function)};
    if (const auto summary = summaries.find(keyOf(op)); summary != summaries.end() && decided)
      contract.arguments =
          argumentsIn(*decided, *summary->second, inquiry.state(decided->step().after));
    if (!contract.arguments.empty() || !contract.results.empty())
      contracts.functions.push_back(std::move(contract));
  }
  return contracts;
}

std::vector<because::ArgumentOverwritten> overwrittenInputs(const Decided &decided) {
  const State &ir = decided.ir();
  llvm::StringSet<> called;
  ir.root()->walk([&](mlir::func::CallOp call) { called.insert(call.getCallee()); });
  std::vector<because::ArgumentOverwritten> found;
  for (const Summary &summary : decided.analysis().summaries) {
    auto function = llvm::cast<FuncOp>(ir[summary.function]);
    if (function.isExternal() || (!function.isPublic() && called.contains(function.getSymName())))
      continue;
    for (const Summary::Argument &access : summary.arguments) {
      // Whoever marked it writable means it to be written.
      if (!access.written || function.getArgAttr(access.index, "bufferization.writable"))
        continue;
      const Value argument = function.getArgument(access.index);
      if (Ref write = firstWriteTo(decided, argument))
        found.push_back({ir.ref(argument), std::move(write)});
    }
  }
  return found;
}

} // namespace bufscope
