#include "core/engine/load/ToolChoice.h"

#include "core/engine/ir/Numbering.h"
#include "core/engine/iree/IreeRun.h"
#include "core/engine/load/PipelineChoice.h"

#include <llvm/ADT/StringExtras.h>
#include <mlir/Pass/PassRegistry.h>

namespace bufscope {
namespace {

using llvm::StringRef;

const Preset *ireePreset(const OpenRequest &request, StringRef name) {
  const auto found = std::ranges::find(request.presets, name.str(), &Preset::name);
  return found != request.presets.end() && found->usesIree ? &*found : nullptr;
}

bool isKnown(const Stage &stage) {
  return mlir::PassInfo::lookup(stage.name) || mlir::PassPipelineInfo::lookup(stage.name);
}

/// The pass that a `transform.apply_registered_pass` runs.
Stage stageOf(mlir::Operation *apply) {
  auto spelled = [](mlir::Attribute value) {
    const auto text = llvm::dyn_cast<mlir::StringAttr>(value);
    return text ? text.str() : attributeText(value);
  };
  Stage stage;
  if (const mlir::Attribute name = apply->getAttr("pass_name"))
    stage.name = spelled(name);
  const mlir::Attribute options = apply->getAttr("options");
  if (const auto entries = llvm::dyn_cast_or_null<mlir::DictionaryAttr>(options))
    for (const mlir::NamedAttribute entry : entries)
      stage.options += (stage.options.empty() ? "" : " ") + entry.getName().str() + "=" +
                       spelled(entry.getValue());
  else if (options)
    stage.options = spelled(options);
  return stage;
}

/// What a pass of another compiler does with a string is unknown: it may be a path or a command.
Result<Done> checkStage(const Stage &stage) {
  auto isPlain = [](StringRef option) {
    const StringRef value = option.split('=').second;
    return value == "true" || value == "false" || llvm::all_of(value, llvm::isDigit);
  };
  const std::string text = stage.text();
  const bool nestsPasses = StringRef(stage.options).contains("pipeline");
  if (text.find("snapshot-op-locations") != std::string::npos ||
      text.find("gpu-module-to-binary") != std::string::npos ||
      text.find("transform-preload-library") != std::string::npos ||
      stage.name.starts_with("gpu-lower-to") ||
      ((!isKnown(stage) || nestsPasses) && !llvm::all_of(llvm::split(stage.options, ' '), isPlain)))
    return Error{"'" + text +
                 "' could write files or start programs, which a file may not ask for; give the "
                 "pipeline yourself to allow it"};
  return Done{};
}

} // namespace

Result<Done> checkForFile(const Pipeline &pipeline) {
  for (const Stage &stage : pipeline.stages) {
    BUFSCOPE_TRY(checked, stage.enabled ? checkStage(stage) : Done{});
  }
  return Done{};
}

Result<Done> checkScripts(mlir::Operation *input, const Pipeline &pipeline) {
  const bool mayRunScripts = llvm::any_of(pipeline.stages, [](const Stage &stage) {
    return stage.enabled &&
           (!isKnown(stage) || stage.text().find("transform") != std::string::npos);
  });
  Result<Done> verdict = Done{};
  if (mayRunScripts)
    input->walk([&](mlir::Operation *op) {
      if (op->getName().getStringRef() == "transform.apply_registered_pass" &&
          !checkStage(stageOf(op)))
        verdict =
            Error{"the file's transform script runs '" + stageOf(op).text() +
                  "', which could write files or start programs; a file may not ask for that"};
    });
  return verdict;
}

bool asksForTool(const OpenRequest &request, const FileHints &hints) {
  return !request.tools.own.empty() ||
         ireePreset(request, request.wish.preset.empty() ? hints.preset : request.wish.preset);
}

Result<PipelineChosen> chooseTool(const OpenRequest &request, const FileHints &hints,
                                  StringRef text, const std::string &embeddedPipeline) {
  const std::string &own = request.tools.own;
  const bool isIree = own.empty() || isIreeTool(own);
  const Preset *named =
      ireePreset(request, request.wish.preset.empty() ? hints.preset : request.wish.preset);
  if (own.empty() && request.tools.iree.empty())
    return Error{"this input needs IREE, which is not on PATH; install it with 'pip install "
                 "iree-base-compiler', or name its iree-opt with --tool"};

  // A preset with no passes only picks the tool, and leaves the pipeline to the file.
  OpenRequest rest = request;
  FileHints header = hints;
  if (named && named->parts.empty()) {
    rest.wish.preset.clear();
    header.preset.clear();
  }
  BUFSCOPE_TRY(chosen, choosePipeline(rest, header,
                                      {.hasDialect =
                                           [&](StringRef dialect) {
                                             return text.contains((" " + dialect + ".").str());
                                           },
                                       .embeddedPipeline = embeddedPipeline,
                                       .fallback = isIree ? defaultIreePreset : defaultPreset,
                                       .knowsAllPasses = false}));
  if (request.wish.everyPass && !request.wish.pipeline && chosen.pipeline.has(wholeIreeCompile))
    chosen.pipeline.stages.push_back({.name = std::string(everyIreePass)});
  chosen.tool.path = isIree ? ireeSibling(own.empty() ? request.tools.iree : own, "iree-opt") : own;
  if (const Preset *preset =
          named && !named->parts.empty() ? named : ireePreset(request, chosen.preset))
    chosen.tool.arguments = preset->toolArguments;
  // A tool refuses a flag that is given twice, so the user's takes the place of the preset's.
  for (const StringRef argument : request.tools.arguments)
    std::erase_if(chosen.tool.arguments, [&](StringRef other) {
      return other.split('=').first == argument.split('=').first;
    });
  llvm::append_range(chosen.tool.arguments, request.tools.arguments);
  if (request.input.allowUnregisteredDialects || hints.allowsUnregisteredDialects())
    chosen.tool.arguments.emplace_back("--allow-unregistered-dialect");
  return chosen;
}

} // namespace bufscope
