#include "core/runtime/Job.h"

#include "core/model/Archive.h"

#include <array>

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
  return toArchive(message, stamp);
}

template <class Message> std::optional<Message> unpack(std::string_view bytes) {
  return fromArchive<Message>(bytes, stamp);
}

template std::string pack(const Job &);
template std::string pack(const Outcome &);
template std::string pack(const Bundle &);
template std::optional<Job> unpack(std::string_view);
template std::optional<Outcome> unpack(std::string_view);
template std::optional<Bundle> unpack(std::string_view);

} // namespace bufscope
