// Work that takes long, says what it is doing, and can be stopped.
#pragma once

#include "core/session/Latest.h"

#include <QElapsedTimer>
#include <QTimer>

#include <mutex>

namespace bufscope {

class LongTask {
public:
  /// `changed` is called when it starts and ends, and often in between.
  explicit LongTask(std::function<void()> changed);

  /// As `Latest::run`, but `work` is given a function to tell what it is doing. `abort` must make
  /// it return soon.
  template <class Work, class Deliver>
  void start(Work work, std::function<void()> abort, Deliver deliver) {
    begin(std::move(abort));
    latest.run(
        [work = std::move(work), news = news] {
          return work([&](const std::string &doing) {
            const std::scoped_lock lock(news->mutex);
            news->doing = doing;
          });
        },
        [this, deliver = std::move(deliver)](auto outcome) {
          stop();
          deliver(std::move(outcome));
        });
  }
  void stop();

  bool isRunning() const { return news != nullptr; }
  /// Only while it is running.
  QString doing() const;
  qint64 seconds() const { return clock.elapsed() / 1000; }

private:
  /// Shared with the thread at work, which may outlive this.
  struct News {
    std::mutex mutex;
    std::string doing = "starting";
  };
  void begin(std::function<void()> abort);

  std::function<void()> changed;
  std::function<void()> aborter;
  std::shared_ptr<News> news;
  QElapsedTimer clock;
  QTimer ticker;
  Latest latest;
};

} // namespace bufscope
