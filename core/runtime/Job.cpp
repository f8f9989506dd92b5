#include "core/runtime/Job.h"

#include <cereal/archives/binary.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>

#include <array>
#include <sstream>

namespace bufscope {

/// A bundle travels, and so may meet a runner of another version.
constexpr std::string_view stamp = "bufscope " BUFSCOPE_VERSION " program\n";

std::string_view faultId(Fault::Kind kind) {
  static constexpr auto ids = std::to_array<std::string_view>(
      {"leak", "overwritten-input", "double-free", "invalid-free", "use-after-free",
       "out-of-bounds", "out-of-bounds", "stack-overflow", "restrict-overlap", "constant-written",
       "out-of-memory", "crash"});
  return ids[static_cast<std::size_t>(kind)];
}

template <class Message> std::string pack(const Message &message) {
  std::ostringstream stream;
  stream << stamp;
  cereal::BinaryOutputArchive archive(stream);
  archive(message);
  return std::move(stream).str();
}

template <class Message> std::optional<Message> unpack(std::string_view bytes) {
  if (!bytes.starts_with(stamp))
    return std::nullopt;
  std::istringstream stream{std::string(bytes.substr(stamp.size()))};
  try {
    Message message;
    cereal::BinaryInputArchive archive(stream);
    archive(message);
    return message;
  } catch (const std::exception &) {
    return std::nullopt;
  }
}

template std::string pack(const Job &);
template std::string pack(const Outcome &);
template std::string pack(const Bundle &);
template std::optional<Job> unpack(std::string_view);
template std::optional<Outcome> unpack(std::string_view);
template std::optional<Bundle> unpack(std::string_view);

} // namespace bufscope
