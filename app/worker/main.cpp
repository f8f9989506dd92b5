// The worker process: reads requests from standard input, and writes events to standard output.
#include "core/engine/Engine.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Signals.h>

#include <csignal>
#include <cstdio>
#include <fcntl.h>
#include <malloc.h>
#include <mutex>
#include <sys/prctl.h>
#include <unistd.h>

int main(int /*argc*/, char **argv) {
  using namespace bufscope;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // A group of its own lets `cleanUpAtExit` find whatever a tool has started.
  setpgid(0, 0);
  // The heap grows in large steps. With mimalloc the passes are a quarter faster, but one that
  // crashes in mlir-opt can then hang instead.
  mallopt(M_TOP_PAD, 1U << 24U);
  mallopt(M_MMAP_THRESHOLD, 1U << 25U);
  // Looking up source lines would hold back the news of a crash by seconds.
  setenv("LLVM_DISABLE_SYMBOLIZATION", "1", 0);
  llvm::sys::PrintStackTraceOnErrorSignal(argv[0]);

  // What passes print must not mix with the events.
  std::FILE *events = fdopen(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), "wb");
  dup2(STDERR_FILENO, STDOUT_FILENO);
  std::mutex sending;
  Engine engine([&](const Event &event) {
    const std::string bytes = encode(event);
    const FrameLength length = bytes.size();
    const std::scoped_lock lock(sending);
    if (std::fwrite(&length, sizeof length, 1, events) != 1 ||
        std::fwrite(bytes.data(), length, 1, events) != 1 || std::fflush(events) != 0)
      _exit(1);
  });

  for (FrameLength length = 0; std::fread(&length, sizeof length, 1, stdin) == 1;) {
    std::string bytes(length, '\0');
    const bool complete = std::fread(bytes.data(), length, 1, stdin) == 1;
    std::optional<Request> request = complete ? decode<Request>(bytes) : std::nullopt;
    if (!request)
      _exit(1);
    engine.handle(std::move(*request));
  }
  _exit(0);
}
