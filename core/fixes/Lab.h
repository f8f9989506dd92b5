// Runs variants in sessions of its own, for threads other than the main one.
#pragma once

#include "core/fixes/Fix.h"
#include "core/session/Session.h"

#include <QDeadlineTimer>

#include <atomic>

namespace bufscope {

/// The sessions live on the main thread, whose event loop must be running.
class Lab {
public:
  enum class Start : bool {
    /// From the last step that an earlier variant with the same source has in common with it.
    FromCheckpoint,
    /// In a new worker, as `mlir-opt` would.
    Afresh
  };

  explicit Lab(std::vector<Preset> presets);
  ~Lab() { close(); }
  Lab(const Lab &) = delete;
  Lab &operator=(const Lab &) = delete;

  /// Waits for the run to end, and cancels it at the deadline. The facts keep their session for as
  /// long as they live.
  Result<Shared<Facts>> run(const Variant &variant, RunOptions options, Start start,
                            QDeadlineTimer deadline = QDeadlineTimer::Forever);
  /// Ends all runs, and refuses more. On the main thread, nobody is left waiting for it.
  void close();
  /// Set by `close`.
  const std::shared_ptr<std::atomic<bool>> &closed() const { return isClosed; }

private:
  struct Sessions;
  std::shared_ptr<Sessions> sessions;
  std::shared_ptr<std::atomic<bool>> isClosed = std::make_shared<std::atomic<bool>>(false);
};

} // namespace bufscope
