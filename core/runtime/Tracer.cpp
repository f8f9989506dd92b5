#include "core/runtime/Tracer.h"

#include <algorithm>

namespace bufscope {
namespace {

constexpr std::int64_t mostQuarantinedBytes = std::int64_t{32} << 20U;
constexpr std::size_t mostQuarantinedBlocks = 4096;

} // namespace

Tracer::Tracer(Device &device, const Program &program, std::int64_t heapLimit, Outcome &outcome,
               std::function<void()> stop)
    : stop(std::move(stop)), device(device), program(program), heapLimit(heapLimit),
      outcome(outcome) {}

Tracer::Block *Tracer::find(Address address) {
  auto found = blocks.upper_bound(address);
  if (found == blocks.begin())
    return nullptr;
  --found;
  return address - found->first <= static_cast<Address>(found->second.size) ? &found->second
                                                                            : nullptr;
}

void Tracer::report(Fault fault) {
  fault.op = fault.op ? fault.op : currentOp;
  const auto [place, isNew] =
      faultPlaces.try_emplace({fault.kind, fault.op, fault.argument}, outcome.faults.size());
  if (isError(fault) && outcome.status == Status::Ok)
    outcome.status = Status::Failed;
  if (isNew) {
    outcome.faults.push_back(std::move(fault));
    return;
  }
  Fault &same = outcome.faults[place->second];
  ++same.count;
  same.amount += fault.kind == Fault::Kind::Leak ? fault.amount : 0;
}

void Tracer::fail(Fault fault) {
  report(std::move(fault));
  stop();
}

const EventTotal &Tracer::note(BufferEvent::Kind kind, std::int64_t bytes) {
  Trace &trace = outcome.trace;
  if (trace.events.size() < Trace::mostEvents)
    trace.events.push_back({kind, currentOp, bytes, liveBytes});
  const auto [position, isNew] = totals.try_emplace({currentOp, kind}, trace.totals.size());
  EventTotal &total = isNew ? trace.totals.emplace_back(EventTotal{kind, currentOp})
                            : trace.totals[position->second];
  ++total.count;
  total.bytes += bytes;
  total.mostLiveBytes = std::max(total.mostLiveBytes, liveBytes);
  return total;
}

void Tracer::count(Block &block, Address start, std::int64_t bytes) {
  block.start = start;
  block.bytes = bytes;
  block.isCounted = true;
  liveBytes += bytes;
  outcome.trace.peakBytes = std::max(outcome.trace.peakBytes, liveBytes);
  note(BufferEvent::Kind::Alloc, bytes);
}

Address Tracer::allocate(std::int64_t bytes) {
  // One byte more keeps an empty block, and a pointer to a block's end, apart from the next.
  const Address address =
      bytes < 0 || bytes > heapLimit - heldBytes ? 0 : device.allocate(bytes + 1);
  if (address == 0)
    fail({.kind = Fault::Kind::OutOfMemory, .amount = bytes, .limit = heldBytes});
  heldBytes += bytes;
  Block &block =
      blocks[address] = {.size = bytes, .start = address, .bytes = bytes, .madeBy = currentOp};
  if (!program.isWatched)
    count(block, address, bytes);
  return address;
}

void Tracer::free(Address address) {
  if (address == 0)
    return;
  Block *block = find(address);
  if (!block || block->kind != Block::Kind::Heap || !blocks.contains(address))
    return report({.kind = Fault::Kind::InvalidFree, .argument = block ? block->argument : -1});
  if (block->isFreed)
    return report({.kind = Fault::Kind::DoubleFree,
                   .origin = block->madeBy,
                   .freedBy = block->freedBy,
                   .amount = block->bytes});
  block->isFreed = true;
  block->freedBy = currentOp;
  heldBytes -= block->size;
  if (block->isCounted) {
    liveBytes -= block->bytes;
    note(BufferEvent::Kind::Free, block->bytes);
  }
  for (auto &[function, ranges] : restricted)
    std::erase_if(ranges, [&](const auto &entry) { return find(entry.second.first) == block; });
  while (quarantinedBytes > mostQuarantinedBytes || quarantine.size() >= mostQuarantinedBlocks) {
    quarantinedBytes -= blocks.extract(quarantine.front()).mapped().size;
    device.release(quarantine.front());
    quarantine.pop_front();
  }
  quarantine.push_back(address);
  quarantinedBytes += block->size;
}

void Tracer::growStack(Address base, std::int64_t bytes) {
  const EventTotal &total = note(BufferEvent::Kind::Alloca, bytes);
  // A GPU cannot reach the host's stack, so there the buffer is a block that is never freed.
  if (Block *block = find(base)) {
    block->kind = Block::Kind::Stack;
    outcome.trace.stackBytes += bytes;
    return;
  }
  const auto depth = static_cast<std::int64_t>(stackTop - base);
  outcome.trace.stackBytes = std::max(outcome.trace.stackBytes, depth);
  if (depth > stackLimit)
    fail({.kind = Fault::Kind::StackOverflow,
          .amount = bytes,
          .limit = stackLimit,
          .count = total.count});
}

void Tracer::checkUse(const Watch &watch, Block &block, Range range) {
  const Fault about{.origin = block.madeBy,
                    .freedBy = block.freedBy,
                    .argument = block.argument,
                    .amount = block.bytes,
                    .limit = block.bytes};
  auto as = [&](Fault::Kind kind) {
    Fault fault = about;
    fault.kind = kind;
    return fault;
  };
  if (block.isFreed)
    report(as(Fault::Kind::UseAfterFree));
  if (range.first == range.end)
    return;
  if (range.first < block.start || range.end > block.start + block.bytes) {
    Fault fault = as(Fault::Kind::OutOfBounds);
    fault.amount = static_cast<std::int64_t>((range.first < block.start ? range.first : range.end) -
                                             block.start);
    fail(fault);
  }
  if (watch.role == Watch::Role::Written && block.kind == Block::Kind::Constant)
    fail(as(Fault::Kind::ConstantWritten));
}

void Tracer::claim(const Watch &watch, Range range) {
  std::map<OpId, Range> &ranges = restricted[watch.key];
  for (const auto &[op, other] : ranges) {
    const Address first = std::max(range.first, other.first);
    const Address end = std::min(range.end, other.end);
    // Views with gaps may interleave without sharing an element.
    if (op != watch.op && first < end &&
        (range.first == other.first || (!range.hasGaps && !other.hasGaps)))
      report({.kind = Fault::Kind::RestrictOverlap,
              .origin = op,
              .amount = static_cast<std::int64_t>(end - first)});
  }
  ranges[watch.op] = range;
}

void Tracer::see(const Watch &watch, Address base, const Strided &layout) {
  currentOp = watch.op;
  const auto [first, end] = layout.extent();
  const Range range{base + first * watch.elementBytes, base + end * watch.elementBytes,
                    end - first != elementCount(layout.sizes)};
  Block *block = find(base);
  using enum Watch::Role;
  if (block && (watch.role == Written || watch.role == MayBeWritten) &&
      !std::exchange(block->mayBeWritten, true))
    block->firstWriter = watch.op;
  if (watch.role == Allocated && block)
    count(*block, base, end * watch.elementBytes);
  else if (watch.role == OnStack)
    growStack(base, end * watch.elementBytes);
  else if (watch.role == Copied)
    note(BufferEvent::Kind::Copy, elementCount(layout.sizes) * watch.elementBytes);
  else if (watch.role == Restricted)
    claim(watch, range);
  else if (block && (watch.role == Read || watch.role == Written))
    checkUse(watch, *block, range);
}

void Tracer::checkIndex(std::int64_t index, std::int64_t size) {
  if (index < 0 || index >= size)
    fail({.kind = Fault::Kind::IndexOutOfBounds, .amount = index, .limit = size});
}

void Tracer::reportLeaks() {
  currentOp = {};
  for (const auto &[address, block] : blocks)
    if (block.kind == Block::Kind::Heap && block.isCounted && !block.isFreed && !block.isReturned)
      report({.kind = Fault::Kind::Leak, .op = block.madeBy, .amount = block.bytes});
}

} // namespace bufscope
