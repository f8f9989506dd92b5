// Every export, for the window and the command line.
#pragma once

#include "core/export/AnnotatedIr.h"
#include "core/graph/AliasGraph.h"
#include "core/memory/Plan.h"

namespace bufscope {

enum class Format : std::uint8_t { Mlir, Json, Dot, Svg, Png, Csv, Reproducer, Html };

inline constexpr std::array<std::string_view, 8> formatNames = {
    "mlir", "json", "dot", "svg", "png", "csv", "reproducer", "html"};

std::string_view formatName(Format format);
Result<Format> parseFormat(std::string_view name);

/// What a picture shows.
enum class Subject : std::uint8_t { Aliases, Reuse, Liveness, Timeline, Arena, Steps };

inline constexpr std::array<std::string_view, 6> subjectNames = {"aliases",  "reuse", "liveness",
                                                                 "timeline", "arena", "steps"};

Result<Subject> parseSubject(std::string_view name);

struct ExportRequest {
  Format format = Format::Mlir;
  /// The default suits the format: the input for MLIR, the failed step for a reproducer.
  StepId step;
  std::string function;
  AnnotationStyle style = AnnotationStyle::Comments;
  Subject subject = Subject::Aliases;
  AliasView aliasView;
  MemoryOptions memory;
  /// The title of a pool; the default is the function's main one.
  std::string pool;
  BufferId buffer;
};

Result<std::string> exportBytes(const Facts &facts, const ExportRequest &request);

/// The decisions of `step`, or with none of all steps that have any.
Result<std::vector<Shared<Decisions>>> decisionsFor(const Facts &facts, StepId step);

} // namespace bufscope
