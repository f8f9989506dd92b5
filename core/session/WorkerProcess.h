// One worker process, and the messages to and from it.
#pragma once

#include "core/model/Protocol.h"

#include <QProcess>

#include <functional>

namespace bufscope {

/// How a worker ended of its own accord.
struct WorkerDeath {
  /// Such as "Segmentation fault".
  std::string cause;
  /// The end of what it printed, with the stack trace if it crashed.
  std::string output;
};

class WorkerProcess {
public:
  struct Listener {
    std::function<void(Event)> onEvent;
    std::function<void(const WorkerDeath &)> onDeath;
  };

  explicit WorkerProcess(Listener listener);
  /// Kills the worker without waiting for it. A listener may cause this.
  ~WorkerProcess();
  WorkerProcess(const WorkerProcess &) = delete;
  WorkerProcess &operator=(const WorkerProcess &) = delete;

  void send(const Request &request);
  qint64 processId() const;
  /// Where the worker may make a folder, which is removed once the worker has ended.
  QString folder() const;

private:
  class Connection;
  Connection *connection;
};

} // namespace bufscope
