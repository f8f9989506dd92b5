// The worker's whole behaviour, behind an interface with no MLIR in it.
#pragma once

#include "core/model/Protocol.h"

#include <functional>
#include <memory>

namespace bufscope {

/// Serves one input. Passes and queries run on threads of their own, which are never joined: the
/// process ends by being killed, or by `_exit` when its session is gone.
class Engine {
public:
  /// `send` is called from any thread.
  explicit Engine(std::function<void(const Event &)> send);
  ~Engine();
  Engine(const Engine &) = delete;
  Engine &operator=(const Engine &) = delete;

  /// Returns at once.
  void handle(Request request);

private:
  class Workings;
  std::unique_ptr<Workings> workings;
};

} // namespace bufscope
