// The order of the steps from the user's IR to the LLVM dialect.
#include "app/executor/Lowering.h"
#include "core/engine/ir/Buffers.h"

#include <llvm/Support/FileSystem.h>
#include <mlir/Conversion/LLVMCommon/MemRefBuilder.h>
#include <mlir/Conversion/LLVMCommon/TypeConverter.h>
#include <mlir/Dialect/Func/IR/FuncOps.h>
#include <mlir/Dialect/GPU/IR/GPUDialect.h>
#include <mlir/Dialect/LLVMIR/LLVMDialect.h>
#include <mlir/Dialect/Linalg/Transforms/Transforms.h>
#include <mlir/Dialect/Math/IR/Math.h>
#include <mlir/Dialect/Math/Transforms/Passes.h>
#include <mlir/IR/DialectResourceBlobManager.h>
#include <mlir/Transforms/GreedyPatternRewriteDriver.h>

namespace bufscope {
namespace {

using namespace mlir;

std::optional<Global> contentOf(memref::GlobalOp op) {
  const std::optional<Element> element = elementOf(op.getType().getElementType());
  if (!element || op.isExternal() || !op.getType().getLayout().isIdentity())
    return std::nullopt;
  Global global{.bytes = op.getType().getNumElements() * infoOf(*element).bytes,
                .isConstant = op.getConstant()};
  ArrayRef<char> raw;
  if (auto dense = dyn_cast<DenseElementsAttr>(op.getInitialValueAttr())) {
    // MLIR packs eight of these into a byte, and LLVM does not.
    if (*element == Element::I1)
      llvm::append_range(global.data, dense.getValues<bool>());
    else
      raw = dense.getRawData();
  } else if (auto resource = dyn_cast<DenseResourceElementsAttr>(op.getInitialValueAttr())) {
    raw = resource.getData();
    if (std::ssize(raw) != global.bytes)
      op.emitOpError("has a resource whose data is not in the file");
  } else if (!op.isUninitialized()) {
    return std::nullopt;
  }
  global.data.append(raw.begin(), raw.end());
  return global;
}

void findEntry(Lowering &lowering) {
  const Signature &wanted = lowering.job.entry;
  for (const Signature &found : describeFunctions(lowering.module()))
    if (found.name == wanted.name) {
      lowering.outcome.program.entry = found.isLowered ? wanted : found;
      return;
    }
  lowering.fail("there is no function @" + wanted.name + " at this step");
}

void keepOffTheHost(Lowering &lowering) {
  lowering.module().walk([&](Operation *op) {
    auto call = dyn_cast<func::CallOp>(op);
    if (call && llvm::any_of(op->getOperands(), isBuffer) &&
        lowering.module().lookupSymbol<func::FuncOp>(call.getCallee()).isExternal())
      lowering.fail("@" + call.getCallee().str() +
                        " takes a buffer in the host's memory; choose "
                        "a function that returns its results with --entry",
                    op);
    else if (isa<memref::GetGlobalOp>(op) ||
             (isa<memref::CopyOp, func::ReturnOp>(op) &&
              llvm::any_of(op->getOperandTypes(), llvm::IsaPred<UnrankedMemRefType>)))
      lowering.fail("this " + op->getName().getStringRef().str() + " cannot use a GPU's memory",
                    op);
    else if (auto stack = dyn_cast<memref::AllocaOp>(op); stack &&
                                                          !op->getParentOfType<gpu::LaunchOp>() &&
                                                          !op->getParentOfType<gpu::GPUModuleOp>())
      IRRewriter(op).replaceOpWithNewOp<memref::AllocOp>(
          op, stack.getType(), stack.getDynamicSizes(), stack.getSymbolOperands(),
          stack.getAlignmentAttr());
  });
}

/// Leaves only what a GPU has instructions for, so that no CUDA toolkit is needed.
void approximateMath(ModuleOp module) {
  SmallVector<Operation *> ops;
  module.walk([&](Operation *op) {
    if (isa_and_present<math::MathDialect>(op->getDialect()))
      ops.push_back(op);
  });
  RewritePatternSet patterns(module.getContext());
  populateMathPolynomialApproximationPatterns(patterns);
  math::populateExpansionPatterns(patterns,
                                  {"fpowi", "powf", "exp2", "tan", "sinh", "cosh", "rsqrt"});
  static_cast<void>(applyOpPatternsGreedily(
      ops, std::move(patterns),
      GreedyRewriteConfig().setStrictness(GreedyRewriteStrictness::ExistingAndNewOps)));
}

/// Returns a call to NVIDIA's libdevice that no intrinsic can replace, if there is one.
LLVM::CallOp useIntrinsics(ModuleOp module) {
  static const llvm::StringMap<StringRef> intrinsics = {
      {"fabs", "fabs"},   {"floor", "floor"},       {"ceil", "ceil"},  {"sqrt", "sqrt"},
      {"fma", "fma"},     {"copysign", "copysign"}, {"rint", "rint"},  {"round", "round"},
      {"trunc", "trunc"}, {"fmax", "maxnum"},       {"fmin", "minnum"}};
  LLVM::CallOp left;
  module.walk([&](LLVM::CallOp call) {
    StringRef name = call.getCallee().value_or("");
    if (!name.consume_front("__nv_"))
      return;
    name.consume_back("f");
    if (!intrinsics.contains(name)) {
      left = call;
      return;
    }
    IRRewriter rewriter(call);
    rewriter.replaceOpWithNewOp<LLVM::CallIntrinsicOp>(
        call, call.getResult().getType(), rewriter.getStringAttr("llvm." + intrinsics.lookup(name)),
        call.getArgOperands());
  });
  return left;
}

std::string findToolkit() {
  const char *chosen = std::getenv("CUDA_HOME");
  const std::string folder = chosen ? chosen : "/usr/local/cuda";
  return llvm::sys::fs::exists(folder + "/nvvm/libdevice/libdevice.10.bc") ? folder : "";
}

void compileKernels(Lowering &lowering) {
  lowering.run({"gpu-launch-sink-index-computations", "gpu-kernel-outlining", "convert-scf-to-cf",
                "nvvm-attach-target{chip=sm_80 features=+ptx80 O=3}",
                "gpu.module(convert-gpu-to-nvvm,reconcile-unrealized-casts)"});
  std::string toolkit;
  lowering.step("use intrinsics for libdevice", [&] {
    LLVM::CallOp left = useIntrinsics(lowering.module());
    toolkit = left ? findToolkit() : "";
    if (left && toolkit.empty())
      lowering.fail(left.getCallee()->str() + " is in NVIDIA's libdevice; install the CUDA "
                                              "toolkit, and set CUDA_HOME to its folder",
                    left);
  });
  lowering.run(
      {"gpu-to-llvm", "reconcile-unrealized-casts",
       "gpu-module-to-binary{format=isa" + (toolkit.empty() ? "" : " toolkit=" + toolkit) + "}"});
  if (lowering)
    for (auto binary : lowering.module().getOps<gpu::BinaryOp>())
      lowering.outcome.kernels.push_back(
          {binary.getName().str(),
           cast<gpu::ObjectAttr>(binary.getObjects()[0]).getObject().getValue().rtrim('\0').str()});
}

void refuseLeftovers(Lowering &lowering) {
  Operation *left = nullptr;
  lowering.module().walk([&](Operation *op) {
    const bool isLowered = isa<ModuleOp, gpu::BinaryOp>(op) ||
                           op->getName().getDialectNamespace() == "llvm" ||
                           (lowering.isForGpu() && isa<gpu::LaunchFuncOp>(op));
    // Casts are only left around some other op.
    if (!isLowered && (!left || isa<UnrealizedConversionCastOp>(left)))
      left = op;
  });
  if (left)
    lowering.fail("bufscope cannot lower " + left->getName().getStringRef().str() +
                      " for this device; add passes that do",
                  left);
}

} // namespace

void dropUnreached(Lowering &lowering) {
  ModuleOp module = lowering.module();
  for (Operation &op : llvm::make_early_inc_range(*module.getBody()))
    if (op.getName().getDialectNamespace() == "transform" ||
        op.hasAttr("transform.with_named_sequence"))
      op.erase();
  for (auto function : module.getOps<func::FuncOp>())
    function.setVisibility(function.getName() == lowering.job.entry.name
                               ? SymbolTable::Visibility::Public
                               : SymbolTable::Visibility::Private);
  lowering.run({"symbol-dce"});
}

void extractGlobals(Lowering &lowering) {
  ModuleOp module = lowering.module();
  std::vector<Global> &globals = lowering.outcome.program.globals;
  llvm::StringMap<std::int64_t> indices;
  for (auto op : llvm::make_early_inc_range(module.getOps<memref::GlobalOp>()))
    if (std::optional<Global> global = contentOf(op)) {
      indices[op.getName()] = std::ssize(globals);
      globals.push_back(std::move(*global));
      op.erase();
    }
  const LLVMTypeConverter converter(module.getContext());
  module.walk([&](memref::GetGlobalOp op) {
    if (!indices.contains(op.getName()))
      return;
    IRRewriter rewriter(op);
    const Location at = op.getLoc();
    Value address = lowering
                        .callHook(rewriter, at, "bufscopeGlobal",
                                  {rewriter.getIndexAttr(indices[op.getName()])}, 1)
                        ->getResult(0);
    address = arith::IndexCastOp::create(rewriter, at, rewriter.getI64Type(), address);
    address =
        LLVM::IntToPtrOp::create(rewriter, at, rewriter.getType<LLVM::LLVMPointerType>(), address);
    const Value descriptor =
        MemRefDescriptor::fromStaticShape(rewriter, at, converter, op.getType(), address);
    rewriter.replaceOpWithNewOp<UnrealizedConversionCastOp>(op, op.getType(), descriptor);
  });
}

void lowerToLlvm(Lowering &lowering) {
  if (!lowering)
    return;
  auto runIf = [&](StringRef prefix, std::initializer_list<StringRef> passes) {
    if (lowering.has(prefix))
      lowering.run(passes);
  };
  lowering.module()
      .getContext()
      ->loadDialect<func::FuncDialect, arith::ArithDialect, scf::SCFDialect, memref::MemRefDialect,
                    linalg::LinalgDialect, gpu::GPUDialect, LLVM::LLVMDialect,
                    vector::VectorDialect, bufferization::BufferizationDialect,
                    math::MathDialect>();
  dropUnreached(lowering);
  const bool isWatched = lowering.job.tracing != Tracing::Off && !lowering.has("llvm.call") &&
                         !lowering.has("llvm.store");
  lowering.outcome.program.isWatched = isWatched;
  if (isWatched && lowering.has("bufferization.to_tensor"))
    lowering.step("watch restrict buffers", [&] { watchRestrictBuffers(lowering); });
  bufferizeRest(lowering);
  runIf("bufferization.", {"bufferization-lower-deallocations", "convert-bufferization-to-memref"});
  runIf("memref.realloc", {"expand-realloc"});
  runIf("affine.", {"lower-affine"});
  runIf("scf.forall", {"scf-forall-to-parallel"});
  runIf("vector.mask", {"func.func(lower-vector-mask)"});
  if (lowering)
    findEntry(lowering);
  lowering.step("watch buffers", [&] { watchBuffers(lowering); });
  lowering.step("take out globals", [&] { extractGlobals(lowering); });
  if (lowering.isForGpu())
    lowering.step("move buffers to the GPU", [&] { keepOffTheHost(lowering); });
  if (lowering.has("linalg.softmax"))
    lowering.step("expand softmax", [&] { expandSoftmax(lowering.module()); });
  lowering.step("outline kernels", [&] { outlineKernels(lowering); });
  runIf("linalg.", {"convert-linalg-to-loops"});
  // Without unrolling, each transfer would put a buffer on the stack.
  runIf("vector.",
        {"func.func(lower-vector-multi-reduction)", "convert-vector-to-scf{full-unroll}"});
  runIf("complex.", {"convert-complex-to-standard"});
  if (lowering.isForGpu() && lowering.has("math."))
    lowering.step("approximate math", [&] { approximateMath(lowering.module()); });
  runIf("math.ipowi", {"convert-math-to-funcs{min-width-of-fpowi-exponent=128}"});
  runIf("math.fpowi", {"math-expand-ops{ops=fpowi}"});
  runIf("memref.reshape", {"memref-expand"});
  lowering.run({"expand-strided-metadata", "lower-affine", "arith-expand"});
  runIf("vector.", {"convert-vector-to-llvm"});
  if (lowering.isForGpu())
    compileKernels(lowering);
  lowering.run({"convert-scf-to-cf"});
  runIf("math.", {"convert-math-to-llvm"});
  runIf("math.", {"convert-math-to-libm"});
  lowering.run({"convert-to-llvm", "reconcile-unrealized-casts"});
  if (lowering)
    refuseLeftovers(lowering);
}

} // namespace bufscope
