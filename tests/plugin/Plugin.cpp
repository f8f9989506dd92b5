// A small out-of-tree dialect and pass, built as a user would build them for `mlir-opt`.
#include <mlir/Dialect/Bufferization/IR/DstBufferizableOpInterfaceImpl.h>
#include <mlir/IR/BuiltinOps.h>
#include <mlir/Pass/Pass.h>
#include <mlir/Tools/Plugins/DialectPlugin.h>
#include <mlir/Tools/Plugins/PassPlugin.h>

namespace toy {

using namespace mlir;

/// `%r = "toy.bump"(%t)` adds one to each element of its destination.
class BumpOp : public Op<BumpOp, OpTrait::OneOperand, OpTrait::VariadicResults,
                         DestinationStyleOpInterface::Trait> {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(BumpOp)
  using Op::Op;

  static StringRef getOperationName() { return "toy.bump"; }
  static ArrayRef<StringRef> getAttributeNames() { return {}; }
  MutableOperandRange getDpsInitsMutable() { return {*this}; }
};

namespace {

struct Bufferizable : bufferization::DstBufferizableOpInterfaceExternalModel<Bufferizable, BumpOp> {
  static LogicalResult bufferize(Operation *op, RewriterBase &rewriter,
                                 const bufferization::BufferizationOptions &options,
                                 bufferization::BufferizationState &state) {
    const Value buffer =
        bufferization::getBuffer(rewriter, op->getOperand(0), options, state).value_or(Value());
    if (!buffer)
      return failure();
    rewriter.create(op->getLoc(), op->getName().getIdentifier(), buffer);
    bufferization::replaceOpWithBufferizedValues(rewriter, op, buffer);
    return success();
  }
};

class ToyDialect : public Dialect {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ToyDialect)

  explicit ToyDialect(MLIRContext *context)
      : Dialect(getDialectNamespace(), context, TypeID::get<ToyDialect>()) {
    addOperations<BumpOp>();
    BumpOp::attachInterface<Bufferizable>(*context);
  }
  static StringRef getDialectNamespace() { return "toy"; }
};

struct DropBumps : PassWrapper<DropBumps, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(DropBumps)

  StringRef getArgument() const override { return "toy-drop-bumps"; }
  void runOnOperation() override {
    getOperation().walk([](BumpOp op) { IRRewriter(op).replaceOp(op, op.getOperand()); });
  }
};

} // namespace
} // namespace toy

// MLIR looks for these two names, and returns the structs by value.
#pragma clang diagnostic ignored "-Wreturn-type-c-linkage"
extern "C" mlir::DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "toy", "1",
          [](mlir::DialectRegistry *registry) { registry->insert<toy::ToyDialect>(); }};
}

extern "C" mlir::PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "toy", "1",
          [] { const mlir::PassRegistration<toy::DropBumps> registered; }};
}
