// The lives of the buffers in one state, as plain facts with nothing of MLIR in them.
//
// Time is program order: the id of an op. A function's time runs from its own id to its `end`.
#pragma once

#include "core/model/Allocation.h"
#include "core/model/Seldom.h"
#include "core/model/SizeExpr.h"

namespace bufscope {

using BufferId = Id<struct BufferTag>;
using ArmId = Id<struct ArmTag>;
using BlockId = Id<struct BlockTag>;

/// From `first` to `last`, both included.
struct Interval {
  OpId first;
  OpId last;

  explicit operator bool() const { return static_cast<bool>(first); }
  bool contains(OpId time) const { return first <= time && time <= last; }
  bool overlaps(const Interval &other) const {
    return *this && other && first <= other.last && other.first <= last;
  }
  bool operator==(const Interval &) const = default;
  void serialize(auto &archive) { archive(first, last); }
};

enum class Storage : std::uint8_t { Heap, Stack, Constant, Argument, Tensor };

/// One of the branches of a choice. Buffers allocated in different arms of one choice never exist
/// in the same run.
struct Arm {
  ArmId parent;
  /// The op that chooses.
  OpId choice;
  void serialize(auto &archive) { archive(parent, choice); }
};

struct Access {
  OpId op;
  bool reads = false;
  bool writes = false;
  void serialize(auto &archive) { archive(op, reads, writes); }
};

struct Free {
  Ref at;
  /// The last op above it that does any work.
  Ref after;
  OpKey afterKey;
  /// False if it frees this buffer only in some runs.
  bool isCertain = true;
  void serialize(auto &archive) { archive(at, after, afterKey, isCertain); }
};

struct UseAfterFree {
  Ref free;
  Ref use;
  void serialize(auto &archive) { archive(free, use); }
};

/// Why an allocation is still inside its loop.
enum class LoopHold : std::uint8_t {
  None,
  NotHoisted,
  SizeFromLoop,
  Yielded,
  Parallel,
  InBranch,
  Unknown
};

struct Buffer {
  Storage storage = Storage::Heap;
  Ref at;
  OpKey key;
  /// The key of the op that it was made from, as an alloca is from an alloc.
  OpKey forerunner;
  std::string type;
  /// Both are empty for the default.
  std::string memorySpace;
  std::string layout;
  SizeExpr bytes;
  /// For a tensor in a slab, whose name is then the memory space: where the compiler put it.
  Bytes slabOffset;
  /// If not empty, this stands for all that the function of that name needs while it is called.
  std::string callee;
  /// It stands instead for what that function allocates, and neither frees nor returns.
  bool isLeftByCallee = false;
  /// For an argument.
  int argumentIndex = -1;

  /// The innermost loop around it, and how often it is allocated in one call.
  Ref loop;
  SizeExpr trips = SizeExpr::number(1);
  /// How many of it pile up, because a loop allocates it and does not release it.
  SizeExpr instances = SizeExpr::number(1);
  /// Its loop frees none of them, and only that of the last trip is freed or returned afterwards.
  bool losesEarlierTrips = false;
  LoopHold hold = LoopHold::None;
  Ref holdDetail;
  ArmId arm;
  /// The op whose body it is allocated in.
  Ref parent;
  OpKey parentKey;

  /// When it takes up memory. Where a loop carries it over, two of these overlap.
  std::vector<Interval> held;
  /// From the first use of its contents to the last; none if they are never used.
  Interval needed;
  /// All of its views, itself included.
  std::vector<ValueId> views;
  std::vector<Access> accesses;
  Ref firstWrite;
  Ref lastUse;
  /// The named ops that write it: the tensors that live in it.
  std::vector<Ref> tenants;
  std::vector<Free> frees;
  bool isReturned = false;
  /// It goes where it cannot be followed, so someone else may free it.
  bool escapes = false;
  /// A free that follows another for certain, and an access that does.
  Ref secondFree;
  Seldom<UseAfterFree> useAfterFree;

  /// As TensorFlow's kernel generator defines `reuse_output` and `reuse_input_candidates`.
  int reuseOutput = -1;
  std::vector<int> reuseInputs;
  /// Buffers whose last use is its first, in an op that goes through both element for element.
  std::vector<BufferId> inPlaceDonors;

  bool isLeaked() const {
    return storage == Storage::Heap && callee.empty() && frees.empty() && !isReturned && !escapes;
  }
  void serialize(auto &archive) {
    archive(storage, at, key, forerunner, type, memorySpace, layout, bytes, slabOffset, callee,
            isLeftByCallee, argumentIndex, loop, trips, instances, losesEarlierTrips, hold,
            holdDetail, arm, parent, parentKey, held, needed, views, accesses, firstWrite, lastUse,
            tenants, frees, isReturned, escapes, secondFree, useAfterFree, reuseOutput, reuseInputs,
            inPlaceDonors);
  }
};

/// Its colour in every view: that of the first of its views, as in `ValueInfo::views`.
inline int hueOf(const Buffer &buffer) {
  return buffer.views.empty() ? -1 : buffer.views.front().toInt();
}

/// A block of the function's control flow.
struct BlockLiveness {
  std::string title;
  Interval span;
  /// The block with the op that this one is a region of.
  BlockId parent;
  std::vector<BlockId> successors;
  std::vector<BufferId> liveIn;
  std::vector<BufferId> liveOut;
  void serialize(auto &archive) { archive(title, span, parent, successors, liveIn, liveOut); }
};

/// A call or a return, as far as its types go.
struct Boundary {
  Ref at;
  OpKey key;
  std::string type;
  void serialize(auto &archive) { archive(at, key, type); }
};

struct FunctionMemory {
  std::string name;
  Ref at;
  OpKey key;
  Interval span;
  std::string signature;
  std::vector<Boundary> boundaries;
  Table<BufferId, Buffer> buffers;
  Table<ArmId, Arm> arms;
  Table<BlockId, BlockLiveness> blocks;
  /// False if ownership is settled only at run time, a loop carries an alloc over, or a call is
  /// recursive. The figures are then estimates.
  bool isExact = true;

  void serialize(auto &archive) {
    archive(name, at, key, span, signature, boundaries, buffers, arms, blocks, isExact);
  }
};

struct MemoryFacts {
  StateId state;
  /// Callees come before their callers.
  std::vector<FunctionMemory> functions;
  void serialize(auto &archive) { archive(state, functions); }
};

} // namespace bufscope
