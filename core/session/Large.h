// Sharing values so large that to free one would hold up the window.
#pragma once

#include <functional>
#include <memory>

namespace bufscope {

/// Calls `release` at once, or if this is the main thread, soon on another.
void releaseOffMainThread(std::function<void()> release);

/// As `std::make_shared`. If the main thread is the last to let go, another thread frees it.
template <class T, class... Arguments> std::shared_ptr<T> makeLarge(Arguments &&...arguments) {
  return {new T(std::forward<Arguments>(arguments)...),
          [](const T *value) { releaseOffMainThread([value] { delete value; }); }};
}

} // namespace bufscope
