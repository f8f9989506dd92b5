// Runs pipelines beside the one that the user has open, for code that is off the main thread.
#pragma once

#include "core/session/Session.h"

#include <mutex>

namespace bufscope {

/// Any thread may use it. The sessions themselves live on the main thread.
class SideRuns : public std::enable_shared_from_this<SideRuns> {
public:
  static std::shared_ptr<SideRuns> make(std::vector<Preset> presets);
  ~SideRuns() { cancel(); }
  Q_DISABLE_COPY_MOVE(SideRuns)

  const std::vector<Preset> &presets() const { return known; }
  /// Waits until the run has ended, so never call it on the main thread. The run's worker lives
  /// for as long as the result is held.
  Result<Shared<Facts>> run(Shared<Source> source, RunOptions options);
  /// Ends all runs, and refuses later ones. Whoever waits for one is woken.
  void cancel();
  bool isCancelled() const;

private:
  explicit SideRuns(std::vector<Preset> presets);
  /// Does nothing once cancelled.
  void post(std::function<void(QObject &)> work);

  const std::vector<Preset> known;
  mutable std::mutex mutex;
  /// The parent of the sessions; null once cancelled.
  QObject *home;
};

} // namespace bufscope
