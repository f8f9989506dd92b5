// Waiting for a session, for callers that have nothing else to do: the command line and tests.
#pragma once

#include "core/session/Latest.h"
#include "core/session/Session.h"

#include <QEventLoop>

namespace bufscope {

inline void waitForRun(Session &session) {
  QEventLoop loop;
  QObject::connect(&session, &Session::finished, &loop, &QEventLoop::quit);
  if (session.isRunning())
    loop.exec();
}

/// Returns `work(facts)`, and keeps the session going meanwhile.
template <class Work> auto withFacts(Session &session, Work work) {
  std::optional<decltype(work(session.facts()))> result;
  QEventLoop loop;
  Latest task;
  task.run([&work, facts = session.facts()] { return work(facts); },
           [&](auto outcome) {
             result.emplace(std::move(outcome));
             loop.quit();
           });
  while (!result)
    loop.exec();
  return std::move(*result);
}

} // namespace bufscope
