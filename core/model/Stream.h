// Why IREE keeps a copy or makes an allocation. IREE gives no reasons, so these are derived from
// the IR around its deciding passes, and only for what those passes really did.
#pragma once

#include "core/model/Listing.h"

namespace bufscope {

struct StreamReason {
  /// Each says what `value`, `other` and `more` are.
  enum class Kind : std::uint8_t {
    Unknown,
    /// Clones. `value` is what is cloned.
    /// `other` is the op that fixes the lifetime, and `more` the values on the way to it.
    LifetimeChange,
    /// `other` writes the clone, and `more` are the other users of the source.
    CallerOwned,
    /// `other` writes, and `more` has the later user of the source.
    LaterUse,
    /// `other` writes.
    ArgumentInUse,
    ConstantWritten,

    /// Updates. `value` is written into `op`.
    /// `other` is the second user.
    UsedTwice,
    NotDispatched,
    /// `other` is the operand that the dispatch already writes.
    AlreadyTied,
    /// `other` is the target or offset.
    LateTarget,

    /// Slices of `value`. `other` is the user that cannot take a range, or the writer.
    SliceUser,
    SliceOverwritten,
    /// `value` was computed in `other`.
    SliceOfTied,
    /// A slice and an update that became one copy.
    RangeCopy,

    /// Transfers of `value`. `other` is the op on the host that needs it.
    Readback,
    Transfer,

    /// Allocations. `more` are the tensors in it, and `other` fixes its lifetime.
    Allocation,
    /// `op` writes the caller's buffer for `value`.
    InputOverwritten,

    /// Failures.
    TieShape,
    /// `more` are the allocas, `op` writes the largest, and `other` is its unused result.
    StackLimit
  };
  Kind kind = Kind::Unknown;
  Ref op;
  Ref value;
  Ref other;
  std::vector<Ref> more;
  /// For an allocation: where each of `more` lies in it.
  std::vector<std::int64_t> offsets;
  /// Lifetimes, such as "variable".
  std::string from;
  std::string to;
  /// The pass that added the op.
  StepId addedBy;
  /// For a slice that goes on to the host: the op there that needs it.
  Ref consumer;
  /// A view that the compiler has folded away: that through which the first of `more` used `value`,
  /// or the slice that became part of a range copy.
  Ref view;

  void serialize(auto &archive) {
    archive(kind, op, value, other, more, offsets, from, to, addedBy, consumer, view);
  }
};

} // namespace bufscope
