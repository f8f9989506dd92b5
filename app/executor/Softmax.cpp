// MLIR can take `linalg.softmax` apart only on tensors, and only by allocating.
#include "app/executor/Lowering.h"

#include <mlir/Dialect/Linalg/Transforms/Transforms.h>
#include <mlir/Dialect/Math/IR/Math.h>

namespace bufscope {
namespace {

using namespace mlir;

void expand(linalg::SoftmaxOp op) {
  IRRewriter builder(op);
  const Location at = op.getLoc();
  const Value zero = arith::ConstantIndexOp::create(builder, at, 0);
  const Value one = arith::ConstantIndexOp::create(builder, at, 1);
  SmallVector<Value> sizes = getValueOrCreateConstantIndexOp(
      builder, at, memref::getMixedSizes(builder, at, op.getInput()));
  const Value length = std::exchange(sizes[op.getDimension()], one);
  auto rows = scf::ParallelOp::create(builder, at, SmallVector<Value>(sizes.size(), zero), sizes,
                                      SmallVector<Value>(sizes.size(), one));
  builder.setInsertionPointToStart(rows.getBody());
  SmallVector<Value> indices = rows.getInductionVars();

  auto load = [&](Value buffer) -> Value {
    return memref::LoadOp::create(builder, at, buffer, indices);
  };
  auto store = [&](Value value) {
    memref::StoreOp::create(builder, at, value, op.getOutput(), indices);
  };
  auto along = [&](double first, function_ref<Value(Value)> next) {
    const Value start = arith::ConstantOp::create(
        builder, at, builder.getFloatAttr(getElementTypeOrSelf(op.getInput()), first));
    auto loop = scf::ForOp::create(builder, at, zero, length, one, start);
    const OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPointToStart(loop.getBody());
    indices[op.getDimension()] = loop.getInductionVar();
    scf::YieldOp::create(builder, at, next(loop.getRegionIterArg(0)));
    return Value(loop.getResult(0));
  };
  const Value most = along(-std::numeric_limits<double>::infinity(), [&](Value soFar) -> Value {
    return arith::MaxNumFOp::create(builder, at, soFar, load(op.getInput()));
  });
  const Value sum = along(0, [&](Value soFar) -> Value {
    const Value power = math::ExpOp::create(
        builder, at, arith::SubFOp::create(builder, at, load(op.getInput()), most));
    store(power);
    return arith::AddFOp::create(builder, at, soFar, power);
  });
  along(0, [&](Value unused) {
    store(arith::DivFOp::create(builder, at, load(op.getOutput()), sum));
    return unused;
  });
  builder.eraseOp(op);
}

} // namespace

void expandSoftmax(ModuleOp module) {
  module.walk([](linalg::SoftmaxOp op) {
    if (op.hasPureBufferSemantics() && isa<FloatType>(getElementTypeOrSelf(op.getInput())))
      expand(op);
  });
}

} // namespace bufscope
