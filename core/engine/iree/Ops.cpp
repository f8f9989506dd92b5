#include "core/engine/iree/Ops.h"

#include "core/engine/Foreign.h"

#include <mlir/Interfaces/ControlFlowInterfaces.h>
#include <mlir/Interfaces/LoopLikeInterface.h>

namespace bufscope::iree {
namespace {

using llvm::StringRef;
using mlir::Operation;
using mlir::Value;

/// "async.clone" for `stream.async.clone`; empty for an op of another dialect.
StringRef streamName(Operation *op) {
  StringRef name = op->getName().getStringRef();
  return name.consume_front("stream.") ? name : StringRef();
}

bool isOneOf(StringRef name, std::initializer_list<StringRef> names) {
  return llvm::is_contained(names, name);
}

bool writesFirstOperand(Operation *op) {
  return isOneOf(streamName(op),
                 {"async.update", "async.copy", "async.fill", "async.store", "async.collective",
                  "tensor.update", "tensor.fill", "tensor.store"});
}

mlir::Type encoding(Operation *op, StringRef name) {
  const auto attribute = op->getAttrOfType<mlir::TypeAttr>(name);
  return attribute ? attribute.getValue() : mlir::Type();
}

} // namespace

bool isResource(mlir::Type type) {
  const auto opaque = llvm::dyn_cast<mlir::OpaqueType>(type);
  return opaque && opaque.getDialectNamespace() == "stream" &&
         opaque.getTypeData().starts_with("resource");
}

std::string lifetimeOf(Value resource) {
  return llvm::cast<mlir::OpaqueType>(resource.getType())
      .getTypeData()
      .split('<')
      .second.drop_back()
      .str();
}

mlir::OperandRange segment(Operation *op, unsigned index) {
  const auto sizes = op->getAttrOfType<mlir::DenseI32ArrayAttr>("operandSegmentSizes");
  if (!sizes || index >= sizes.size())
    return op->getOperands().take_front(0);
  return op->getOperands().slice(llvm::sum_of(sizes.asArrayRef().take_front(index)), sizes[index]);
}

Value sizeOf(Value resource) {
  for (mlir::OpOperand &use : resource.getUses())
    if (is(use.getOwner(), "stream.cmd.execute"))
      return segment(use.getOwner(), 1)[use.getOperandNumber()];
  const auto result = llvm::dyn_cast<mlir::OpResult>(resource);
  if (!result)
    return {};
  Operation *op = result.getOwner();
  const StringRef name = streamName(op);
  if (isOneOf(name, {"async.alloca", "resource.alloca", "resource.alloc"}))
    return op->getOperand(0);
  if (name == "tensor.import" || (name.starts_with("async.") && writesFirstOperand(op)))
    return op->getOperand(1);
  const bool endsInSizes =
      isOneOf(name, {"async.dispatch", "async.clone", "async.slice", "async.transfer", "async.cast",
                     "async.splat", "async.constant", "resource.subview"});
  return endsInSizes ? op->getOperands().take_back(op->getNumResults())[result.getResultNumber()]
                     : Value();
}

mlir::OpOperand *writtenInto(mlir::OpResult result) {
  Operation *op = result.getOwner();
  if (writesFirstOperand(op))
    return &op->getOpOperand(0);
  const auto ties = op->getAttrOfType<mlir::ArrayAttr>("tied_operands");
  if (!ties || result.getResultNumber() >= ties.size())
    return nullptr;
  const std::int64_t tie = llvm::cast<mlir::IntegerAttr>(ties[result.getResultNumber()]).getInt();
  // The operands of a dispatch follow its workload.
  const std::size_t skipped = streamName(op).ends_with("dispatch") ? segment(op, 0).size() : 0;
  return tie < 0 ? nullptr : &op->getOpOperand(skipped + tie);
}

bool isWritten(mlir::OpOperand &use) {
  return llvm::any_of(use.getOwner()->getResults(),
                      [&](mlir::OpResult result) { return writtenInto(result) == &use; });
}

llvm::SmallVector<Value, 2> viewsOf(mlir::OpOperand &use) {
  Operation *op = use.getOwner();
  const StringRef name = streamName(op);
  const unsigned index = use.getOperandNumber();
  llvm::SmallVector<Value, 2> views;
  for (const mlir::OpResult result : op->getResults())
    if (writtenInto(result) == &use)
      views.push_back(result);
  if (isOneOf(name, {"async.cast", "async.barrier", "resource.subview", "timepoint.barrier",
                     "timepoint.await", "resource.transients"}) &&
      index < op->getNumResults()) {
    views.push_back(op->getResult(index));
  } else if (isOneOf(name, {"cmd.execute", "async.execute", "async.concurrent"})) {
    views.push_back(op->getRegion(0).getArgument(index));
  } else if (auto branch = llvm::dyn_cast<mlir::BranchOpInterface>(op)) {
    if (const auto argument = branch.getSuccessorBlockArgument(index))
      views.push_back(*argument);
  } else if (auto loop = llvm::dyn_cast<mlir::LoopLikeOpInterface>(op)) {
    views.push_back(loop.getTiedLoopRegionIterArg(&use));
    views.push_back(loop.getTiedLoopResult(&use));
  } else if (is(op, "arith.select")) {
    views.push_back(op->getResult(0));
  } else if (const unsigned slot = index - (is(op, "scf.condition") ? 1 : 0);
             (name == "yield" || is(op, "scf.yield") || is(op, "scf.condition")) &&
             slot < op->getParentOp()->getNumResults()) {
    views.push_back(op->getParentOp()->getResult(slot));
    if (is(op, "scf.condition"))
      views.push_back(op->getParentOp()->getRegion(1).getArgument(slot));
  }
  llvm::erase(views, Value());
  return views;
}

std::optional<BufferOp> asBufferOp(Operation *op) {
  const std::optional<AllocationKind> kind =
      foreign::allocationKindOf(op->getName().getStringRef());
  if (!kind || op->getNumOperands() == 0)
    return std::nullopt;
  const StringRef name = streamName(op);
  const Value first = op->getOperand(0);
  const Value last = op->getOperands().back();
  if (kind == AllocationKind::Alloc)
    return BufferOp{*kind, {}, op->getResult(0), first};
  if (isOneOf(name, {"async.update", "async.copy"}))
    return BufferOp{*kind, op->getOperand(4), first, last};
  if (name == "cmd.copy")
    return BufferOp{*kind, first, op->getOperand(3), last};
  if (name == "tensor.update")
    return BufferOp{*kind, segment(op, 4).front(), first, {}, encoding(op, "update_encoding")};
  if (name.starts_with("tensor."))
    return BufferOp{*kind, first, op->getResult(0), {}, encoding(op, "result_encoding")};
  return BufferOp{*kind, first, op->getResult(0), last};
}

std::string launchedBy(Operation *op) {
  const auto entries = op->getAttrOfType<mlir::ArrayAttr>("entry_points");
  const auto entry =
      entries && !entries.empty() ? llvm::dyn_cast<mlir::SymbolRefAttr>(entries[0]) : nullptr;
  return entry ? entry.getLeafReference().str() : "";
}

} // namespace bufscope::iree
