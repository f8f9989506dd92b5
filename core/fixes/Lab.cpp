#include "core/fixes/Lab.h"

#include <QCoreApplication>
#include <QPointer>

#include <future>

namespace bufscope {

/// Only the main thread touches this.
struct Lab::Sessions {
  std::vector<Preset> presets;
  std::vector<QPointer<Session>> all;
  std::vector<Session *> idle;

  /// The one with most of the work done already.
  Session *take(const Variant &variant) {
    if (idle.empty())
      return all.emplace_back(new Session(presets, qApp));
    const auto best = std::ranges::max_element(idle, {}, [&](const Session *session) {
      const std::vector<Stage> &ran = session->run().pipeline.stages;
      return session->source() != variant.source
                 ? -1
                 : std::ranges::mismatch(ran, variant.pipeline.stages).in1 - ran.begin();
    });
    Session *session = *best;
    idle.erase(best);
    return session;
  }
};

Lab::Lab(std::vector<Preset> presets) : sessions(std::make_shared<Sessions>(std::move(presets))) {}

Result<Shared<Facts>> Lab::run(const Variant &variant, RunOptions options, Start start,
                               QDeadlineTimer deadline) {
  options.wish.pipeline = variant.pipeline;
  const auto outcome = std::make_shared<std::promise<Result<Shared<Facts>>>>();
  auto begin = [=, sessions = sessions, isClosed = isClosed] {
    if (*isClosed)
      return;
    Session *session = sessions->take(variant);
    auto *timer = new QTimer(session);
    QObject::connect(timer, &QTimer::timeout, session, &Session::cancel);
    if (!deadline.isForever())
      timer->start(static_cast<int>(std::min<qint64>(deadline.remainingTime(), INT_MAX)));
    auto release = [=](const Facts *facts) {
      delete facts;
      if (!*isClosed)
        QMetaObject::invokeMethod(qApp, [=] { sessions->idle.push_back(session); });
    };
    auto deliver = [=] {
      timer->stop();
      timer->deleteLater();
      outcome->set_value(Shared<Facts>(new Facts(session->facts()), release));
    };
    QObject::connect(session, &Session::finished, timer, deliver, Qt::SingleShotConnection);
    if (start == Start::FromCheckpoint && session->source() == variant.source)
      session->changePipeline(variant.pipeline);
    else if (const Result<Done> opened = session->open(variant.source, options); !opened)
      outcome->set_value(opened.error());
  };
  std::future<Result<Shared<Facts>>> arrival = outcome->get_future();
  if (!*isClosed)
    QMetaObject::invokeMethod(qApp, begin);
  while (arrival.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready)
    if (*isClosed)
      return Error{"the search was cancelled"};
  return arrival.get();
}

void Lab::close() {
  if (!isClosed->exchange(true))
    QMetaObject::invokeMethod(qApp, [sessions = sessions] {
      for (const QPointer<Session> &session : sessions->all)
        delete session;
    });
}

} // namespace bufscope
