#include "core/engine/load/PipelineChoice.h"

#include <llvm/ADT/StringExtras.h>

namespace bufscope {
namespace {

Result<PipelineChosen> fromPreset(const std::vector<Preset> &presets, const std::string &name,
                                  const Circumstances &given, const std::string &reason) {
  const auto preset = std::ranges::find(presets, name, &Preset::name);
  if (preset == presets.end())
    return Error{
        "there is no preset '" + name + "'; choose one of " +
        llvm::join(llvm::map_range(presets, [](const Preset &p) { return p.name; }), ", ")};
  PipelineChosen chosen{.preset = name, .reason = reason};
  for (const Preset::Part &part : preset->parts) {
    if (!part.whenDialect.empty() && !given.hasDialect(part.whenDialect))
      continue;
    if (!part.whenDialect.empty())
      chosen.reason += ", with the passes for " + part.whenDialect;
    llvm::append_range(chosen.pipeline.stages, part.pipeline.stages);
  }
  return chosen;
}

Result<PipelineChosen> fromFile(const std::string &text, const std::string &reason) {
  const Result<Pipeline> pipeline = Pipeline::parse(text);
  if (!pipeline)
    return Error{reason + " cannot be read: " + pipeline.error().message};
  return PipelineChosen{.pipeline = *pipeline, .reason = reason, .cameFromFile = true};
}

} // namespace

Result<PipelineChosen> choosePipeline(const OpenRequest &request, const FileHints &hints,
                                      const Circumstances &given) {
  const PipelineWish &wish = request.wish;
  if (wish.pipeline)
    return PipelineChosen{.pipeline = *wish.pipeline,
                          .reason = wish.cameFromFile ? "based on the file" : "your choice",
                          .cameFromFile = wish.cameFromFile};
  if (!wish.preset.empty())
    return fromPreset(request.presets, wish.preset, given, "your choice");
  if (!hints.pipeline.empty())
    return fromFile(hints.pipeline, "the file's '// pipeline:' line");
  if (!hints.preset.empty())
    return fromPreset(request.presets, hints.preset, given, "the file's '// preset:' line");
  if (!given.embeddedPipeline.empty())
    return fromFile(given.embeddedPipeline, "the pipeline in the reproducer");

  std::string reason = "the default";
  if (!hints.runCommand.empty()) {
    const Result<Pipeline> run = hints.runPipeline(given.knowsAllPasses);
    if (run)
      return PipelineChosen{
          .pipeline = *run, .reason = "the file's RUN line", .cameFromFile = true};
    reason += " (the RUN line is not used: " + run.error().message + ")";
  }
  return fromPreset(request.presets, std::string(given.fallback), given, reason);
}

} // namespace bufscope
