// What IREE's conversion from flow to stream made of each op, and whether bytes move for it.
#pragma once

#include "core/model/Allocation.h"

namespace bufscope {

struct Conversion {
  /// As of the last step on the host.
  enum class Motion : std::uint8_t {
    /// It became no op that moves bytes.
    None,
    /// It became a copy, which a later pass took away.
    Removed,
    Copies,
    /// It became a slice, whose bytes go in the copy of `partner`.
    Merged,
    Fills,
    Unknown
  };
  /// A result of a dispatch.
  struct Output {
    Ref value;
    /// The operand whose memory it takes, if any.
    Ref tiedTo;
    Bytes bytes;
    void serialize(auto &archive) { archive(value, tiedTo, bytes); }
  };
  struct Dimension {
    /// In the dispatch.
    Ref size;
    /// What each launch passes for it. Empty if the dispatch computes it.
    std::vector<Ref> captured;
    void serialize(auto &archive) { archive(size, captured); }
  };
  /// A tensor argument of an executable's function.
  struct Binding {
    Ref argument;
    Ref subspan;
    std::vector<Dimension> dimensions;
    void serialize(auto &archive) { archive(argument, subspan, dimensions); }
  };
  struct Entry {
    /// A flow op, or the function of an executable.
    Ref from;
    std::string function;
    bool isExecutable = false;
    std::vector<Ref> made;
    Motion motion = Motion::None;
    std::vector<Allocation> copies;
    StepId removedBy;
    Ref partner;
    std::vector<Output> outputs;
    /// For a dispatch, the function that it runs. For such a function, its dispatches.
    std::vector<Ref> linked;
    std::vector<Binding> bindings;
    void serialize(auto &archive) {
      archive(from, function, isExecutable, made, motion, copies, removedBy, partner, outputs,
              linked, bindings);
    }
  };

  StepId step;
  /// The step as of which `motion` is given.
  StepId lastOnHost;
  /// In the order of the text before `step`.
  std::vector<Entry> entries;
  void serialize(auto &archive) { archive(step, lastOnHost, entries); }
};

} // namespace bufscope
