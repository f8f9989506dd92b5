// The baseline that the window compares with, and the ways to get one.
#pragma once

#include "core/compare/Snapshot.h"
#include "core/session/Latest.h"
#include "core/session/SideRuns.h"

namespace bufscope {

/// The baseline outlives edits, reruns and other files, since it needs no worker once it is made.
class BaselineKeeper : public QObject {
  Q_OBJECT

public:
  explicit BaselineKeeper(Session &session) : session(session) {}
  ~BaselineKeeper() override;
  Q_DISABLE_COPY_MOVE(BaselineKeeper)

  /// Null if there is none.
  const Shared<Snapshot> &snapshot() const { return kept; }
  bool isBusy() const { return making.isWaiting(); }

  /// The run that is open, as it is now.
  void pin(const MemoryOptions &memory);
  /// A saved baseline, or another input under the user's choice of pipeline.
  void read(const QString &path, const MemoryOptions &memory);
  /// The input that is open, under another pipeline.
  void runWith(const PipelineWish &wish, const MemoryOptions &memory);
  void save(const QString &path);
  void cancel();

Q_SIGNALS:
  /// The baseline, or whether one is being made.
  void changed();
  void saved(const QString &path);
  void failed(const QString &message);

private:
  using Maker = std::function<Result<Shared<Snapshot>>(SideRuns &)>;
  void make(Maker maker);

  Session &session;
  Shared<Snapshot> kept;
  std::shared_ptr<SideRuns> runs;
  Latest making;
  Latest saving;
};

} // namespace bufscope
