#include "views/common/Panel.h"

namespace bufscope {

Panel::Panel(Session &session, Selection &selection, const QString &name)
    : theSession(session), theSelection(selection) {
  setObjectName(name);
  setAccessibleName(name);
  setWindowTitle(name);
  soon.setObjectName("refresh");
  soon.setSingleShot(true);
  connect(&soon, &QTimer::timeout, this, [this] {
    if (isVisible() && theSession.source())
      refresh();
  });
  connect(&session, &Session::restarted, this, [this] {
    retry = nullptr;
    reset();
    requestRefresh();
  });
  connect(&session, &Session::stepChanged, this, &Panel::requestRefresh);
  connect(&session, &Session::finished, this, &Panel::requestRefresh);
  connect(&selection, &Selection::navigated, this, &Panel::refreshAnew);
  connect(&selection, &Selection::changed, this, &Panel::requestRefresh);
  connect(&selection, &Selection::decisionsArrived, this, &Panel::requestRefresh);
}

void Panel::requestRefresh() {
  if (!soon.isActive())
    soon.start(0);
}

void Panel::retryLater(const Error &error, std::function<void()> forget) {
  if (error.wasCancelled())
    retry = std::move(forget);
}

void Panel::refreshAnew() {
  if (retry)
    std::exchange(retry, nullptr)();
  requestRefresh();
}

void Panel::showEvent(QShowEvent *event) {
  QWidget::showEvent(event);
  refreshAnew();
}

} // namespace bufscope
