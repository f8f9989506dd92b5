// A device that runs kernels: the CUDA driver's first GPU, or a stand-in that only takes notes.
#pragma once

#include "core/model/Result.h"
#include "core/runtime/Device.h"

#include <array>
#include <memory>

namespace bufscope {

class Gpu : public Device {
public:
  using Extent = std::array<unsigned, 3>;

  bool isHost() const override { return false; }
  bool holdsRealData() const override { return !hasSkippedKernel; }
  virtual std::string name() const { return "no GPU"; }
  virtual void *loadModule(const char * /*ptx*/) { return nullptr; }
  virtual void *findKernel(void * /*module*/, const char * /*name*/) { return nullptr; }
  virtual void launch(void * /*kernel*/, Extent /*blocks*/, Extent /*threads*/,
                      unsigned /*sharedBytes*/, void ** /*arguments*/) {
    hasSkippedKernel = true;
  }

private:
  bool hasSkippedKernel = false;
};

/// Loads the driver's library, so the runner starts without it.
Result<std::unique_ptr<Gpu>> openCuda();

/// The device that the compiled code's launches go to. Set before that code is loaded.
void launchOn(Gpu &gpu);

} // namespace bufscope
