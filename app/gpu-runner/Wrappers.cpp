// The functions that MLIR's lowering of `gpu.launch_func` and `vector.print` expects to find.
#include "app/gpu-runner/Gpu.h"
#include "core/runtime/Invoke.h"

#include <iostream>

using namespace bufscope;

namespace {

Gpu *target = nullptr;
/// The lowering looks a kernel up just before each launch.
const char *lastKernel = "";

void note(std::int64_t blocks, std::int64_t threads) {
  static std::map<std::tuple<const char *, OpId, std::int64_t>, std::size_t> known;
  std::vector<Launch> &launches = running()->outcome.launches;
  const OpId op = running()->tracer.currentOp;
  const auto [position, isNew] = known.try_emplace({lastKernel, op, blocks}, launches.size());
  if (isNew)
    launches.push_back({lastKernel, op, blocks, threads});
  ++launches[position->second].count;
}

} // namespace

void bufscope::launchOn(Gpu &gpu) { target = &gpu; }

extern "C" {

void *mgpuModuleLoadJIT(const char *ptx, int /*level*/) { return target->loadModule(ptx); }
void mgpuModuleUnload(void * /*module*/) {}

void *mgpuModuleGetFunction(void *module, const char *name) {
  lastKernel = name;
  return target->findKernel(module, name);
}

void mgpuLaunchKernel(void *kernel, std::int64_t blocksX, std::int64_t blocksY,
                      std::int64_t blocksZ, std::int64_t threadsX, std::int64_t threadsY,
                      std::int64_t threadsZ, unsigned sharedBytes, void * /*stream*/,
                      void **arguments, void ** /*extra*/, std::int64_t /*argumentCount*/) {
  auto extent = [](auto... sizes) { return Gpu::Extent{static_cast<unsigned>(sizes)...}; };
  const std::int64_t blocks = blocksX * blocksY * blocksZ;
  if (blocks <= 0)
    return;
  note(blocks, threadsX * threadsY * threadsZ);
  target->launch(kernel, extent(blocksX, blocksY, blocksZ), extent(threadsX, threadsY, threadsZ),
                 sharedBytes, arguments);
}

// Every launch is waited for, so streams have nothing to do.
void *mgpuStreamCreate() { return nullptr; }
void mgpuStreamSynchronize(void * /*stream*/) {}
void mgpuStreamDestroy(void * /*stream*/) {}

void printI64(std::int64_t value) { std::cout << value; }
void printU64(std::uint64_t value) { std::cout << value; }
void printF32(float value) { std::cout << value; }
void printF64(double value) { std::cout << value; }
void printString(const char *text) { std::cout << text; }
void printOpen() { std::cout << "( "; }
void printClose() { std::cout << " )"; }
void printComma() { std::cout << ", "; }
void printNewline() { std::cout << '\n'; }
}
