// Makes a program show its buffers to the tracer, without changing what it allocates or copies.
#include "app/executor/Lowering.h"
#include "core/engine/ir/Buffers.h"
#include "core/engine/ir/Census.h"

#include <llvm/Support/xxhash.h>
#include <mlir/Dialect/Affine/IR/AffineOps.h>
#include <mlir/Dialect/Arith/Utils/Utils.h>
#include <mlir/Dialect/Bufferization/IR/Bufferization.h>
#include <mlir/Dialect/ControlFlow/IR/ControlFlowOps.h>
#include <mlir/Dialect/Func/IR/FuncOps.h>
#include <mlir/Dialect/GPU/IR/GPUDialect.h>
#include <mlir/Dialect/Linalg/Transforms/Transforms.h>

namespace bufscope {
namespace {

using namespace mlir;
using Role = Watch::Role;

/// Whether a call before `op` could be made very often.
bool mayRepeat(Operation *op) {
  for (; !isa<FunctionOpInterface>(op); op = op->getParentOp())
    if (!op->getBlock()->isEntryBlock() ||
        isa<LoopLikeOpInterface, linalg::LinalgOp>(op->getParentOp()))
      return true;
  return false;
}

/// Whether `buffer` is a whole allocation that nothing can have freed when `op` runs. Most are, and
/// each call left out is time that LLVM saves.
bool isSurelyLive(Value buffer, Operation *op) {
  Block *block = op->getBlock();
  if (!buffer.getDefiningOp<memref::AllocOp>() || buffer.getParentBlock() != block)
    return false;
  return llvm::all_of(buffer.getUsers(), [&](Operation *user) {
    Operation *around = block->findAncestorOpInBlock(*user);
    return isa<linalg::LinalgOp, memref::CopyOp, memref::ExtractAlignedPointerAsIndexOp>(user) ||
           !around || !around->isBeforeInBlock(op);
  });
}

class Watcher {
public:
  explicit Watcher(Lowering &lowering)
      : lowering(lowering), sizer(lowering.module()), builder(lowering.module()) {}

  void watchRestricted(bufferization::ToTensorOp op) {
    auto function = op->getParentOfType<func::FuncOp>();
    const auto key = opOf(function.getLoc()).index();
    start(op);
    show(op.getBuffer(), {.role = Role::Restricted, .key = key});
    builder.setInsertionPointToStart(&function.front());
    if (entered.insert(function).second)
      call("bufscopeEnter", {number(key)});
  }

  void watchUses(Operation *op) {
    start(op);
    const std::optional<BufferOp> buffer = asBufferOp(op);
    const bool isAccess = isa<memref::MemRefDialect, vector::VectorDialect>(op->getDialect());
    if (buffer && !buffer->source) {
      call("bufscopeAt", {number(id.index())});
      builder.setInsertionPointAfter(op);
      show(buffer->target,
           {.role = buffer->kind == AllocationKind::Alloc ? Role::Allocated : Role::OnStack});
    } else if (freedBy(op) ||
               (isa<CallOpInterface, LoopLikeOpInterface, cf::AssertOp>(op) && !mayRepeat(op))) {
      call("bufscopeAt", {number(id.index())});
    }
    if (auto caller = dyn_cast<func::CallOp>(op))
      watchForeignCall(caller);
    else if (buffer ? buffer->source != nullptr
                    : isAccess || isa<linalg::LinalgOp, linalg::SoftmaxOp>(op))
      watchEffects(op, buffer || !isAccess || !mayRepeat(op) ||
                           lowering.job.tracing == Tracing::EveryAccess);
    if (buffer && buffer->source)
      show(buffer->source, {.role = Role::Copied});
  }

  /// The key is equal in two states only if the op is still the same computation.
  void watchResults(linalg::LinalgOp op) {
    start(op);
    if (asBufferOp(op) || mayRepeat(op) || !lowering.job.origins.contains(id) ||
        !lowering.job.origins[id])
      return;
    std::string text;
    llvm::raw_string_ostream stream(text);
    stream << lowering.job.origins[id].index() << op->getName() << op.getIndexingMaps();
    for (Operation &inner : *op.getBlock())
      stream << inner.getName();
    builder.setInsertionPointAfter(op);
    for (const Value output : op.getDpsInits()) {
      stream << '+';
      if (const std::optional<Element> element = elementOf(getElementTypeOrSelf(output)))
        show(output, {.role = Role::Computed, .key = llvm::xxh3_64bits(text), .element = *element});
    }
  }

private:
  void start(Operation *op) {
    at = op->getLoc();
    id = opOf(at);
    builder.setInsertionPoint(op);
  }
  OpFoldResult number(std::size_t value) {
    return builder.getIndexAttr(static_cast<std::int64_t>(value));
  }
  void call(StringRef hook, ArrayRef<OpFoldResult> arguments) {
    lowering.callHook(builder, at, hook, arguments);
  }

  void show(Value buffer, Watch watch) {
    if (auto erased = buffer.getDefiningOp<memref::CastOp>();
        erased && !isa<MemRefType>(buffer.getType()))
      buffer = erased.getSource();
    const auto type = dyn_cast<MemRefType>(buffer.getType());
    const std::optional<Strided> layout = type ? layoutOf(type) : std::nullopt;
    const Bytes width = type ? sizer.elementBytes(type.getElementType()) : Bytes();
    if (!layout || !width)
      return;
    const auto numbers = llvm::to_vector(
        llvm::concat<const std::int64_t>(ArrayRef(layout->offset), layout->sizes, layout->strides));
    if (llvm::is_contained(numbers, dynamic)) {
      auto metadata = memref::ExtractStridedMetadataOp::create(builder, at, buffer);
      for (const auto [known, value] : llvm::zip(numbers, metadata->getResults().drop_front()))
        if (known == dynamic)
          call("bufscopePush", {value});
    }
    std::vector<Watch> &watches = lowering.outcome.program.watches;
    watch.op = id;
    watch.elementBytes = *width;
    watch.layout = *layout;
    const Value base = memref::ExtractAlignedPointerAsIndexOp::create(builder, at, buffer);
    call("bufscopeWatch", {number(watches.size()), base});
    watches.push_back(std::move(watch));
  }

  void watchForeignCall(func::CallOp op) {
    auto callee = symbols.lookupNearestSymbolFrom<FunctionOpInterface>(op, op.getCalleeAttr());
    if (callee && !callee.isExternal())
      return;
    for (const Value operand : op.getOperands()) {
      show(operand, {.role = Role::Read});
      show(operand, {.role = Role::MayBeWritten});
    }
  }

  void watchEffects(Operation *op, bool checks) {
    if (isa<linalg::LinalgOp, memref::CopyOp>(op))
      call("bufscopeAt", {number(id.index())});
    for (const Value operand : llvm::SetVector<Value>(op->operand_begin(), op->operand_end())) {
      if (!isBuffer(operand))
        continue;
      const bool writes = hasEffect<MemoryEffects::Write>(op, operand);
      if (isSurelyLive(operand, op) || (!writes && operand.getDefiningOp<memref::GetGlobalOp>()))
        continue;
      if (checks && (writes || hasEffect<MemoryEffects::Read>(op, operand)))
        show(operand, {.role = writes ? Role::Written : Role::Read});
      else if (writes)
        announceWrite(op, underlyingBuffer(operand));
    }
    if (checks)
      checkIndices(op);
  }

  /// Outside as many loops as possible, where it costs nothing.
  void announceWrite(Operation *op, Value buffer) {
    if (isa_and_present<memref::AllocOp, memref::AllocaOp>(buffer.getDefiningOp()))
      return;
    const OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPoint(buffer.getParentRegion()->findAncestorOpInRegion(*op));
    show(buffer, {.role = Role::MayBeWritten});
  }

  void checkIndex(Value buffer, std::size_t axis, OpFoldResult index) {
    call("bufscopeIndex",
         {number(id.index()), index,
          memref::getMixedSize(builder, at, buffer, static_cast<std::int64_t>(axis))});
  }

  void checkIndices(Operation *op) {
    llvm::TypeSwitch<Operation *>(op)
        .Case<memref::LoadOp, memref::StoreOp>([&](auto access) {
          for (const auto [axis, index] : llvm::enumerate(access.getIndices()))
            checkIndex(access.getMemRef(), axis, index);
        })
        .Case<vector::LoadOp, vector::StoreOp>([&](auto access) {
          for (const auto [axis, index] : llvm::enumerate(access.getIndices()))
            checkIndex(access.getBase(), axis, index);
        })
        .Case([&](memref::CopyOp copy) { checkSizes(copy); })
        .Case([&](linalg::LinalgOp structured) { checkShapes(structured); });
  }

  /// Goes on inside an `if` for when none of `sizes` is 0, and returns the last index of each.
  SmallVector<OpFoldResult> enterIfNotEmpty(ArrayRef<OpFoldResult> sizes) {
    ArithBuilder calc(builder, at);
    const Value one = arith::ConstantIndexOp::create(builder, at, 1);
    Value count = one;
    SmallVector<OpFoldResult> lasts;
    for (const Value size : getValueOrCreateConstantIndexOp(builder, at, sizes)) {
      count = calc.mul(count, size);
      lasts.push_back(calc.sub(size, one));
    }
    const Value runs = calc.sgt(count, arith::ConstantIndexOp::create(builder, at, 0));
    builder.setInsertionPointToStart(scf::IfOp::create(builder, at, runs, false).thenBlock());
    return lasts;
  }

  void checkSizes(memref::CopyOp copy) {
    const auto from = dyn_cast<MemRefType>(copy.getSource().getType());
    const auto to = dyn_cast<MemRefType>(copy.getTarget().getType());
    if (!from || !to || (from.hasStaticShape() && to.hasStaticShape()))
      return;
    const OpBuilder::InsertionGuard guard(builder);
    for (const auto [axis, last] :
         llvm::enumerate(enterIfNotEmpty(memref::getMixedSizes(builder, at, copy.getSource()))))
      checkIndex(copy.getTarget(), axis, last);
  }

  /// Static shapes were checked by the verifier. An op with no iterations touches nothing.
  void checkShapes(linalg::LinalgOp op) {
    if (!op.hasDynamicShape())
      return;
    const OpBuilder::InsertionGuard guard(builder);
    const SmallVector<OpFoldResult> lasts = enterIfNotEmpty(llvm::map_to_vector(
        op.createLoopRanges(builder, at), [](const Range &range) { return range.size; }));
    for (OpOperand &operand : op->getOpOperands())
      for (const auto [axis, last] :
           llvm::enumerate(affine::makeComposedFoldedMultiResultAffineApply(
               builder, at, op.getMatchingIndexingMap(&operand), lasts)))
        checkIndex(operand.get(), axis, last);
  }

  Lowering &lowering;
  Sizer sizer;
  OpBuilder builder;
  SymbolTableCollection symbols;
  DenseSet<Operation *> entered;
  Location at = builder.getUnknownLoc();
  OpId id;
};

/// The ops that run on the host, and before which a call can stand.
SmallVector<Operation *> hostOps(ModuleOp module) {
  SmallVector<Operation *> ops;
  for (auto function : module.getOps<func::FuncOp>())
    function.getBody().walk<WalkOrder::PreOrder>([&](Operation *op) {
      if (isa<gpu::LaunchOp, vector::MaskOp>(op) || !op->isRegistered())
        return WalkResult::skip();
      auto call = dyn_cast<func::CallOp>(op);
      if (!call || !call.getCallee().starts_with("bufscope"))
        ops.push_back(op);
      return WalkResult::advance();
    });
  return ops;
}

} // namespace

void watchRestrictBuffers(Lowering &lowering) {
  Watcher watcher(lowering);
  for (Operation *op : hostOps(lowering.module()))
    if (auto cast = dyn_cast<bufferization::ToTensorOp>(op); cast && cast.getRestrict())
      watcher.watchRestricted(cast);
}

void watchBuffers(Lowering &lowering) {
  Watcher watcher(lowering);
  for (Operation *op : hostOps(lowering.module())) {
    if (lowering.outcome.program.isWatched)
      watcher.watchUses(op);
    if (auto structured = dyn_cast<linalg::LinalgOp>(op);
        structured && lowering.job.call.values != Call::Values::Ignore)
      watcher.watchResults(structured);
  }
}

} // namespace bufscope
