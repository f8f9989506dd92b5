// A pass pipeline as a flat list of stages that can be switched, reordered and run one by one.
#pragma once

#include "core/model/Result.h"

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace bufscope {

/// One pass, or one registered pipeline, with the ops that it is nested under.
struct Stage {
  /// From the outside in, without the root module: {"func.func"} for `func.func(cse)`.
  std::vector<std::string> anchors;
  std::string name;
  /// What stands between the braces.
  std::string options;
  bool enabled = true;
  /// When an optional stage fails, the run goes on from the IR before it.
  bool optional = false;

  /// As written inside `builtin.module(...)`.
  std::string text() const;
  bool operator==(const Stage &) const = default;
  void serialize(auto &archive) { archive(anchors, name, options, enabled, optional); }
};

struct Pipeline {
  std::vector<Stage> stages;

  /// Reads the syntax of `mlir-opt --pass-pipeline`. The outer `builtin.module(...)` may be left
  /// out. Whether the passes exist is for the compiler to say.
  static Result<Pipeline> parse(std::string_view text);
  /// The enabled stages, as `mlir-opt --pass-pipeline` takes them.
  std::string text() const;
  bool has(std::string_view name) const;
  bool operator==(const Pipeline &) const = default;
  void serialize(auto &archive) { archive(stages); }
};

/// A named pipeline, some of whose stages apply only to certain inputs.
struct Preset {
  struct Part {
    Pipeline pipeline;
    /// If not empty, the part is used only when the input has ops of this dialect.
    std::string whenDialect;
    void serialize(auto &archive) { archive(pipeline, whenDialect); }
  };
  std::string name;
  std::string description;
  std::vector<Part> parts;
  /// It runs in IREE, with these flags. With no parts, it leaves the pipeline to the file.
  bool usesIree = false;
  std::vector<std::string> toolArguments;

  void serialize(auto &archive) { archive(name, description, parts, usesIree, toolArguments); }
};

inline constexpr std::string_view defaultPreset = "placement";
/// The stage that stands for all of `iree-compile`.
inline constexpr std::string_view wholeIreeCompile = "iree-transformation-pipeline";

/// The stage that compiles the same input once more, and lists every pass that changes it.
inline constexpr std::string_view everyIreePass = "every-pass";

/// The passes and pipelines that the compiler knows, for completion.
struct PassCatalog {
  struct Option {
    std::string name;
    std::string description;
    std::vector<std::string> values;
    void serialize(auto &archive) { archive(name, description, values); }
  };
  struct Entry {
    std::string name;
    std::string description;
    /// The op that the pass must be nested under, if it cannot run on a module.
    std::string anchor;
    std::vector<Option> options;
    void serialize(auto &archive) { archive(name, description, anchor, options); }
  };
  std::vector<Entry> entries;

  const Entry *find(std::string_view name) const;
  void serialize(auto &archive) { archive(entries); }
};

} // namespace bufscope
