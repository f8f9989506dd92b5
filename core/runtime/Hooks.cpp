// The functions that compiled programs call. The executor and the GPU runner export them.
#include "core/runtime/Invoke.h"

#include <cstring>
#include <mutex>

using namespace bufscope;

namespace {

/// The body of a parallel loop calls the first four hooks from all cores.
std::mutex tracing;
/// The dynamic numbers of the next watch's layout.
thread_local std::vector<std::int64_t> pushed;

} // namespace

extern "C" {

void bufscopeAt(std::int64_t op) {
  const std::scoped_lock lock(tracing);
  running()->tracer.currentOp = OpId(op);
}

void bufscopePush(std::int64_t number) { pushed.push_back(number); }

void bufscopeWatch(std::int64_t index, Address base) {
  const std::scoped_lock lock(tracing);
  Running &run = *running();
  const Watch &watch = run.program.watches[index];
  static Strided layout;
  layout = watch.layout;
  auto next = pushed.begin();
  auto complete = [&](std::int64_t &number) { number = number == dynamic ? *next++ : number; };
  complete(layout.offset);
  for (Shape *numbers : {&layout.sizes, &layout.strides})
    for (std::int64_t &number : *numbers)
      complete(number);
  pushed.clear();
  if (watch.role == Watch::Role::Computed)
    run.onValue(watch, base, layout);
  else
    run.tracer.see(watch, base, layout);
}

void bufscopeIndex(std::int64_t op, std::int64_t index, std::int64_t size) {
  if (index >= 0 && index < size)
    return;
  const std::scoped_lock lock(tracing);
  running()->tracer.currentOp = OpId(op);
  running()->tracer.checkIndex(index, size);
}

void bufscopeEnter(std::uint64_t function) { running()->tracer.enter(function); }

Address bufscopeGlobal(std::int64_t index) { return running()->globals[index]; }

Address bufscopeMalloc(std::int64_t bytes) {
  const Address address = running()->tracer.allocate(bytes);
  // In every float type these bits are a NaN, which marks what the reference never wrote.
  if (running()->call.values == Call::Values::Record)
    std::memset(pointerTo(address), 0xff, bytes);
  return address;
}

Address bufscopeAlignedAlloc(std::int64_t alignment, std::int64_t bytes) {
  if (alignment > 64)
    running()->tracer.fail({.detail = "aligned_alloc is limited to an alignment of 64"});
  return bufscopeMalloc(bytes);
}

void bufscopeFree(Address address) { running()->tracer.free(address); }

/// The host's side of a GPU program loads and stores through these two.
void bufscopeLoad(void *to, Address from, std::int64_t bytes) {
  Running &run = *running();
  if (!run.tracer.find(from)) {
    std::memcpy(to, pointerTo(from), bytes);
  } else if (run.device.holdsRealData()) {
    run.device.read(to, from, bytes);
  } else {
    run.outcome.planEndsEarly = true;
    run.tracer.stop();
  }
}

void bufscopeStore(const void *from, Address to, std::int64_t bytes) {
  if (running()->tracer.find(to))
    running()->device.write(to, from, bytes);
  else
    std::memcpy(pointerTo(to), from, bytes);
}
}
