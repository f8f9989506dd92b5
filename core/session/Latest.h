// Runs work off the calling thread, and delivers only the result of the newest request.
#pragma once

#include <QFutureWatcher>
#include <QObject>
#include <QThreadPool>
#include <QtConcurrentRun>

#include <atomic>
#include <memory>

namespace bufscope {

class Latest {
public:
  /// Calls `deliver(work())` on this thread, unless a newer request or `cancel` comes first, or
  /// this object is destroyed. `work` must own, by value, all that it uses.
  template <class Work, class Deliver> void run(Work work, Deliver deliver) {
    using Outcome = std::shared_ptr<decltype(work())>;
    const int turn = ++*newest;
    waiting = true;
    // Tasks mostly wait for the worker, so they must not be limited to one for each core.
    QThreadPool *pool = QThreadPool::globalInstance();
    pool->setMaxThreadCount(std::max(pool->maxThreadCount(), leastThreads));
    auto *watcher = new QFutureWatcher<Outcome>(&owner);
    QObject::connect(watcher, &QFutureWatcherBase::finished, &owner,
                     [this, watcher, turn, deliver = std::move(deliver)] {
                       watcher->deleteLater();
                       if (turn != *newest)
                         return;
                       waiting = false;
                       deliver(std::move(*watcher->result()));
                     });
    watcher->setFuture(QtConcurrent::run(pool, [work = std::move(work), turn, newest = newest] {
      return turn == *newest ? std::make_shared<decltype(work())>(work()) : Outcome();
    }));
  }

  void cancel() {
    ++*newest;
    waiting = false;
  }
  bool isWaiting() const { return waiting; }

private:
  static constexpr int leastThreads = 32;

  QObject owner;
  std::shared_ptr<std::atomic<int>> newest = std::make_shared<std::atomic<int>>(0);
  bool waiting = false;
};

} // namespace bufscope
