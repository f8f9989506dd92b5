#include "app/executor/Native.h"

#include "core/runtime/MemoryFile.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/ExecutionEngine/Orc/JITTargetMachineBuilder.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/Support/DynamicLibrary.h>
#include <llvm/Support/Parallel.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <mlir/ExecutionEngine/ExecutionEngine.h>
#include <mlir/ExecutionEngine/OptUtils.h>
#include <mlir/Target/LLVMIR/Export.h>

extern "C" void bufscopeShare(void (*kernel)(void *, std::int64_t, std::int64_t), void *slots) {
  const std::int64_t parts = llvm::parallel::strategy.compute_thread_count();
  llvm::parallel::TaskGroup group;
  for (std::int64_t part = 1; part < parts; ++part)
    group.spawn([=] { kernel(slots, part, parts); });
  kernel(slots, 0, parts);
}

namespace bufscope {
namespace {

using namespace llvm;

Value *slotAt(IRBuilder<> &builder, Value *slots, std::size_t index) {
  return builder.CreateConstGEP1_64(builder.getInt8Ty(), slots, index * slotBytes);
}

/// Starts a function whose first argument points to the first `count` arguments for `callee`.
SmallVector<Value *> unpackInto(IRBuilder<> &builder, Function &callee, std::size_t count,
                                const Twine &name, ArrayRef<Type *> parameters) {
  Function *function = Function::Create(FunctionType::get(builder.getVoidTy(), parameters, false),
                                        GlobalValue::InternalLinkage, name, callee.getParent());
  builder.SetInsertPoint(BasicBlock::Create(callee.getContext(), "", function));
  SmallVector<Value *> arguments;
  for (std::size_t i = 0; i < count; ++i)
    arguments.push_back(
        builder.CreateLoad(callee.getArg(i)->getType(), slotAt(builder, function->getArg(0), i)));
  return arguments;
}

void shareAmongCores(Function &kernel) {
  IRBuilder<> builder(kernel.getContext());
  const SmallVector<User *> calls(kernel.users());
  const std::size_t count = kernel.arg_size() - 2;
  if (any_of(kernel.args(),
             [](const Argument &argument) { return argument.getType()->isVectorTy(); }))
    return;
  SmallVector<Value *> arguments =
      unpackInto(builder, kernel, count, kernel.getName() + ".part",
                 {builder.getPtrTy(), builder.getInt64Ty(), builder.getInt64Ty()});
  Function *part = builder.GetInsertBlock()->getParent();
  arguments.append({part->getArg(1), part->getArg(2)});
  builder.CreateCall(&kernel, arguments);
  builder.CreateRetVoid();
  Module &module = *kernel.getParent();
  const FunctionCallee share = module.getOrInsertFunction("bufscopeShare", builder.getVoidTy(),
                                                          builder.getPtrTy(), builder.getPtrTy());
  // A shared kernel calls no other, so one set of slots serves all of its calls.
  Type *room = llvm::ArrayType::get(builder.getInt8Ty(), count * slotBytes);
  auto *slots =
      cast<GlobalVariable>(module.getOrInsertGlobal((kernel.getName() + ".slots").str(), room));
  slots->setInitializer(Constant::getNullValue(room));
  slots->setLinkage(GlobalValue::InternalLinkage);
  slots->setAlignment(Align(slotBytes));
  for (User *user : calls) {
    auto *call = cast<CallInst>(user);
    builder.SetInsertPoint(call);
    for (std::size_t i = 0; i < count; ++i)
      if (!kernel.getArg(i)->use_empty())
        builder.CreateStore(call->getArgOperand(i), slotAt(builder, slots, i));
    builder.CreateCall(share, {part, slots});
    call->eraseFromParent();
  }
}

/// The host cannot touch a GPU's memory, so the runner does it.
Result<Done> redirectAccesses(Function &function) {
  const DataLayout &layout = function.getDataLayout();
  auto isOnHost = [](Value *pointer) {
    return isa<AllocaInst, GlobalValue>(getUnderlyingObject(pointer));
  };
  for (Instruction &access : make_early_inc_range(instructions(function))) {
    if (auto *intrinsic = dyn_cast<IntrinsicInst>(&access);
        isa<AtomicRMWInst, AtomicCmpXchgInst>(access) ||
        (intrinsic && intrinsic->getCalledFunction()->getName().starts_with("llvm.masked")))
      return bufscope::Error{
          "a masked or atomic access outside a kernel cannot reach a GPU's memory"};
    Value *pointer = getLoadStorePointerOperand(&access);
    if (!pointer || isOnHost(pointer))
      continue;
    Type *type = getLoadStoreType(&access);
    IRBuilder<> builder(&function.getEntryBlock().front());
    Value *staged = builder.CreateAlloca(type);
    builder.SetInsertPoint(&access);
    auto *store = dyn_cast<StoreInst>(&access);
    if (store)
      builder.CreateStore(store->getValueOperand(), staged);
    builder.CreateCall(function.getParent()->getOrInsertFunction(
                           store ? "bufscopeStore" : "bufscopeLoad", builder.getVoidTy(),
                           builder.getPtrTy(), builder.getPtrTy(), builder.getInt64Ty()),
                       {staged, pointer, builder.getInt64(layout.getTypeStoreSize(type))});
    if (!store)
      access.replaceAllUsesWith(builder.CreateLoad(type, staged));
    access.eraseFromParent();
  }
  return Done{};
}

std::size_t slotCount(const Signature &entry) {
  std::size_t count = 0;
  for (const Parameter &argument : entry.arguments)
    count += argument.kind == Parameter::Kind::Ranked     ? 3 + 2 * argument.type.shape.size()
             : argument.kind == Parameter::Kind::Unranked ? 2
                                                          : 1;
  return count;
}

Result<Done> prepare(Module &module, const Signature &entry, bool isForGpu) {
  Function *callee = module.getFunction(entry.name);
  if (!callee || callee->arg_size() != slotCount(entry))
    return bufscope::Error{"@" + entry.name +
                           " was not lowered with MLIR's default calling convention"};
  for (const auto &[from, to] : {std::pair{"malloc", "bufscopeMalloc"},
                                 {"free", "bufscopeFree"},
                                 {"aligned_alloc", "bufscopeAlignedAlloc"}})
    if (Function *function = module.getFunction(from); function && function->isDeclaration())
      function->setName(to);
  for (Function *function : to_vector(make_pointer_range(module))) {
    if (function->isDeclaration())
      continue;
    function->setLinkage(GlobalValue::InternalLinkage);
    if (isForGpu) {
      BUFSCOPE_TRY(redirected, redirectAccesses(*function));
    } else if (function->getName().starts_with(sharedKernelPrefix)) {
      shareAmongCores(*function);
    }
    // A copy in each caller would undo what sharing it saves in compile time.
    if (function->getName().starts_with(kernelPrefix))
      function->addFnAttr(Attribute::NoInline);
  }
  IRBuilder<> builder(module.getContext());
  const SmallVector<Value *> arguments =
      unpackInto(builder, *callee, callee->arg_size(), entryPointName,
                 {builder.getPtrTy(), builder.getPtrTy()});
  Function *outer = builder.GetInsertBlock()->getParent();
  outer->setLinkage(GlobalValue::ExternalLinkage);
  if (Value *result = builder.CreateCall(callee, arguments); !result->getType()->isVoidTy())
    builder.CreateStore(result, outer->getArg(1));
  builder.CreateRetVoid();
  return Done{};
}

Result<std::unique_ptr<Module>> translate(mlir::Operation *root, LLVMContext &context,
                                          TargetMachine &machine, const Signature &entry,
                                          bool isForGpu) {
  std::unique_ptr<Module> module = mlir::translateModuleToLLVMIR(root, context);
  if (!module)
    return bufscope::Error{"the lowered IR cannot be translated to LLVM IR"};
  mlir::ExecutionEngine::setupTargetTripleAndDataLayout(module.get(), &machine);
  BUFSCOPE_TRY(prepared, prepare(*module, entry, isForGpu));
  if (llvm::Error error =
          mlir::makeOptimizingTransformer(isForGpu ? 1 : 2, 0, &machine)(module.get()))
    return bufscope::Error{toString(std::move(error))};
  return module;
}

template <class T> Result<T> resultOf(Expected<T> expected) {
  if (!expected)
    return bufscope::Error{toString(expected.takeError())};
  return std::move(*expected);
}

Result<orc::JITTargetMachineBuilder> hostMachine() {
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  return resultOf(orc::JITTargetMachineBuilder::detectHost());
}

Result<std::string> link(StringRef object) {
  ErrorOr<std::string> linker = sys::findProgramByName("ld.lld", {BUFSCOPE_LLVM_TOOLS});
  linker = linker ? linker : sys::findProgramByName("ld.lld");
  if (!linker)
    return bufscope::Error{"compiling for a GPU needs the linker ld.lld; install lld-22"};
  BUFSCOPE_TRY(input, MemoryFile::holding(object));
  BUFSCOPE_TRY(output, MemoryFile::holding());
  const std::string outputPath = output.path();
  if (sys::ExecuteAndWait(*linker, {"ld.lld", "-shared", input.path(), "-o", "-"}, std::nullopt,
                          {std::nullopt, StringRef(outputPath), std::nullopt}) != 0)
    return bufscope::Error{*linker + " could not link the host's side of the program"};
  BUFSCOPE_TRY(linked, Mapping::of(outputPath));
  return std::string(linked.bytes());
}

} // namespace

Result<EntryPoint> compileForHost(mlir::Operation *module, const Signature &entry) {
  BUFSCOPE_TRY(host, hostMachine());
  BUFSCOPE_TRY(machine, resultOf(host.createTargetMachine()));
  // The names without a version come only with the development package.
  for (const char *library : {"libmlir_runner_utils.so.22.1", "libmlir_c_runner_utils.so.22.1"})
    sys::DynamicLibrary::LoadLibraryPermanently(
        (std::string(BUFSCOPE_LLVM_LIBRARIES "/") + library).c_str());

  std::optional<bufscope::Error> problem;
  auto build = [&, target = machine.get()](mlir::Operation *root,
                                           LLVMContext &context) -> std::unique_ptr<Module> {
    Result<std::unique_ptr<Module>> built = translate(root, context, *target, entry, false);
    if (!built) {
      problem = built.error();
      return nullptr;
    }
    for (const Function &function : **built)
      if (function.isDeclaration() && !function.isIntrinsic() && !function.use_empty() &&
          !sys::DynamicLibrary::SearchForAddressOfSymbol(function.getName().str()))
        problem = {"@" + function.getName().str() +
                   " has no body, and is not among MLIR's runner utilities"};
    return problem ? nullptr : std::move(*built);
  };
  sys::DynamicLibrary::LoadLibraryPermanently(nullptr);
  auto engine = resultOf(mlir::ExecutionEngine::create(module,
                                                       {.llvmModuleBuilder = build,
                                                        .enableGDBNotificationListener = false,
                                                        .enablePerfNotificationListener = false},
                                                       std::move(machine)));
  if (!engine)
    return problem.value_or(engine.error());
  BUFSCOPE_TRY(address, resultOf(engine->release()->lookup(entryPointName)));
  return reinterpret_cast<EntryPoint>(address);
}

Result<std::string> compileToSharedObject(mlir::Operation *module, const Signature &entry) {
  BUFSCOPE_TRY(host, hostMachine());
  orc::JITTargetMachineBuilder anyHost(host.getTargetTriple());
  anyHost.setRelocationModel(Reloc::PIC_).setCodeModel(CodeModel::Small);
  anyHost.getOptions().UseInitArray = true;
  BUFSCOPE_TRY(machine, resultOf(anyHost.createTargetMachine()));
  LLVMContext context;
  BUFSCOPE_TRY(translated, translate(module, context, *machine, entry, true));
  SmallString<0> object;
  raw_svector_ostream stream(object);
  legacy::PassManager passes;
  if (machine->addPassesToEmitFile(passes, stream, nullptr, CodeGenFileType::ObjectFile))
    return bufscope::Error{"LLVM cannot write object files for this machine"};
  passes.run(*translated);
  return link(object);
}

} // namespace bufscope
