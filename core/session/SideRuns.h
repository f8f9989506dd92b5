// Runs pipelines beside the one that the user has open, for code that is off the main thread.
#pragma once

#include "core/session/Session.h"

#include <QDeadlineTimer>

#include <atomic>
#include <mutex>

namespace bufscope {

/// Any thread may use it. The sessions themselves live on the main thread.
class SideRuns : public std::enable_shared_from_this<SideRuns> {
public:
  static std::shared_ptr<SideRuns> make(std::vector<Preset> presets);
  ~SideRuns() { cancel(); }
  Q_DISABLE_COPY_MOVE(SideRuns)

  const std::vector<Preset> &presets() const { return known; }
  enum class Start : bool {
    /// In a new worker, as `mlir-opt` would.
    Afresh,
    /// From the last step that an earlier such run of the same source has in common with this one.
    FromCheckpoint
  };
  /// Waits until the run has ended, so never call it on the main thread. The run's worker lives
  /// for as long as the result is held. At the deadline, the run is cancelled.
  Result<Shared<Facts>> run(Shared<Source> source, RunOptions options, Start start = Start::Afresh,
                            QDeadlineTimer deadline = QDeadlineTimer::Forever);
  /// Ends all runs, and refuses later ones. Whoever waits for one is woken.
  void cancel();
  bool isCancelled() const { return *cancelled; }
  const std::shared_ptr<std::atomic<bool>> &cancelFlag() const { return cancelled; }

private:
  explicit SideRuns(std::vector<Preset> presets);
  /// Does nothing once cancelled.
  void post(std::function<void(QObject &)> work);

  /// The idle session with the most of that work done already; null if there is none.
  Session *takeIdle(const Shared<Source> &source, const Pipeline &pipeline);

  const std::vector<Preset> known;
  const std::shared_ptr<std::atomic<bool>> cancelled = std::make_shared<std::atomic<bool>>(false);
  /// Only the main thread touches this.
  std::vector<Session *> idle;
  mutable std::mutex mutex;
  /// The parent of the sessions; null once cancelled.
  QObject *home;
};

} // namespace bufscope
