// Errors as values.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <variant>

namespace bufscope {

/// What went wrong, as a sentence for the user.
struct Error {
  enum class Kind : std::uint8_t { Other, Cancelled, Crashed };
  std::string message;
  /// For a question that the worker did not live to answer.
  Kind kind = Kind::Other;

  bool wasCancelled() const { return kind == Kind::Cancelled; }
  void serialize(auto &archive) { archive(message, kind); }
};

template <class T> class [[nodiscard]] Result {
public:
  Result(T value) : content(std::move(value)) {}
  Result(Error error) : content(std::move(error)) {}

  explicit operator bool() const { return content.index() == 0; }
  T &operator*() { return std::get<0>(content); }
  const T &operator*() const { return std::get<0>(content); }
  T *operator->() { return &**this; }
  const T *operator->() const { return &**this; }
  const Error &error() const { return std::get<1>(content); }

private:
  std::variant<T, Error> content;
};

/// The value of a `Result` that has nothing to return.
struct Done {
  void serialize(auto & /*archive*/) {}
};

/// Builds a `std::visit` visitor from lambdas.
template <class... Cases> struct Overloaded : Cases... {
  using Cases::operator()...;
};

} // namespace bufscope

/// Declares `name` as the value of a `Result`, or returns its error from the enclosing function.
#define BUFSCOPE_TRY(name, ...)                                                                    \
  auto name##Result = (__VA_ARGS__);                                                               \
  if (!name##Result)                                                                               \
    return name##Result.error();                                                                   \
  [[maybe_unused]] auto &name = *name##Result // NOLINT(bugprone-macro-parentheses)
