// Follows a running program's buffers, and notices when it misuses one.
#pragma once

#include "core/runtime/Device.h"
#include "core/runtime/Job.h"

#include <deque>
#include <functional>

namespace bufscope {

/// The stack that a program may fill with `memref.alloca`, as on a usual Linux thread.
inline constexpr std::int64_t stackLimit = std::int64_t{8} << 20U;

class Tracer {
public:
  struct Block {
    enum class Kind : std::uint8_t { Heap, Stack, Input, Global, Constant };
    Kind kind = Kind::Heap;
    std::int64_t size = 0;
    /// The part that the program may use, without the padding that aligns it.
    Address start = 0;
    std::int64_t bytes = 0;
    bool isCounted = false;
    OpId madeBy;
    int argument = -1;
    bool isFreed = false;
    OpId freedBy;
    bool mayBeWritten = false;
    OpId firstWriter;
    bool isReturned = false;
  };

  /// `stop` ends the process after a fault that the program cannot go on from.
  Tracer(Device &device, const Program &program, std::int64_t heapLimit, Outcome &outcome,
         std::function<void()> stop);

  /// For a buffer that the program did not allocate.
  void add(Block block) { blocks[block.start] = block; }
  /// The block around `address`, or null.
  Block *find(Address address);

  Address allocate(std::int64_t bytes);
  void free(Address address);
  void see(const Watch &watch, Address base, const Strided &layout);
  void checkIndex(std::int64_t index, std::int64_t size);
  /// Forgets the `restrict` buffers of the function's last call.
  void enter(std::uint64_t function) { restricted.erase(function); }
  void reportLeaks();
  /// At the current op, unless it names one. A repeated fault is only counted.
  void report(Fault fault);
  void fail(Fault fault);

  OpId currentOp;
  Address stackTop = 0;
  std::function<void()> stop;

private:
  struct Range {
    Address first = 0;
    Address end = 0;
    bool hasGaps = false;
  };

  void count(Block &block, Address start, std::int64_t bytes);
  const EventTotal &note(BufferEvent::Kind kind, std::int64_t bytes);
  void growStack(Address base, std::int64_t bytes);
  void checkUse(const Watch &watch, Block &block, Range range);
  void claim(const Watch &watch, Range range);

  Device &device;
  const Program &program;
  std::int64_t heapLimit;
  Outcome &outcome;
  std::map<Address, Block> blocks;
  /// Freed blocks are held back for a while, so that a late use still finds them.
  std::deque<Address> quarantine;
  std::int64_t quarantinedBytes = 0;
  std::int64_t heldBytes = 0;
  std::int64_t liveBytes = 0;
  std::map<std::pair<OpId, BufferEvent::Kind>, std::size_t> totals;
  std::map<std::tuple<Fault::Kind, OpId, int>, std::size_t> faultPlaces;
  std::map<std::uint64_t, std::map<OpId, Range>> restricted;
};

} // namespace bufscope
