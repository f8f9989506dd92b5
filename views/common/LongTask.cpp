#include "views/common/LongTask.h"

namespace bufscope {

LongTask::LongTask(std::function<void()> given) : changed(std::move(given)) {
  QObject::connect(&ticker, &QTimer::timeout, &ticker, changed);
}

void LongTask::begin(std::function<void()> abort) {
  aborter = std::move(abort);
  news = std::make_shared<News>();
  clock.start();
  ticker.start(100);
  changed();
}

void LongTask::stop() {
  if (aborter)
    std::exchange(aborter, nullptr)();
  news.reset();
  latest.cancel();
  ticker.stop();
  changed();
}

QString LongTask::doing() const {
  const std::scoped_lock lock(news->mutex);
  return QString::fromStdString(news->doing);
}

} // namespace bufscope
