// Turns the tensors that a step still has into buffers.
#include "app/executor/Lowering.h"
#include "core/engine/ir/Buffers.h"

#include <mlir/Dialect/Affine/IR/AffineOps.h>
#include <mlir/Dialect/Arith/Utils/Utils.h>
#include <mlir/Dialect/Bufferization/IR/Bufferization.h>
#include <mlir/Dialect/Bufferization/Transforms/OneShotAnalysis.h>
#include <mlir/Dialect/Bufferization/Transforms/OneShotModuleBufferize.h>
#include <mlir/Dialect/Func/IR/FuncOps.h>
#include <mlir/Dialect/Linalg/Transforms/Transforms.h>
#include <mlir/Dialect/Utils/IndexingUtils.h>

namespace bufscope {
namespace {

using namespace mlir;
using bufferization::ToBufferOp;
using bufferization::ToTensorOp;

/// Replaces `op` by a generic that computes each element of `destination` from its indices.
void generate(Operation *op, Value destination,
              function_ref<Value(OpBuilder &, SmallVector<Value>)> element) {
  IRRewriter rewriter(op);
  const auto rank = cast<ShapedType>(destination.getType()).getRank();
  rewriter.replaceOpWithNewOp<linalg::GenericOp>(
      op, destination.getType(), ValueRange(), destination, rewriter.getMultiDimIdentityMap(rank),
      SmallVector<utils::IteratorType>(rank, utils::IteratorType::parallel),
      [&](OpBuilder &builder, Location at, ValueRange) {
        SmallVector<Value> indices;
        for (std::int64_t axis = 0; axis < rank; ++axis)
          indices.push_back(linalg::IndexOp::create(builder, at, axis));
        linalg::YieldOp::create(builder, at, element(builder, indices));
      });
}

void expand(linalg::PackOp pack) {
  const Location at = pack.getLoc();
  generate(pack, pack.getDest(), [&](OpBuilder &builder, SmallVector<Value> indices) {
    const SmallVector<Value> inner(indices.begin() + pack.getSourceRank(), indices.end());
    indices.truncate(pack.getSourceRank());
    if (!pack.getOuterDimsPerm().empty())
      applyPermutationToVector(indices, invertPermutationVector(pack.getOuterDimsPerm()));
    Value isInside = arith::ConstantIntOp::create(builder, at, 1, 1);
    for (const auto [axis, tile, within] :
         llvm::zip(pack.getInnerDimsPos(), pack.getMixedTiles(), inner)) {
      ArithBuilder calc(builder, at);
      indices[axis] = calc.add(
          calc.mul(indices[axis], getValueOrCreateConstantIndexOp(builder, at, tile)), within);
      isInside =
          calc._and(isInside, calc.slt(indices[axis],
                                       tensor::DimOp::create(builder, at, pack.getSource(), axis)));
    }
    auto read = [&](OpBuilder &inside) -> Value {
      return tensor::ExtractOp::create(inside, at, pack.getSource(), indices);
    };
    if (!pack.getPaddingValue())
      return read(builder);
    return Value(
        scf::IfOp::create(
            builder, at, isInside,
            [&](OpBuilder &inside, Location) { scf::YieldOp::create(inside, at, read(inside)); },
            [&](OpBuilder &outside, Location) {
              scf::YieldOp::create(outside, at, pack.getPaddingValue());
            })
            .getResult(0));
  });
}

void expand(linalg::UnPackOp unpack) {
  const Location at = unpack.getLoc();
  generate(unpack, unpack.getDest(), [&](OpBuilder &builder, SmallVector<Value> indices) -> Value {
    SmallVector<Value> inner;
    for (const auto [axis, tile] : llvm::zip(unpack.getInnerDimsPos(), unpack.getMixedTiles())) {
      const Value size = getValueOrCreateConstantIndexOp(builder, at, tile);
      inner.push_back(arith::RemUIOp::create(builder, at, indices[axis], size));
      indices[axis] = arith::DivUIOp::create(builder, at, indices[axis], size);
    }
    if (!unpack.getOuterDimsPerm().empty())
      applyPermutationToVector(indices, unpack.getOuterDimsPerm());
    indices.append(inner);
    return tensor::ExtractOp::create(builder, at, unpack.getSource(), indices);
  });
}

/// One-Shot cannot bufferize these, or nothing could lower what it makes of them.
void expandCompoundOps(ModuleOp module) {
  module.walk([](Operation *op) {
    if (auto pack = dyn_cast<linalg::PackOp>(op)) {
      expand(pack);
    } else if (auto unpack = dyn_cast<linalg::UnPackOp>(op)) {
      expand(unpack);
    } else if (auto softmax = dyn_cast<linalg::SoftmaxOp>(op);
               softmax && softmax.hasPureTensorSemantics()) {
      IRRewriter rewriter(op);
      if (const auto parts = softmax.decomposeOperation(rewriter); succeeded(parts))
        rewriter.replaceOp(op, *parts);
    }
  });
}

bool mayWrite(OpOperand &operand, const bufferization::AnalysisState &state) {
  Operation *op = operand.getOwner();
  // Asking a call is what crashes MLIR's own `copy-before-write`.
  if (isa<CallOpInterface, ToBufferOp>(op))
    return true;
  // The threads of an scf.forall have to share the buffer that they insert into.
  return !isa<scf::InParallelOp>(op->getParentOp()) && state.bufferizesToMemoryWrite(operand);
}

/// After this no decision of One-Shot can matter, since nothing else can see what an op writes.
void copyBeforeEachWrite(ModuleOp module) {
  const bufferization::BufferizationOptions options;
  const bufferization::AnalysisState state(options);
  SmallVector<OpOperand *> writes;
  module.walk([&](bufferization::BufferizableOpInterface op) {
    for (OpOperand &operand : op->getOpOperands())
      if (isa<RankedTensorType>(operand.get().getType()) && mayWrite(operand, state))
        writes.push_back(&operand);
  });
  for (OpOperand *write : writes) {
    Operation *op = write->getOwner();
    OpBuilder builder(isa<vector::MaskOp>(op->getParentOp()) ? op->getParentOp() : op);
    const Value old = write->get();
    Operation *own =
        old.getDefiningOp<tensor::EmptyOp>()
            ? builder.clone(*old.getDefiningOp())
            : bufferization::AllocTensorOp::create(
                  builder, op->getLoc(), cast<RankedTensorType>(old.getType()), ValueRange(), old)
                  .getOperation();
    write->set(own->getResult(0));
  }
}

void bufferizeInPlace(ModuleOp module) {
  bufferization::OneShotBufferizationOptions options;
  options.bufferizeFunctionBoundaries = true;
  options.allowReturnAllocsFromLoops = true;
  options.setFunctionBoundaryTypeConversion(bufferization::LayoutMapOption::IdentityLayoutMap);
  bufferization::BufferizationState state;
  if (failed(bufferization::bufferizeModuleOp(module, options, state)))
    module.emitError("the remaining tensors cannot be bufferized");
}

enum class Tensors : std::uint8_t { None, AtBoundaries, Inside };

Tensors tensorsIn(ModuleOp module) {
  Tensors found = Tensors::None;
  module.walk([&](Operation *op) {
    auto function = dyn_cast<func::FuncOp>(op);
    const bool hasTensors =
        function
            ? llvm::any_of(function.getArgumentTypes(), llvm::IsaPred<TensorType>)
            : llvm::any_of(op->getOperands(), isTensor) || llvm::any_of(op->getResults(), isTensor);
    if (hasTensors)
      found = std::max(found,
                       isa<func::FuncOp, func::CallOp, func::ReturnOp, ToTensorOp, ToBufferOp>(op)
                           ? Tensors::AtBoundaries
                           : Tensors::Inside);
  });
  return found;
}

bool allocatesInLoop(ModuleOp module) {
  bool found = false;
  module.walk(
      [&](memref::AllocOp op) { found = found || op->getParentOfType<LoopLikeOpInterface>(); });
  return found;
}

} // namespace

void bufferizeRest(Lowering &lowering) {
  const Tensors tensors = lowering ? tensorsIn(lowering.module()) : Tensors::None;
  if (tensors == Tensors::None)
    return;
  const Finish finish = lowering.job.finish;
  const bool managesMemory = lowering.has("memref.alloc") || lowering.has("memref.dealloc");
  if (lowering.has("tosa."))
    lowering.run({"func.func(tosa-to-linalg-named,tosa-to-linalg,tosa-to-tensor,tosa-to-arith)",
                  "tosa-to-scf"});
  if (lowering.has("linalg.pack") || lowering.has("linalg.unpack") ||
      lowering.has("linalg.softmax"))
    lowering.step("expand pack, unpack and softmax", [&] { expandCompoundOps(lowering.module()); });
  lowering.run({"convert-elementwise-to-linalg"});

  if (finish == Finish::InPlace ||
      (tensors == Tensors::AtBoundaries && finish != Finish::Reference)) {
    lowering.run({"empty-tensor-to-alloc-tensor"});
    lowering.step("bufferize in place", [&] { bufferizeInPlace(lowering.module()); });
    return;
  }
  if (finish == Finish::Reference)
    lowering.step("copy before each write", [&] { copyBeforeEachWrite(lowering.module()); });
  // One-Shot leaves these at the edge of what it has bufferized, and then refuses them itself.
  lowering.module().walk([](ToTensorOp op) { op.setRestrict(true); });
  lowering.run({"one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops "
                "function-boundary-type-conversion=identity-layout-map}"});
  if (!managesMemory && (finish == Finish::OneShot || allocatesInLoop(lowering.module())))
    lowering.attempt("buffer-deallocation-pipeline");
}

} // namespace bufscope
