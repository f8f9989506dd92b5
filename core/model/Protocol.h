// The messages between the session and its worker, and their one serialisation.
#pragma once

#include "core/model/Run.h"

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace bufscope {

/// Where the worker finds the bytes to parse.
struct Input {
  std::string path;
  /// The file's name in messages and locations.
  std::string name;
  std::size_t begin = 0;
  std::size_t end = 0;
  /// How many lines of the file come before `begin`.
  int linesBefore = 0;
  bool allowUnregisteredDialects = false;
  /// If set, the input is this folder of IR dumps.
  std::string folder;

  void serialize(auto &archive) {
    archive(path, name, begin, end, linesBefore, allowUnregisteredDialects, folder);
  }
};

/// The pipeline that the user asked for. With neither field set, the file decides.
struct PipelineWish {
  std::optional<Pipeline> pipeline;
  std::string preset;
  /// For `pipeline`: it was taken from the file at first, and stays under the file's limits.
  bool cameFromFile = false;
  /// Adds `everyIreePass` after a whole compile.
  bool everyPass = false;

  void serialize(auto &archive) { archive(pipeline, preset, cameFromFile, everyPass); }
};

/// The outcome of a slow step, kept outside the worker so that it need never run again.
struct Checkpoint {
  /// The step and the steps inside it.
  std::vector<Step> steps;
  /// The bytecode of the states that they made, in order.
  std::vector<std::string> states;

  void serialize(auto &archive) { archive(steps, states); }
};

/// Steps that an earlier worker finished, and that this one is to rebuild without reporting.
struct Recovery {
  Steps steps;
  std::map<StepId, Checkpoint> checkpoints;
  /// Whether to stop once they are rebuilt, rather than run the rest of the pipeline.
  bool thenStop = false;

  void serialize(auto &archive) { archive(steps, checkpoints, thenStop); }
};

/// The other compilers that the worker may start.
struct Tools {
  /// The user's choice, and the flags for it or for IREE.
  std::string own;
  std::vector<std::string> arguments;
  /// The `iree-opt` to use if IREE is needed; empty if there is none.
  std::string iree;
  /// A path at which the worker may make a folder, which goes when the worker does.
  std::string folder;

  void serialize(auto &archive) { archive(own, arguments, iree, folder); }
};

/// The paths of libraries that add dialects or passes to MLIR 22. Only the user can name one.
struct Plugins {
  std::vector<std::string> dialects;
  std::vector<std::string> passes;

  bool operator==(const Plugins &) const = default;
  void serialize(auto &archive) { archive(dialects, passes); }
};

struct OpenRequest {
  Input input;
  PipelineWish wish;
  std::vector<Preset> presets;
  Recovery recovery;
  /// How many ops the recorded states may hold before older ones are packed.
  std::int64_t opBudget = 3'000'000;
  Tools tools;
  Plugins plugins;
  void serialize(auto &archive) {
    archive(input, wish, presets, recovery, opBudget, tools, plugins);
  }
};

/// Drops the steps from `firstStep` on, and runs `pipeline` from the stage after those kept.
struct RerunRequest {
  Pipeline pipeline;
  StepId firstStep;
  void serialize(auto &archive) { archive(pipeline, firstStep); }
};

struct QueryRequest {
  std::uint64_t id = 0;
  /// An encoded `Query`.
  std::string query;
  void serialize(auto &archive) { archive(id, query); }
};

using Request = std::variant<OpenRequest, RerunRequest, QueryRequest>;

struct PipelineChosen {
  Pipeline pipeline;
  std::string preset;
  std::string reason;
  bool cameFromFile = false;
  bool allowsUnregisteredDialects = false;
  ToolUsed tool;
  void serialize(auto &archive) {
    archive(pipeline, preset, reason, cameFromFile, allowsUnregisteredDialects, tool);
  }
};

/// Recovery is over. From `firstLost` on, if set, the replay gave other IR than the first run.
struct Recovered {
  StepId firstLost;
  void serialize(auto &archive) { archive(firstLost); }
};

struct RunEnded {
  Status status = Status::Ok;
  std::vector<Diagnostic> refusal;
  void serialize(auto &archive) { archive(status, refusal); }
};

struct QueryAnswered {
  std::uint64_t id = 0;
  /// An encoded `Answer`, left for the thread that asked to decode.
  std::string answer;
  /// A large answer comes in parts, so that the session's thread is never long in taking one.
  bool isLast = true;
  void serialize(auto &archive) { archive(id, answer, isLast); }
};

/// A `Step` is sent when it starts, and again when it ends.
using Event = std::variant<PipelineChosen, Step, Checkpoint, Recovered, RunEnded, QueryAnswered>;

/// In the report of a crash, this says that a query crashed and not a pass.
inline constexpr std::string_view queryCrashNote = "while answering a query";

/// On the pipe, each message follows its length.
using FrameLength = std::uint64_t;

/// Defined for `Request`, `Event`, `Query` and `Answer`.
template <class Message> std::string encode(const Message &message);
template <class Message> std::optional<Message> decode(std::string_view bytes);

} // namespace bufscope
