// Files that live in memory, which child processes can open and which nobody has to delete.
#pragma once

#include "core/model/Result.h"

#include <cstdint>
#include <memory>
#include <string_view>

namespace bufscope {

/// A whole file in memory, for as long as a copy of this lives.
struct Mapping {
  enum class Writes : bool { Private, Shared };
  static Result<Mapping> of(const std::string &path, Writes writes = Writes::Private);

  std::string_view bytes() const { return {data.get(), size}; }

  std::shared_ptr<char> data;
  std::size_t size = 0;
};

class MemoryFile {
public:
  static Result<MemoryFile> holding(std::string_view bytes = {});
  /// Filled with zeros, which take no memory.
  static Result<MemoryFile> ofSize(std::int64_t bytes);

  /// Valid while this process and a copy of this object live.
  std::string path() const;

private:
  std::shared_ptr<std::FILE> file;
};

/// Replaces the content of a file that another process holds open.
Result<Done> overwrite(const std::string &path, std::string_view bytes);

} // namespace bufscope
