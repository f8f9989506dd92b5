// The base of all panels: one that is hidden does no work, and catches up when it is shown.
#pragma once

#include "views/Selection.h"

#include <QWidget>

namespace bufscope {

inline QString qt(std::string_view text) {
  return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

class Panel : public QWidget {
  Q_OBJECT

public:
  Panel(Session &session, Selection &selection, const QString &name);

  /// Puts the cursor in the panel's find or filter box, if it has one.
  virtual void startFind() {}
  virtual bool canFind() const { return false; }
  virtual void findNext(bool /*backwards*/) {}

protected:
  /// Brings the panel up to date. It is called for many reasons, so it must notice when there is
  /// nothing to do.
  virtual void refresh() = 0;
  /// Called at once when the run starts again, hidden or not, to drop what ids no longer mean.
  virtual void reset() {}
  /// If `error` is the user's cancel, calls `forget` when the panel is next shown or the selection
  /// next moves, so that the question is asked again.
  void retryLater(const Error &error, std::function<void()> forget);
  void requestRefresh();
  void showEvent(QShowEvent *event) override;

  Session &session() const { return theSession; }
  Selection &selection() const { return theSelection; }
  const Run &run() const { return theSession.run(); }

private:
  void refreshAnew();

  Session &theSession;
  Selection &theSelection;
  QTimer soon{this};
  std::function<void()> retry;
};

} // namespace bufscope
