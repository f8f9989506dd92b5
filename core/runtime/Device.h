// The memory in which a running program keeps its buffers.
#pragma once

#include "core/runtime/Strided.h"

namespace bufscope {

/// A place in a device's memory.
using Address = std::uint64_t;

inline char *pointerTo(Address address) {
  return reinterpret_cast<char *>(address); // NOLINT(performance-no-int-to-ptr)
}
inline Address addressOf(const void *pointer) { return reinterpret_cast<Address>(pointer); }

/// The host's own memory, unless a subclass says otherwise.
class Device {
public:
  Device() = default;
  Device(const Device &) = delete;
  Device &operator=(const Device &) = delete;
  virtual ~Device() = default;

  virtual bool isHost() const { return true; }
  /// False once work has only been planned, and not done.
  virtual bool holdsRealData() const { return true; }
  /// 0 if there is no room.
  virtual Address allocate(std::int64_t bytes);
  virtual void release(Address address);
  virtual void read(void *to, Address from, std::int64_t bytes);
  virtual void write(Address to, const void *from, std::int64_t bytes);
  /// Waits for the work that was started.
  virtual void finish() {}

  Array gather(Address base, const Strided &layout, Element element);
};

} // namespace bufscope
