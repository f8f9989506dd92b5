// The figures that follow from the lives of buffers, once their sizes are settled.
#pragma once

#include "core/memory/Occupancy.h"
#include "core/model/Result.h"

#include <array>
#include <memory>

namespace bufscope {

struct MemoryOptions {
  Bindings bindings;
  std::int64_t stackLimit = std::int64_t{8} << 20U;

  bool operator==(const MemoryOptions &) const = default;
};

/// Reads `%n=128`, `dim(%x, 0)=128` and the shape `%x=128x64`, separated by commas or spaces.
Result<Bindings> parseBindings(std::string_view text);

std::string_view storageId(Storage storage);

/// The buffers of one kind of storage in one memory space.
struct Pool {
  Storage storage = Storage::Heap;
  std::string memorySpace;
  std::vector<BufferId> buffers;
  /// As placed. Buffers of unknown size are left out of all figures, and counted here.
  Curve curve;
  std::int64_t unsized = 0;
  /// The most that is needed at once, counting each buffer from its first use to its last.
  std::int64_t lowerBound = 0;
  /// The size of an arena that holds the buffers for those same times.
  std::int64_t packed = 0;

  /// "heap", or "heap in space 1".
  std::string title() const;
};

class FunctionPlan {
public:
  /// The plans of the functions that it calls, by name.
  using Callees = std::map<std::string, const FunctionPlan *>;

  FunctionPlan(const FunctionMemory &facts, const MemoryOptions &options, const Callees &callees,
               bool withPacking);

  const FunctionMemory &facts() const { return *memory; }
  const Buffer &operator[](BufferId id) const { return memory->buffers[id]; }
  const std::vector<Pool> &pools() const { return byPlace; }
  /// The pool with most to show: the fullest heap, or before bufferization the tensors. May be
  /// null.
  const Pool *mainPool() const;
  const Pool *poolOf(BufferId id) const;

  /// Of one buffer, and of all of it that piles up.
  Bytes size(BufferId id) const { return sizes[id]; }
  Bytes footprint(BufferId id) const { return footprints[id]; }
  Bytes trips(BufferId id) const { return tripCounts[id]; }
  /// In its pool's arena, if it has a place there.
  Bytes offset(BufferId id) const { return offsets[id]; }
  /// Over all memory spaces. Unknown if the size of any such buffer is.
  Bytes peak(Storage storage) const;
  /// Leaving out what has no known size.
  std::int64_t knownPeak(Storage storage) const {
    return peaks.at(static_cast<std::size_t>(storage));
  }
  bool isExact() const { return exact; }

  /// The buffers of `pool` that make up its figure at `time`, largest first.
  std::vector<BufferId> aliveAt(const Pool &pool, OpId time) const;
  /// The buffer that `value` is a view of; of several, the one that it defines or else the first.
  BufferId bufferOf(ValueId value) const;
  /// From the last use to the last moment held; none if it is freed at once.
  Interval waste(BufferId id) const;

private:
  using BySpace = std::map<std::string, Bytes>;

  void settleSizes(const MemoryOptions &options, const Callees &callees);
  std::vector<Claim> heldClaims(const std::vector<BufferId> &buffers) const;
  /// What `callee` needs only while `call` lasts, in one memory space or in all.
  Bytes whileCalled(const Buffer &call, const FunctionPlan &callee,
                    const std::optional<std::string> &space) const;
  std::int64_t peakOverSpaces(Storage storage, const Callees &callees) const;
  void packPool(Pool &pool);

  const FunctionMemory *memory;
  Table<BufferId, Bytes> sizes;
  Table<BufferId, Bytes> footprints;
  Table<BufferId, Bytes> tripCounts;
  Table<BufferId, Bytes> offsets;
  /// Sorted by storage.
  std::vector<Pool> byPlace;
  std::array<std::int64_t, 5> peaks{};
  bool exact;
  bool usesBindings = false;
  /// What one call leaves on the heap, besides its results.
  BySpace leaked;
  /// The results of each call that it makes.
  std::map<OpId, BySpace> returned;
};

class MemoryPlan {
public:
  MemoryPlan(std::shared_ptr<const MemoryFacts> facts, MemoryOptions options, bool withPacking);

  StateId state() const { return known->state; }
  const MemoryOptions &options() const { return given; }
  /// In the order of the text.
  const std::vector<FunctionPlan> &functions() const { return plans; }
  const FunctionPlan *find(std::string_view name) const;
  const FunctionPlan *around(OpId op) const;
  /// The function with the most buffers; null if there is none.
  const FunctionPlan *largest() const;
  /// Of the function called `name`, or with no name the highest of all.
  Bytes heapPeak(std::string_view name = {}) const;
  /// What sizes and trip counts depend on.
  std::set<std::string> symbols() const;

private:
  std::shared_ptr<const MemoryFacts> known;
  MemoryOptions given;
  std::vector<FunctionPlan> plans;
};

} // namespace bufscope
