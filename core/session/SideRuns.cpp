#include "core/session/SideRuns.h"

#include <QCoreApplication>
#include <QThread>

#include <future>

namespace bufscope {

std::shared_ptr<SideRuns> SideRuns::make(std::vector<Preset> presets) {
  return std::shared_ptr<SideRuns>(new SideRuns(std::move(presets)));
}

SideRuns::SideRuns(std::vector<Preset> presets) : known(std::move(presets)), home(new QObject) {
  home->moveToThread(qApp->thread());
}

void SideRuns::post(std::function<void(QObject &)> work) {
  const std::scoped_lock lock(mutex);
  if (home)
    QMetaObject::invokeMethod(
        home, [work = std::move(work), parent = home] { work(*parent); }, Qt::QueuedConnection);
}

Session *SideRuns::takeIdle(const Shared<Source> &source, const Pipeline &pipeline) {
  const auto best = std::ranges::max_element(idle, {}, [&](const Session *session) {
    const std::vector<Stage> &ran = session->run().pipeline.stages;
    return session->source() != source
               ? -1
               : std::ranges::mismatch(ran, pipeline.stages).in1 - ran.begin();
  });
  if (best == idle.end())
    return nullptr;
  Session *session = *best;
  idle.erase(best);
  return session;
}

Result<Shared<Facts>> SideRuns::run(Shared<Source> source, RunOptions options, Start start,
                                    QDeadlineTimer deadline) {
  using Ended = Result<std::pair<Facts, Session *>>;
  // Only the main thread holds the promise, so it breaks when the work there is dropped.
  auto promise = std::make_shared<std::promise<Ended>>();
  std::future<Ended> ending = promise->get_future();
  const std::optional<Pipeline> resumable =
      start == Start::FromCheckpoint ? options.wish.pipeline : std::nullopt;
  post([=, promise = std::move(promise), runs = shared_from_this()](QObject &parent) {
    Session *session = resumable ? runs->takeIdle(source, *resumable) : nullptr;
    session = session ? session : new Session(runs->known, &parent);
    auto *timer = new QTimer(session);
    QObject::connect(timer, &QTimer::timeout, session, &Session::cancel);
    if (!deadline.isForever())
      timer->start(static_cast<int>(std::min<qint64>(deadline.remainingTime(), INT_MAX)));
    QObject::connect(
        session, &Session::finished, timer,
        [promise, session, timer] {
          timer->stop();
          timer->deleteLater();
          promise->set_value(std::pair(session->facts(), session));
        },
        Qt::SingleShotConnection);
    if (resumable && session->source() == source) {
      session->changePipeline(*resumable);
    } else if (const Result<Done> opened = session->open(source, options); !opened) {
      promise->set_value(opened.error());
      delete session;
    }
  });
  try {
    BUFSCOPE_TRY(ended, ending.get());
    return Shared<Facts>(new Facts(ended.first), [runs = shared_from_this(), session = ended.second,
                                                  start](const Facts *facts) {
      delete facts;
      runs->post([runs, session, start](QObject &) {
        start == Start::FromCheckpoint ? runs->idle.push_back(session) : delete session;
      });
    });
  } catch (const std::future_error &) {
    return Error{"it was cancelled"};
  }
}

void SideRuns::cancel() {
  *cancelled = true;
  std::unique_lock lock(mutex);
  QObject *parent = std::exchange(home, nullptr);
  lock.unlock();
  // When the program ends, the main thread deletes nothing later.
  if (parent && parent->thread() == QThread::currentThread())
    delete parent;
  else if (parent)
    parent->deleteLater();
}

} // namespace bufscope
