#include "app/executor/Lowering.h"

#include <llvm/Support/xxhash.h>
#include <mlir/Dialect/Arith/Utils/Utils.h>
#include <mlir/Dialect/Func/IR/FuncOps.h>
#include <mlir/Dialect/LLVMIR/LLVMDialect.h>
#include <mlir/Parser/Parser.h>
#include <mlir/Pass/PassManager.h>
#include <mlir/Pass/PassRegistry.h>

#include <chrono>

namespace bufscope {
namespace {

using namespace mlir;

Result<Parameter> parameterOf(Type type) {
  const std::optional<Element> element = elementOf(getElementTypeOrSelf(type));
  const auto shaped = dyn_cast<ShapedType>(type);
  const Error refusal{"bufscope cannot pass a value of type " + typeText(type)};
  if (!element || (shaped && !isa<TensorType, BaseMemRefType>(type)))
    return refusal;
  Parameter parameter{.type = {*element}, .isTensor = isa<TensorType>(type)};
  if (!shaped)
    return parameter;
  parameter.kind = shaped.hasRank() ? Parameter::Kind::Ranked : Parameter::Kind::Unranked;
  if (shaped.hasRank())
    parameter.type.shape = shaped.getShape().vec();
  if (const auto buffer = dyn_cast<MemRefType>(type)) {
    const std::optional<Strided> layout = layoutOf(buffer);
    if (!layout)
      return refusal;
    parameter.layout = *layout;
  }
  return parameter;
}

} // namespace

static_assert(dynamic == ShapedType::kDynamic);

std::optional<Element> elementOf(Type type) { return elementNamed(typeText(type)); }

std::optional<Strided> layoutOf(MemRefType type) {
  SmallVector<std::int64_t> strides;
  std::int64_t offset = 0;
  if (failed(type.getStridesAndOffset(strides, offset)))
    return std::nullopt;
  return Strided{offset, type.getShape().vec(), {strides.begin(), strides.end()}};
}

std::vector<Signature> describeFunctions(ModuleOp module) {
  DenseSet<StringAttr> called;
  module.walk([&](CallOpInterface call) {
    if (const auto symbol = dyn_cast<SymbolRefAttr>(call.getCallableForCallee()))
      called.insert(symbol.getLeafReference());
  });
  std::vector<Signature> signatures;
  for (auto function : module.getOps<FunctionOpInterface>()) {
    if (function.isExternal() || !isa<func::FuncOp, LLVM::LLVMFuncOp>(*function))
      continue;
    Signature &signature =
        signatures.emplace_back(Signature{.name = function.getName().str(),
                                          .isPublic = function.isPublic(),
                                          .isCalled = called.contains(function.getNameAttr()),
                                          .isLowered = isa<LLVM::LLVMFuncOp>(*function)});
    auto describe = [&](ArrayRef<Type> types, std::vector<Parameter> &parameters) {
      for (const Type type : types) {
        if (const Result<Parameter> parameter = parameterOf(type))
          parameters.push_back(*parameter);
        else
          signature.obstacle = parameter.error().message;
      }
    };
    describe(function.getArgumentTypes(), signature.arguments);
    describe(function.getResultTypes(), signature.results);
  }
  return signatures;
}

Lowering::Lowering(MLIRContext &context, const Job &job, Outcome &outcome)
    : job(job), outcome(outcome), handler(&context, [this](mlir::Diagnostic &diagnostic) {
        if (diagnostic.getSeverity() == DiagnosticSeverity::Error && complaint.empty()) {
          complaint = diagnostic.str();
          complaintAt = opOf(diagnostic.getLocation());
        }
      }) {
  context.allowUnregisteredDialects();
  const Result<Mapping> file = job.bytecodePath.empty() ? Mapping() : Mapping::of(job.bytecodePath);
  if (file)
    root = parseSourceString<ModuleOp>(job.bytecodePath.empty() ? job.ir : file->bytes(), &context);
  else
    complaint = file.error().message;
  if (!root) {
    fail("the IR of this step cannot be read back: " + complaint);
    return;
  }
  if (!job.bytecodePath.empty())
    return;
  const Numbering ir(*root);
  for (const OpId id : ir.allOps().ids())
    ir[id]->setLoc(locationFor(id, context));
}

bool Lowering::has(StringRef prefix) const {
  return *this && module()
                      .walk([&](Operation *op) {
                        return op->getName().getStringRef().starts_with(prefix)
                                   ? WalkResult::interrupt()
                                   : WalkResult::advance();
                      })
                      .wasInterrupted();
}

void Lowering::fail(const std::string &message, Operation *at) {
  if (!*this)
    return;
  outcome.status = Status::Failed;
  outcome.error = message;
  outcome.errorOp = at ? opOf(at->getLoc()) : complaintAt;
}

void Lowering::step(StringRef name, function_ref<void()> work) {
  if (!*this)
    return;
  const auto start = std::chrono::steady_clock::now();
  work();
  if (!complaint.empty())
    fail("lowering failed in " + name.str() + ": " + complaint);
  LoweringStep &done = outcome.lowering.emplace_back(LoweringStep{
      name.str(), std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count()});
  if (job.keepsLoweredText && *this) {
    llvm::raw_string_ostream stream(done.text);
    module().print(
        stream,
        OpPrintingFlags().elideLargeElementsAttrs().elideLargeResourceString(64).assumeVerified());
    const std::uint64_t hash = llvm::xxh3_64bits(done.text);
    if (std::exchange(lastText, hash) == hash)
      done.text.clear();
  }
}

bool Lowering::runOn(ModuleOp target, StringRef pass) {
  PassManager manager(target.getContext(), ModuleOp::getOperationName(),
                      OpPassManager::Nesting::Implicit);
  // A scope is invalid from when its loops become blocks until it is lowered itself.
  manager.enableVerifier(!has("memref.alloca_scope"));
  llvm::raw_string_ostream errors(complaint);
  return succeeded(parsePassPipeline(pass, manager, errors)) && succeeded(manager.run(target));
}

void Lowering::run(std::initializer_list<StringRef> passes) {
  for (const StringRef pass : passes)
    step(pass, [&] {
      if (!runOn(module(), pass) && complaint.empty())
        complaint = "the pass gave no reason";
    });
}

void Lowering::attempt(StringRef pass) {
  step(pass, [&] {
    OwningOpRef<ModuleOp> copy = module().clone();
    if (runOn(*copy, pass))
      root = std::move(copy);
    complaint.clear();
    complaintAt = {};
  });
}

Operation *Lowering::callHook(OpBuilder &builder, Location location, StringRef name,
                              ArrayRef<OpFoldResult> arguments, int results) const {
  auto hook = module().lookupSymbol<func::FuncOp>(name);
  if (!hook) {
    auto indices = [&](std::size_t count) {
      return SmallVector<Type>(count, builder.getIndexType());
    };
    OpBuilder top = OpBuilder::atBlockBegin(module().getBody());
    hook = func::FuncOp::create(
        top, location, name, builder.getFunctionType(indices(arguments.size()), indices(results)));
    hook.setPrivate();
  }
  return func::CallOp::create(builder, location, hook,
                              getValueOrCreateConstantIndexOp(builder, location, arguments));
}

} // namespace bufscope
