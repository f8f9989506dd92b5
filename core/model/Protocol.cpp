#include "core/model/Protocol.h"

#include "core/model/Queries.h"

#include <cereal/archives/binary.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>

#include <sstream>

namespace bufscope {

template <class Message> std::string encode(const Message &message) {
  std::ostringstream stream;
  cereal::BinaryOutputArchive archive(stream);
  archive(message);
  return std::move(stream).str();
}

template <class Message> std::optional<Message> decode(std::string_view bytes) {
  std::istringstream stream{std::string(bytes)};
  try {
    Message message;
    cereal::BinaryInputArchive archive(stream);
    archive(message);
    return message;
  } catch (const std::exception &) {
    return std::nullopt;
  }
}

template std::string encode(const Request &);
template std::string encode(const Event &);
template std::string encode(const Query &);
template std::string encode(const Answer &);
template std::optional<Request> decode(std::string_view);
template std::optional<Event> decode(std::string_view);
template std::optional<Query> decode(std::string_view);
template std::optional<Answer> decode(std::string_view);

} // namespace bufscope
