// An optional value that is large and seldom there, and so is kept out of line.
#pragma once

#include <memory>
#include <optional>

namespace bufscope {

/// Copies share the value, which never changes, and still do when they have been through an
/// archive.
template <class T> class Seldom {
public:
  Seldom() = default;
  Seldom(T given) : value(std::make_shared<const T>(std::move(given))) {}
  Seldom(std::optional<T> given) : Seldom(given ? Seldom(std::move(*given)) : Seldom()) {}

  explicit operator bool() const { return value != nullptr; }
  const T &operator*() const { return *value; }
  const T *operator->() const { return value.get(); }

  void serialize(auto &archive) { archive(value); }

private:
  std::shared_ptr<const T> value;
};

} // namespace bufscope
