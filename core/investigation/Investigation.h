// The `.bufscope` file: a line with its version, a line of JSON, and then the source as it is.
#pragma once

#include "core/investigation/Notebook.h"
#include "core/model/Pipeline.h"

class QJsonObject;

namespace bufscope {

inline constexpr int investigationVersion = 1;
inline constexpr std::string_view investigationMagic = "bufscope investigation ";
inline constexpr const char *investigationSuffix = ".bufscope";

/// It has no field for a program, a flag, a plugin or a path, so a file can name none.
struct Investigation {
  /// With none, the preset or else the source chooses the passes.
  std::optional<Pipeline> pipeline;
  std::string preset;
  int chunk = 0;
  bool allowUnregisteredDialects = false;
  Notebook notebook;
  /// A view into the bytes that were parsed, since it can be gigabytes.
  std::string_view source;

  bool operator==(const Investigation &) const = default;
};

/// An error reads on from the file's name: "is damaged: …".
Result<Investigation> parseInvestigation(std::string_view bytes);
std::string investigationBytes(const Investigation &investigation);
/// The fields of the file that hold the notebook.
QJsonObject notebookJson(const Notebook &notebook);

} // namespace bufscope
