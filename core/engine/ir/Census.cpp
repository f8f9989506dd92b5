#include "core/engine/ir/Census.h"

#include "core/engine/Foreign.h"
#include "core/engine/ir/Tags.h"

#include <mlir/Dialect/Bufferization/IR/Bufferization.h>
#include <mlir/Dialect/Linalg/IR/Linalg.h>
#include <mlir/Dialect/MemRef/IR/MemRef.h>

namespace bufscope {
namespace {

bool onlyCopies(mlir::Operation *op) {
  if (!llvm::isa<mlir::linalg::CopyOp, mlir::linalg::GenericOp>(op) || op->getNumOperands() != 2 ||
      !llvm::all_of(op->getOperandTypes(), llvm::IsaPred<mlir::MemRefType>))
    return false;
  auto linalgOp = llvm::cast<mlir::linalg::LinalgOp>(op);
  return llvm::hasSingleElement(*linalgOp.getBlock()) && mlir::linalg::isaCopyOpInterface(linalgOp);
}

/// The same tests, for the generic form of another compiler's op.
std::optional<BufferOp> asForeignBufferOp(mlir::Operation *op) {
  using enum AllocationKind;
  const llvm::StringRef name = op->getName().getStringRef();
  if (name == "memref.alloc" || name == "memref.alloca")
    return BufferOp{name == "memref.alloc" ? Alloc : Alloca, {}, op->getResult(0)};
  if (name == "bufferization.clone")
    return BufferOp{Clone, op->getOperand(0), op->getResult(0)};
  bool copies = name == "memref.copy";
  if ((name == "linalg.generic" || name == "linalg.copy") && op->getNumOperands() == 2 &&
      llvm::all_of(op->getOperandTypes(), llvm::IsaPred<mlir::MemRefType>)) {
    const auto maps = op->getAttrOfType<mlir::ArrayAttr>("indexing_maps");
    mlir::Block &body = op->getRegion(0).front();
    copies = (!maps || maps[0] == maps[1]) && llvm::hasSingleElement(body) &&
             body.front().getOperand(0) == body.getArgument(0);
  }
  return copies ? BufferOp{Copy, op->getOperand(0), op->getOperand(1)} : foreign::bufferOpOf(op);
}

} // namespace

Bytes constantOf(mlir::Value value) {
  mlir::Operation *op = value ? value.getDefiningOp() : nullptr;
  const auto number = op && op->getName().getStringRef() == "arith.constant"
                          ? op->getAttrOfType<mlir::IntegerAttr>("value")
                          : nullptr;
  return number ? Bytes(number.getValue().getSExtValue()) : Bytes();
}

Bytes BufferOp::bytes(const Sizer &sizer) const {
  if (length || contents)
    return length ? constantOf(length) : sizer.logicalBytes(contents);
  if (!source)
    return sizer.spannedBytes(target.getType());
  // Both sides have the same shape at run time, so either may tell it.
  const Bytes read = sizer.logicalBytes(source.getType());
  return read ? read : sizer.logicalBytes(target.getType());
}

std::optional<BufferOp> asBufferOp(mlir::Operation *op) {
  if (!op->isRegistered())
    return asForeignBufferOp(op);
  if (llvm::isa<mlir::memref::AllocOp>(op))
    return BufferOp{AllocationKind::Alloc, {}, op->getResult(0)};
  if (llvm::isa<mlir::memref::AllocaOp>(op))
    return BufferOp{AllocationKind::Alloca, {}, op->getResult(0)};
  if (llvm::isa<mlir::bufferization::CloneOp>(op))
    return BufferOp{AllocationKind::Clone, op->getOperand(0), op->getResult(0)};
  if (llvm::isa<mlir::memref::CopyOp>(op) || onlyCopies(op))
    return BufferOp{AllocationKind::Copy, op->getOperand(0), op->getOperand(1)};
  return std::nullopt;
}

mlir::Value freedBy(mlir::Operation *op) {
  return llvm::isa<mlir::memref::DeallocOp>(op) ? op->getOperand(0) : mlir::Value();
}

bool doesWork(mlir::Operation *op) {
  return !freedBy(op) && !llvm::isa<mlir::bufferization::DeallocOp>(op) &&
         !mlir::isMemoryEffectFree(op);
}

void count(mlir::Operation *op, const Sizer &sizer, Totals &totals) {
  ++totals.ops;
  if (const auto buffer = asBufferOp(op))
    totals += totalsOf(buffer->kind, buffer->bytes(sizer));
  totals.frees +=
      freedBy(op) || (!op->isRegistered() && op->getName().getStringRef().contains(".dealloc")) ? 1
                                                                                                : 0;
  totals.llvmOps += op->getName().getStringRef().starts_with("llvm.") ? 1 : 0;
}

Allocations listAllocations(const State &state) {
  const Sizer sizer(state.root());
  Allocations result;
  for (mlir::Operation *op : state.allOps()) {
    const auto buffer = asBufferOp(op);
    if (!buffer)
      continue;
    Ref at = op->getNumResults() > 0 ? state.ref(op->getResult(0)) : state.ref(op);
    if (at.sourceName.empty() && buffer->source)
      at.sourceName = state.ref(buffer->source).sourceName;
    result.items.push_back({.kind = buffer->kind,
                            .at = std::move(at),
                            .function = symbolName(functionAround(op)),
                            .type = typeText(buffer->target.getType()),
                            .bytes = buffer->bytes(sizer),
                            .trips = tripsAround(op),
                            .madeBy = keyOf(op).madeBy});
    if (const auto type = llvm::dyn_cast<mlir::MemRefType>(buffer->target.getType());
        type && !result.items.back().bytes) {
      Bytes least = sizer.elementBytes(type.getElementType());
      for (const std::int64_t extent : type.getShape())
        least = times(least, mlir::ShapedType::isDynamic(extent) ? 1 : extent);
      result.items.back().leastBytes = least;
      result.items.back().dynamicExtents = static_cast<int>(type.getNumDynamicDims());
    }
  }
  return result;
}

} // namespace bufscope
