#include "core/compare/SideRuns.h"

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

Result<Shared<Facts>> SideRuns::run(Shared<Source> source, RunOptions options) {
  using Ended = Result<std::pair<Facts, Session *>>;
  // Only the main thread holds the promise, so it breaks when the work there is dropped.
  auto promise = std::make_shared<std::promise<Ended>>();
  std::future<Ended> ending = promise->get_future();
  post([promise = std::move(promise), presets = known, source, options](QObject &parent) {
    auto *session = new Session(presets, &parent);
    QObject::connect(
        session, &Session::finished, session,
        [promise, session] { promise->set_value(std::pair(session->facts(), session)); },
        Qt::SingleShotConnection);
    if (const Result<Done> opened = session->open(source, options); !opened) {
      promise->set_value(opened.error());
      delete session;
    }
  });
  try {
    BUFSCOPE_TRY(ended, ending.get());
    return Shared<Facts>(new Facts(ended.first),
                         [runs = shared_from_this(), session = ended.second](const Facts *facts) {
                           delete facts;
                           runs->post([session](QObject &) { delete session; });
                         });
  } catch (const std::future_error &) {
    return Error{"it was cancelled"};
  }
}

void SideRuns::cancel() {
  std::unique_lock lock(mutex);
  QObject *parent = std::exchange(home, nullptr);
  lock.unlock();
  // When the program ends, the main thread deletes nothing later.
  if (parent && parent->thread() == QThread::currentThread())
    delete parent;
  else if (parent)
    parent->deleteLater();
}

bool SideRuns::isCancelled() const {
  const std::scoped_lock lock(mutex);
  return home == nullptr;
}

} // namespace bufscope
