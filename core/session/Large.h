// Sharing values so large that to free one would hold up the window.
#pragma once

#include <QCoreApplication>
#include <QThread>
#include <QThreadPool>

#include <memory>

namespace bufscope {

/// As `std::make_shared`. If the main thread is the last to let go, another thread frees it.
template <class T, class... Arguments> std::shared_ptr<T> makeLarge(Arguments &&...arguments) {
  return {new T(std::forward<Arguments>(arguments)...), [](const T *value) {
            const QCoreApplication *application = QCoreApplication::instance();
            if (application && application->thread() == QThread::currentThread())
              QThreadPool::globalInstance()->start([value] { delete value; });
            else
              delete value;
          }};
}

} // namespace bufscope
