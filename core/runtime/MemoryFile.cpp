#include "core/runtime/MemoryFile.h"

#include <cstring>
#include <fcntl.h>
#include <fstream>
#include <sys/mman.h>
#include <unistd.h>

namespace bufscope {
namespace {

Error failure(const std::string &what) { return {"cannot " + what + ": " + std::strerror(errno)}; }

} // namespace

Result<Mapping> Mapping::of(const std::string &path, Writes writes) {
  const bool shares = writes == Writes::Shared;
  const int descriptor = open(path.c_str(), (shares ? O_RDWR : O_RDONLY) | O_CLOEXEC);
  if (descriptor < 0)
    return failure("open " + path);
  const auto size = static_cast<std::size_t>(lseek(descriptor, 0, SEEK_END));
  void *data = size == 0 ? nullptr
                         : mmap(nullptr, size, PROT_READ | PROT_WRITE,
                                shares ? MAP_SHARED : MAP_PRIVATE | MAP_NORESERVE, descriptor, 0);
  close(descriptor);
  if (data == MAP_FAILED)
    return failure("read " + path);
  return Mapping{{static_cast<char *>(data), [size](char *at) { munmap(at, size); }}, size};
}

Result<MemoryFile> MemoryFile::ofSize(std::int64_t bytes) {
  std::FILE *opened = fdopen(memfd_create("bufscope", MFD_CLOEXEC), "r+b");
  if (!opened)
    return failure("make a file in memory");
  MemoryFile made;
  made.file.reset(opened, [](std::FILE *file) { static_cast<void>(std::fclose(file)); });
  if (ftruncate(fileno(opened), bytes) != 0)
    return failure("make a file of " + std::to_string(bytes) + " bytes in memory");
  return made;
}

Result<MemoryFile> MemoryFile::holding(std::string_view bytes) {
  BUFSCOPE_TRY(made, ofSize(0));
  BUFSCOPE_TRY(written, overwrite(made.path(), bytes));
  return made;
}

std::string MemoryFile::path() const {
  return "/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(fileno(file.get()));
}

Result<Done> overwrite(const std::string &path, std::string_view bytes) {
  if (std::ofstream(path, std::ios::binary) << bytes << std::flush)
    return Done{};
  return failure("write " + path);
}

} // namespace bufscope
