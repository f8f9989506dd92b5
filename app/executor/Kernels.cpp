// Spreads linalg ops and parallel loops over the host's cores or a GPU's threads.
//
// Each output element is still computed by one thread, in the op's own order of reduction.
#include "app/executor/Lowering.h"
#include "app/executor/Native.h"
#include "core/engine/ir/Sizes.h"

#include <mlir/Dialect/Arith/Utils/Utils.h>
#include <mlir/Dialect/Func/IR/FuncOps.h>
#include <mlir/Dialect/GPU/IR/GPUDialect.h>
#include <mlir/Dialect/Linalg/Transforms/Transforms.h>
#include <mlir/Dialect/Linalg/Utils/Utils.h>
#include <mlir/Transforms/RegionUtils.h>

namespace bufscope {
namespace {

using namespace mlir;
using linalg::LinalgOp;

constexpr std::int64_t threadsPerBlock = 256;
/// With fewer iterations, waking the other cores takes longer than the work.
constexpr double leastSharedWork = 1 << 18;

/// Whether the ops inside `op` do nothing but compute, read and, if allowed, write.
bool onlyComputes(Operation *op, bool mayWrite) {
  return !op->walk([&](Operation *inner) {
              const bool isPlain = inner == op || isa<scf::SCFDialect>(inner->getDialect()) ||
                                   isMemoryEffectFree(inner) ||
                                   isa<memref::LoadOp, vector::LoadOp>(inner) ||
                                   (mayWrite && isa<memref::StoreOp, vector::StoreOp>(inner));
              return isPlain && !isa<memref::GetGlobalOp>(inner) ? WalkResult::advance()
                                                                 : WalkResult::interrupt();
            }).wasInterrupted();
}

/// The loops whose iterations write different elements of every output.
SmallVector<unsigned> independentLoops(LinalgOp op) {
  SmallVector<unsigned> loops;
  if (onlyComputes(op, false))
    op.getParallelDims(loops);
  llvm::erase_if(loops, [&](unsigned loop) {
    return llvm::any_of(op.getDpsInitsMutable(), [&](OpOperand &output) {
      return !op.getMatchingIndexingMap(&output).getResultPosition(
          getAffineDimExpr(loop, op.getContext()));
    });
  });
  return loops;
}

/// LLVM vectorizes only the innermost loop, and no floating-point reduction. So the loop over the
/// output's last dimension goes inside the reductions.
LinalgOp withVectorLoopInnermost(RewriterBase &rewriter, LinalgOp op) {
  if (op.getNumReductionLoops() == 0 || op.getNumDpsInits() == 0)
    return op;
  const ArrayRef<AffineExpr> indices =
      op.getMatchingIndexingMap(op.getDpsInitOperand(0)).getResults();
  const auto last =
      indices.empty() ? AffineDimExpr(nullptr) : dyn_cast<AffineDimExpr>(indices.back());
  if (!last || !llvm::is_contained(independentLoops(op), last.getPosition()))
    return op;
  const FailureOr<linalg::GenericOp> generic = isa<linalg::GenericOp>(*op)
                                                   ? cast<linalg::GenericOp>(*op)
                                                   : linalg::generalizeNamedOp(rewriter, op);
  if (failed(generic))
    return op;
  auto order = llvm::to_vector(llvm::seq(linalg::GenericOp(*generic).getNumLoops()));
  llvm::erase(order, last.getPosition());
  order.push_back(last.getPosition());
  return linalg::interchangeGenericOp(rewriter, *generic, order).value_or(*generic);
}

/// Replaces `op` by loops, of which those in `bounds` get other bounds.
void emitLoops(RewriterBase &rewriter, LinalgOp op,
               const std::map<unsigned, std::pair<Value, Value>> &bounds) {
  rewriter.setInsertionPoint(op);
  const FailureOr<linalg::LinalgLoops> loops = linalg::linalgOpToLoops(rewriter, op);
  if (failed(loops)) {
    op.emitOpError("cannot be turned into loops");
    return;
  }
  for (const auto &[position, range] : bounds) {
    auto loop = cast<scf::ForOp>((*loops)[position]);
    loop.setLowerBound(range.first);
    loop.setUpperBound(range.second);
  }
  rewriter.eraseOp(op);
}

Value loopSize(OpBuilder &builder, LinalgOp op, unsigned loop) {
  return getValueOrCreateConstantIndexOp(builder, op.getLoc(),
                                         op.createLoopRanges(builder, op.getLoc())[loop].size);
}

/// The range of `count` iterations that part `part` of `parts` takes.
std::pair<Value, Value> partOf(OpBuilder &builder, Value count, Value part, Value parts) {
  const Location at = count.getLoc();
  ArithBuilder calc(builder, at);
  auto bound = [&](Value index) -> Value {
    return arith::DivUIOp::create(builder, at, calc.mul(count, index), parts);
  };
  const Value first = bound(part);
  return {first, bound(calc.add(part, arith::ConstantIndexOp::create(builder, at, 1)))};
}

/// Emits part `part` of `parts` of the op's work. Returns whether there is more than one.
bool emitForCores(LinalgOp original, Value part, Value parts, bool isInLoop, bool mayShare) {
  IRRewriter rewriter(original);
  LinalgOp op = withVectorLoopInnermost(rewriter, original);
  const SmallVector<std::int64_t> sizes = op.getStaticLoopRanges();
  double work = 1;
  for (const std::int64_t size : sizes)
    work *= size != dynamic ? static_cast<double>(size) : (isInLoop ? 1 : leastSharedWork);
  const SmallVector<unsigned> loops = independentLoops(op);
  const auto *shared = llvm::find_if(
      loops, [&](unsigned loop) { return sizes[loop] == dynamic || sizes[loop] >= 4; });
  if (!mayShare || work < leastSharedWork || shared == loops.end()) {
    emitLoops(rewriter, op, {});
    return false;
  }
  rewriter.setInsertionPoint(op);
  emitLoops(rewriter, op,
            {{*shared, partOf(rewriter, loopSize(rewriter, op, *shared), part, parts)}});
  return true;
}

Value tripsOf(OpBuilder &builder, scf::ParallelOp loop, unsigned axis) {
  const Location at = loop.getLoc();
  const Value low = loop.getLowerBound()[axis];
  const Value high = arith::MaxSIOp::create(builder, at, low, loop.getUpperBound()[axis]);
  return arith::CeilDivUIOp::create(builder, at, ArithBuilder(builder, at).sub(high, low),
                                    loop.getStep()[axis]);
}

/// Leaves `loop` only its iterations from `first` up to `end`, along one axis.
void narrow(OpBuilder &builder, scf::ParallelOp loop, unsigned axis, Value first, Value end) {
  ArithBuilder calc(builder, loop.getLoc());
  const Value low = loop.getLowerBound()[axis];
  loop.getLowerBoundMutable()[axis].set(calc.add(low, calc.mul(first, loop.getStep()[axis])));
  loop.getUpperBoundMutable()[axis].set(calc.add(low, calc.mul(end, loop.getStep()[axis])));
}

/// One that allocates, prints or calls stays on one core, where its peak and its output are
/// defined.
bool isWorthSharing(scf::ParallelOp loop) {
  if (loop.getNumResults() > 0 || loop->getParentOfType<LoopLikeOpInterface>())
    return false;
  double work = 1;
  const WalkResult checked = loop->walk([&](Operation *op) {
    if (auto structured = dyn_cast<LinalgOp>(op))
      for (const std::int64_t size : structured.getStaticLoopRanges())
        work *= size == dynamic ? leastSharedWork : static_cast<double>(size);
    else if (isa<LoopLikeOpInterface>(op))
      work *= tripCount(op) ? static_cast<double>(*tripCount(op)) : leastSharedWork;
    if (auto call = dyn_cast<func::CallOp>(op))
      return WalkResult(success(call.getCallee().starts_with("bufscope")));
    const auto effects = getEffectsRecursively(op);
    return WalkResult(success(op->getNumRegions() > 0 ||
                              (effects && llvm::all_of(*effects, [](const auto &effect) {
                                 return effect.getValue() &&
                                        isa<MemoryEffects::Read, MemoryEffects::Write>(
                                            effect.getEffect());
                               }))));
  });
  return !checked.wasInterrupted() && work >= leastSharedWork;
}

/// Moves `op` into a launch of `count` threads, and returns the number of the thread.
Value launch(RewriterBase &rewriter, Operation *op, Value count, std::int64_t blockSize) {
  const Location at = op->getLoc();
  ArithBuilder calc(rewriter, at);
  const Value one = arith::ConstantIndexOp::create(rewriter, at, 1);
  const Value threads = arith::ConstantIndexOp::create(rewriter, at, blockSize);
  const Value blocks =
      arith::DivUIOp::create(rewriter, at, calc.add(count, calc.sub(threads, one)), threads);
  auto grid = gpu::LaunchOp::create(rewriter, at, blocks, one, one, threads, one, one);
  rewriter.setInsertionPointToStart(&grid.getBody().front());
  const Value thread = calc.add(calc.mul(grid.getBlockIds().x, threads), grid.getThreadIds().x);
  auto inRange = scf::IfOp::create(rewriter, at, calc.slt(thread, count), false);
  gpu::TerminatorOp::create(rewriter, at);
  op->moveBefore(inRange.thenYield());
  rewriter.setInsertionPoint(op);
  return thread;
}

/// Gives each combination of the loops' iterations a thread, and returns its iteration of each.
SmallVector<Value> spread(RewriterBase &rewriter, Operation *op, ArrayRef<Value> sizes) {
  const Location at = op->getLoc();
  Value count = arith::ConstantIndexOp::create(rewriter, at, 1);
  for (const Value size : sizes)
    count = rewriter.createOrFold<arith::MulIOp>(at, count, size);
  Value rest = launch(rewriter, op, count, sizes.empty() ? 1 : threadsPerBlock);
  SmallVector<Value> iterations(sizes.size());
  for (std::size_t loop = sizes.size(); loop-- > 0;) {
    iterations[loop] = arith::RemUIOp::create(rewriter, at, rest, sizes[loop]);
    rest = arith::DivUIOp::create(rewriter, at, rest, sizes[loop]);
  }
  return iterations;
}

void emitForGpu(LinalgOp op) {
  IRRewriter rewriter(op);
  if (!onlyComputes(op, true)) {
    emitLoops(rewriter, op, {});
    return;
  }
  const SmallVector<unsigned> loops = independentLoops(op);
  const auto sizes =
      llvm::map_to_vector(loops, [&](unsigned loop) { return loopSize(rewriter, op, loop); });
  const Value one = arith::ConstantIndexOp::create(rewriter, op.getLoc(), 1);
  std::map<unsigned, std::pair<Value, Value>> bounds;
  for (const auto [loop, iteration] : llvm::zip(loops, spread(rewriter, op, sizes)))
    bounds[loop] = {iteration, arith::AddIOp::create(rewriter, op.getLoc(), iteration, one)};
  emitLoops(rewriter, op, bounds);
}

/// An scf.parallel gets a thread for each iteration, and any other loop a single thread.
void launchLoop(Operation *op) {
  IRRewriter rewriter(op);
  auto parallel = dyn_cast<scf::ParallelOp>(op);
  if (!parallel) {
    spread(rewriter, op, {});
    return;
  }
  const auto sizes = llvm::map_to_vector(llvm::seq(parallel.getNumLoops()), [&](unsigned axis) {
    return tripsOf(rewriter, parallel, axis);
  });
  const Value one = arith::ConstantIndexOp::create(rewriter, op->getLoc(), 1);
  for (const auto [axis, iteration] : llvm::enumerate(spread(rewriter, op, sizes)))
    narrow(rewriter, parallel, axis, iteration,
           arith::AddIOp::create(rewriter, op->getLoc(), iteration, one));
}

void emitPartOfLoop(scf::ParallelOp loop, Value part, Value parts) {
  OpBuilder builder(loop);
  unsigned axis = 0;
  while (axis + 1 < loop.getNumLoops() && isOneInteger(loop.getUpperBound()[axis]))
    ++axis;
  const auto [first, end] = partOf(builder, tripsOf(builder, loop, axis), part, parts);
  narrow(builder, loop, axis, first, end);
}

class Outliner {
public:
  explicit Outliner(Lowering &lowering) : lowering(lowering) {}

  /// `op` is a linalg op, or a parallel loop that is worth sharing.
  void outline(Operation *op, bool mayShare = true) {
    IRRewriter rewriter(op);
    const Location at = op->getLoc();
    SetVector<Value> used(op->operand_begin(), op->operand_end());
    getUsedValuesDefinedAbove(op->getRegions(), used);
    const auto isConstant = [](Value value) { return matchPattern(value, m_Constant()); };
    auto arguments = llvm::filter_to_vector(used, std::not_fn(isConstant));
    // The last two say which part of the work to do. Native.cpp fills them in if it is shared.
    if (!lowering.isForGpu())
      for (const int number : {0, 1})
        arguments.push_back(arith::ConstantIndexOp::create(rewriter, at, number));

    OwningOpRef<func::FuncOp> function = func::FuncOp::create(
        at, "kernel", rewriter.getFunctionType(TypeRange(ValueRange(arguments)), {}));
    OpBuilder inside = OpBuilder::atBlockBegin(function->addEntryBlock());
    IRMapping mapping;
    mapping.map(arguments, function->getArguments());
    for (const Value value : llvm::make_filter_range(used, isConstant))
      inside.clone(*value.getDefiningOp(), mapping);
    Operation *copy = inside.clone(*op, mapping);
    func::ReturnOp::create(inside, at);

    std::string text(mayShare ? "" : "alone");
    llvm::raw_string_ostream stream(text);
    function->print(stream, OpPrintingFlags().assumeVerified().useLocalScope());
    func::FuncOp &known = functions[text];
    if (!known) {
      known = function.release();
      lowering.module().push_back(known);
      const auto share = known.getArguments().take_back(2);
      auto loop = dyn_cast<scf::ParallelOp>(copy);
      bool isShared = loop != nullptr;
      if (loop)
        emitPartOfLoop(loop, share[0], share[1]);
      else if (lowering.isForGpu())
        emitForGpu(cast<LinalgOp>(copy));
      else
        isShared = emitForCores(cast<LinalgOp>(copy), share[0], share[1],
                                op->getParentOfType<LoopLikeOpInterface>() != nullptr, mayShare);
      known.setName((isShared ? sharedKernelPrefix : kernelPrefix).str() +
                    op->getName().stripDialect().str() + "_" + std::to_string(functions.size()));
      known.setPrivate();
    }
    rewriter.replaceOpWithNewOp<func::CallOp>(op, known, arguments);
  }

private:
  Lowering &lowering;
  llvm::StringMap<func::FuncOp> functions;
};

} // namespace

std::string textForIree(ModuleOp module) {
  module.walk([](LinalgOp op) {
    IRRewriter rewriter(op);
    if (linalg::isElementwise(op) &&
        !isa<linalg::GenericOp, linalg::FillOp, linalg::CopyOp, linalg::MapOp, linalg::TransposeOp,
             linalg::BroadcastOp>(*op))
      static_cast<void>(linalg::generalizeNamedOp(rewriter, op));
  });
  std::string text;
  llvm::raw_string_ostream stream(text);
  module.print(stream);
  return text;
}

void outlineKernels(Lowering &lowering) {
  ModuleOp module = lowering.module();
  // MLIR copies strided buffers an element at a time, and only within the host's memory.
  module.walk([&](memref::CopyOp copy) {
    const auto from = dyn_cast<MemRefType>(copy.getSource().getType());
    const auto to = dyn_cast<MemRefType>(copy.getTarget().getType());
    if (from && to &&
        (lowering.isForGpu() || !from.getLayout().isIdentity() || !to.getLayout().isIdentity())) {
      IRRewriter rewriter(copy);
      rewriter.replaceOp(copy, linalg::makeMemRefCopyOp(rewriter, copy.getLoc(), copy.getSource(),
                                                        copy.getTarget()));
    }
  });
  SmallVector<LinalgOp> structured;
  SmallVector<Operation *> loops;
  module.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (auto linalgOp = dyn_cast<LinalgOp>(op); linalgOp && linalgOp.hasPureBufferSemantics())
      structured.push_back(linalgOp);
    else if (lowering.isForGpu() && isa<scf::ForOp, scf::ParallelOp>(op) &&
             op->getNumResults() == 0 && onlyComputes(op, true))
      loops.push_back(op);
    else if (!isa<gpu::LaunchOp, gpu::GPUModuleOp>(op))
      return WalkResult::advance();
    return WalkResult::skip();
  });
  SmallVector<Operation *> shared;
  // A check of each access would take the tracer's lock more often than the cores gain.
  if (!lowering.isForGpu() && lowering.job.tracing != Tracing::EveryAccess)
    module.walk([&](scf::ParallelOp loop) {
      if (isWorthSharing(loop))
        shared.push_back(loop);
    });
  Outliner outliner(lowering);
  for (const LinalgOp op : structured)
    outliner.outline(op,
                     llvm::none_of(shared, [&](Operation *loop) { return loop->isAncestor(op); }));
  for (Operation *loop : shared)
    outliner.outline(loop);
  llvm::for_each(loops, launchLoop);
}

} // namespace bufscope
