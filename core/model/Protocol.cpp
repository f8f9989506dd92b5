#include "core/model/Protocol.h"

#include "core/model/Archive.h"
#include "core/model/Queries.h"

namespace bufscope {

template <class Message> std::string encode(const Message &message) { return toArchive(message); }

template <class Message> std::optional<Message> decode(std::string_view bytes) {
  return fromArchive<Message>(bytes);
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
