#include "core/runtime/Device.h"

#include <cstdlib>
#include <cstring>

namespace bufscope {

Address Device::allocate(std::int64_t bytes) {
  void *block = nullptr;
  return posix_memalign(&block, 64, bytes) == 0 ? addressOf(block) : 0;
}

void Device::release(Address address) { std::free(pointerTo(address)); }

void Device::read(void *to, Address from, std::int64_t bytes) {
  std::memcpy(to, pointerTo(from), bytes);
}

void Device::write(Address to, const void *from, std::int64_t bytes) {
  std::memcpy(pointerTo(to), from, bytes);
}

Array Device::gather(Address base, const Strided &layout, Element element) {
  const std::int64_t width = infoOf(element).bytes;
  const auto [first, end] = layout.extent();
  std::string spanned((end - first) * width, '\0');
  if (!spanned.empty())
    read(spanned.data(), base + first * width, std::ssize(spanned));
  Array array{{element, layout.sizes}, {}};
  if (layout.isRowMajor())
    array.data = std::move(spanned);
  else
    layout.forEach(
        [&](std::int64_t at) { array.data.append(spanned, (at - first) * width, width); });
  return array;
}

} // namespace bufscope
