// The one binary form of plain values. Only files that instantiate it include this.
#pragma once

#include <cereal/archives/binary.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/memory.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>

#include <sstream>

namespace bufscope {

template <class Message>
std::string toArchive(const Message &message, std::string_view stamp = {}) {
  std::ostringstream stream;
  stream << stamp;
  cereal::BinaryOutputArchive archive(stream);
  archive(message);
  return std::move(stream).str();
}

/// None if `bytes` do not start with `stamp`, or are no such message.
template <class Message>
std::optional<Message> fromArchive(std::string_view bytes, std::string_view stamp = {}) {
  if (!bytes.starts_with(stamp))
    return std::nullopt;
  struct View : std::streambuf {
    View(char *first, std::size_t size) { setg(first, first, first + size); }
  } view(const_cast<char *>(bytes.data()) + stamp.size(), bytes.size() - stamp.size());
  std::istream stream(&view);
  try {
    Message message;
    cereal::BinaryInputArchive archive(stream);
    archive(message);
    return message;
  } catch (const std::exception &) {
    return std::nullopt;
  }
}

} // namespace bufscope
