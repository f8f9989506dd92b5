// An optional value that is large and seldom there, and so is kept out of line.
#pragma once

#include <memory>
#include <optional>

namespace bufscope {

/// Copies share the value, which never changes.
template <class T> class Seldom {
public:
  Seldom() = default;
  Seldom(T given) : value(std::make_shared<const T>(std::move(given))) {}
  Seldom(std::optional<T> given) : Seldom(given ? Seldom(std::move(*given)) : Seldom()) {}

  explicit operator bool() const { return value != nullptr; }
  const T &operator*() const { return *value; }
  const T *operator->() const { return value.get(); }

  void save(auto &archive) const {
    archive(value != nullptr);
    if (value)
      archive(*value);
  }
  void load(auto &archive) {
    bool isThere = false;
    archive(isThere);
    auto read = isThere ? std::make_shared<T>() : nullptr;
    if (read)
      archive(*read);
    value = std::move(read);
  }

private:
  std::shared_ptr<const T> value;
};

} // namespace bufscope
