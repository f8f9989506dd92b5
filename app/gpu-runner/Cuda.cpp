// The CUDA driver, with plain device memory and the default stream.
#include "app/gpu-runner/Gpu.h"
#include "core/runtime/Invoke.h"

#include <dlfcn.h>
#include <map>

namespace bufscope {
namespace {

class Cuda : public Gpu {
public:
  explicit Cuda(void *library) : library(library) {}

  Result<Done> start() {
    int device = 0;
    void *context = nullptr;
    std::array<char, 256> text{};
    int status = call("cuInit", 0U);
    status = status != 0 ? status : call("cuDeviceGet", &device, 0);
    status = status != 0 ? status : call("cuDeviceGetName", text.data(), int{text.size()}, device);
    status = status != 0 ? status : call("cuDevicePrimaryCtxRetain", &context, device);
    if (status != 0)
      return Error{"the CUDA driver has no usable GPU: " + describe(status)};
    deviceName = text.data();
    primary = context;
    return Done{};
  }

  std::string name() const override { return deviceName; }

  Address allocate(std::int64_t bytes) override {
    Address address = 0;
    return call("cuMemAlloc_v2", &address, bytes) == 0 ? address : 0;
  }
  void release(Address address) override { must("cuMemFree_v2", address); }
  void read(void *to, Address from, std::int64_t bytes) override {
    must("cuMemcpyDtoH_v2", to, from, bytes);
  }
  void write(Address to, const void *from, std::int64_t bytes) override {
    must("cuMemcpyHtoD_v2", to, from, bytes);
  }
  void finish() override { must("cuCtxSynchronize"); }

  // Modules are made as the code is loaded, when there is no run yet to report a failure to.
  void *loadModule(const char *ptx) override { return &modules.emplace_back(Module{ptx}); }

  void *findKernel(void *handle, const char *name) override {
    auto &module = *static_cast<Module *>(handle);
    if (!module.loaded)
      must("cuModuleLoadData", &module.loaded, module.ptx);
    void *kernel = nullptr;
    must("cuModuleGetFunction", &kernel, module.loaded, name);
    return kernel;
  }

  void launch(void *kernel, Extent blocks, Extent threads, unsigned sharedBytes,
              void **arguments) override {
    must("cuLaunchKernel", kernel, blocks[0], blocks[1], blocks[2], threads[0], threads[1],
         threads[2], sharedBytes, nullptr, arguments, nullptr);
    // Waiting for each kernel ties a fault to its op.
    finish();
  }

private:
  struct Module {
    const char *ptx;
    void *loaded = nullptr;
  };

  template <class... Arguments> int call(const char *name, Arguments... arguments) {
    static thread_local bool hasContext = false;
    if (primary && !std::exchange(hasContext, true))
      call("cuCtxSetCurrent", primary);
    void *&function = functions[name];
    function = function ? function : dlsym(library, name);
    constexpr int notFound = 500;
    return function ? reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) : notFound;
  }

  template <class... Arguments> void must(const char *name, Arguments... arguments) {
    if (const int status = call(name, arguments...); status != 0) {
      running()->outcome.status = Status::Crashed;
      running()->tracer.fail({.detail = std::string(name) + ": " + describe(status)});
    }
  }

  std::string describe(int status) {
    const char *text = nullptr;
    call("cuGetErrorString", status, &text);
    return text ? text : "error " + std::to_string(status);
  }

  void *library;
  void *primary = nullptr;
  std::string deviceName;
  std::map<std::string_view, void *> functions;
  std::deque<Module> modules;
};

} // namespace

Result<std::unique_ptr<Gpu>> openCuda() {
  void *library = dlopen("libcuda.so.1", RTLD_NOW);
  if (!library)
    return Error{"there is no CUDA driver (libcuda.so.1); install NVIDIA's driver, on Debian the "
                 "packages nvidia-driver and libcuda1"};
  auto cuda = std::make_unique<Cuda>(library);
  BUFSCOPE_TRY(started, cuda->start());
  return std::unique_ptr<Gpu>(std::move(cuda));
}

} // namespace bufscope
