#include "core/engine/pipeline/Runner.h"

#include "core/engine/load/Registry.h"
#include "core/engine/pipeline/TransformHook.h"

#include <llvm/Support/PrettyStackTrace.h>
#include <llvm/Support/SaveAndRestore.h>
#include <mlir/Pass/Pass.h>
#include <mlir/Pass/PassRegistry.h>

namespace bufscope {
namespace {

using llvm::StringRef;
using mlir::Operation;

/// How many passes on ops below the root this thread is inside.
thread_local int shareDepth = 0;

/// MLIR keeps the verdict of a pass protected.
struct Verdicts : mlir::Pass {
  static bool failed(mlir::Pass &pass) {
    return (pass.*&Verdicts::getPassState)().irAndPassFailed.getInt();
  }
};

mlir::Pass &passOf(const mlir::PassExecutionAction &action) {
  return const_cast<mlir::Pass &>(action.getPass());
}

std::string optionsOf(mlir::Pass &pass) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  pass.printAsTextualPipeline(stream);
  return StringRef(text).split('{').second.rsplit('}').first.trim().str();
}

Step describe(mlir::Pass &pass) {
  const StringRef name = pass.getArgument().empty() ? pass.getName() : pass.getArgument();
  // Printing the options of some passes crashes, so only those that are needed are asked for.
  const StepRole role = roleOf(name);
  return {
      .pass = name.str(), .options = role == StepRole::Other ? "" : optionsOf(pass), .role = role};
}

/// What a pass would do outside the IR, if anything.
StringRef outsideEffect(mlir::Pass &pass) {
  if (pass.getArgument() == "snapshot-op-locations")
    return "writes a file";
  if (pass.getArgument() != "gpu-module-to-binary")
    return {};
  // The last `format=` is no proof, since another option's value could spell one.
  const std::string options = " " + optionsOf(pass) + " ";
  const bool stopsAtText =
      StringRef(options).count(" format=") == 1 &&
      (StringRef(options).contains(" format=isa ") || StringRef(options).contains(" format=llvm "));
  return stopsAtText ? "" : "runs a GPU toolkit's programs";
}

} // namespace

Result<std::unique_ptr<Runner>> Runner::prepare(mlir::MLIRContext &context, Pipeline pipeline,
                                                bool cameFromFile) {
  auto runner = std::make_unique<Runner>();
  mlir::DialectRegistry needed;
  for (const Stage &stage : pipeline.stages) {
    auto &manager = runner->managers.emplace_back();
    if (!stage.enabled)
      continue;
    manager = std::make_unique<mlir::PassManager>(&context, "builtin.module");
    BUFSCOPE_TRY(added, addStage(*manager, stage));
    manager->getDependentDialects(needed);
  }
  // All at once, as `mlir-opt` does: what `canonicalize` does depends on what is loaded.
  context.appendDialectRegistry(needed);
  for (const StringRef dialect : needed.getDialectNames())
    context.getOrLoadDialect(dialect);
  runner->pipeline = std::move(pipeline);
  runner->cameFromFile = cameFromFile;
  return runner;
}

Status Runner::run(Recorder &into, std::size_t firstStage) {
  recorder = &into;
  thread = std::this_thread::get_id();
  mlir::MLIRContext &context = *recorder->root()->getContext();
  // Unlike instrumentation, an action handler also sees the pass managers that passes make.
  context.registerActionHandler(
      [this](llvm::function_ref<void()> body, const mlir::tracing::Action &action) {
        if (const auto *pass = llvm::dyn_cast<mlir::PassExecutionAction>(&action))
          runPass(*pass, body);
        else
          body();
      });
  const TransformHook hook(context, std::bind_front(&Runner::runTransformOp, this));
  bool goOn = true;
  for (std::size_t index = firstStage; goOn && index < managers.size(); ++index)
    goOn = !managers[index] || runStage(index);
  context.registerActionHandler(nullptr);
  return goOn ? Status::Ok : Status::Failed;
}

bool Runner::runStage(std::size_t index) {
  const Stage &stage = pipeline.stages[index];
  stageIsPass = mlir::PassInfo::lookup(stage.name) != nullptr;
  Step step{.stage = static_cast<int>(index),
            .pass = stage.name,
            .options = stage.options,
            .role = roleOf(stage.name)};
  if (step.role != StepRole::Other && stage.anchors.empty())
    step.targets.emplace_back();
  return recorder->recordStage(std::move(step), stage.optional, !stageIsPass, [&] {
    const bool succeeded = mlir::succeeded(managers[index]->run(recorder->root()));
    return !hasRefused.exchange(false) && succeeded;
  });
}

void Runner::runPass(const mlir::PassExecutionAction &action, llvm::function_ref<void()> body) {
  mlir::Pass &pass = passOf(action);
  Operation *op = action.getOp();
  if (const StringRef effect = outsideEffect(pass);
      !effect.empty() && (cameFromFile || scriptDepth > 0)) {
    op->emitError() << "'" << pass.getArgument() << "' " << effect
                    << ", which a file may not ask for; give the pipeline yourself to allow it";
    hasRefused = true;
    return;
  }
  if (!recorder->root()->isAncestor(op)) {
    body();
    return;
  }
  const bool isAdaptor = pass.getName().ends_with("OpToOpPassAdaptor");
  // Only then is no other thread at work, so that the whole module can be read.
  const bool isAlone = std::this_thread::get_id() == thread && shareDepth == 0 &&
                       adaptorDepth == 0 && (op == recorder->root() || scriptDepth > 0);
  if (!isAlone) {
    isAdaptor ? body() : runShare(action, body);
    return;
  }
  if (isAdaptor) {
    const llvm::SaveAndRestore depth(adaptorDepth, adaptorDepth + 1);
    places.clear();
    for (Operation &inner : recorder->root()->getRegion(0).getOps())
      places.try_emplace(&inner, places.size());
    recorder->recordShares(body);
    return;
  }

  const bool isStage = stageIsPass && passDepth == 0;
  const bool replaceable = scriptDepth == 0;
  const llvm::SaveAndRestore depth(passDepth, passDepth + 1);
  const llvm::SaveAndRestore script(
      scriptDepth, scriptDepth + (pass.getArgument() == "transform-interpreter" ? 1 : 0));
  if (isStage) {
    body();
    return;
  }
  Step step = describe(pass);
  if (step.role != StepRole::Other)
    step.targets.push_back(pathTo(op, recorder->root()));
  recorder->record(std::move(step), replaceable, [&] {
    body();
    return !Verdicts::failed(pass);
  });
}

void Runner::runShare(const mlir::PassExecutionAction &action, llvm::function_ref<void()> body) {
  Operation *op = action.getOp();
  // A declaration gives a pass nothing to do.
  if (llvm::all_of(op->getRegions(), std::mem_fn(&mlir::Region::empty))) {
    body();
    return;
  }
  Share share{.step = describe(passOf(action)),
              .path = adaptorDepth > 0 && places.contains(op) ? OpPath{places.lookup(op)}
                                                              : pathTo(op, recorder->root()),
              .isOfOpenStep = stageIsPass && passDepth == 0 && shareDepth == 0};
  Step &step = share.step;
  step.function = symbolName(op);
  if (step.function.empty())
    step.function = op->getName().getStringRef();
  const Measure before = measure(op);
  const Stopwatch clock;
  {
    const llvm::PrettyStackTraceFormat crashNote("in %s on @%s", step.pass.c_str(),
                                                 step.function.c_str());
    const llvm::SaveAndRestore depth(shareDepth, shareDepth + 1);
    body();
  }
  step.seconds = clock.seconds();
  step.status = Verdicts::failed(passOf(action)) ? Status::Failed : Status::Ok;
  const Measure after = step.status == Status::Ok ? measure(op) : before;
  step.changed = after.fingerprint != before.fingerprint;
  step.totalsBefore = before.totals;
  step.totalsAfter = after.totals;
  if (step.changed && !share.isOfOpenStep)
    share.result = sharedClone(op);
  recorder->addShare(std::move(share));
}

void Runner::runTransformOp(Step step, llvm::ArrayRef<Operation *> targets,
                            llvm::function_ref<bool()> apply) {
  Operation *root = recorder->root();
  if (shareDepth > 0 ||
      !llvm::all_of(targets, [&](Operation *op) { return root->isAncestor(op); })) {
    apply();
    return;
  }
  for (Operation *target : targets)
    step.targets.push_back(pathTo(target, root));
  recorder->record(std::move(step), /*replaceable=*/false, apply);
}

StepRole roleOf(StringRef pass) {
  if (pass == "one-shot-bufferize")
    return StepRole::OneShot;
  return pass == "eliminate-empty-tensors" ? StepRole::EmptyElimination : StepRole::Other;
}

} // namespace bufscope
