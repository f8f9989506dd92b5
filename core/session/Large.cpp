#include "core/session/Large.h"

#include <QCoreApplication>
#include <QThread>
#include <QThreadPool>

namespace bufscope {

void releaseOffMainThread(std::function<void()> release) {
  QCoreApplication *application = QCoreApplication::instance();
  if (!application || application->thread() != QThread::currentThread())
    return release();
  // A rerun lets go of dozens of answers, and a thread for each would crowd out the main one.
  const QString name = "releasing";
  auto *pool = application->findChild<QThreadPool *>(name, Qt::FindDirectChildrenOnly);
  if (!pool) {
    pool = new QThreadPool(application);
    pool->setObjectName(name);
    pool->setMaxThreadCount(1);
  }
  pool->start(std::move(release));
}

} // namespace bufscope
