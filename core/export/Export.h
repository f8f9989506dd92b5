// Every export, for the window and the command line.
#pragma once

#include "core/export/AnnotatedIr.h"
#include "core/graph/AliasGraph.h"

namespace bufscope {

enum class Format : std::uint8_t { Mlir, Json, Dot, Svg, Png, Reproducer };

std::string_view formatName(Format format);
Result<Format> parseFormat(std::string_view name);

struct ExportRequest {
  Format format = Format::Mlir;
  /// The default suits the format: the input for MLIR, the failed step for a reproducer.
  StepId step;
  std::string function;
  AnnotationStyle style = AnnotationStyle::Comments;
  AliasView aliasView;
};

Result<std::string> exportBytes(const Facts &facts, const ExportRequest &request);

/// The decisions of `step`, or with none of all steps that have any.
Result<std::vector<Shared<Decisions>>> decisionsFor(const Facts &facts, StepId step);

} // namespace bufscope
