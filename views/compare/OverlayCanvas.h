// Shows the heap of two runs, one over the other.
#pragma once

#include "core/compare/Overlay.h"

#include <QWidget>

namespace bufscope {

class OverlayCanvas : public QWidget {
  Q_OBJECT

public:
  OverlayCanvas();

  /// It must keep alive the comparison that it points into.
  void setOverlay(Shared<Overlay> overlay);
  const Shared<Overlay> &overlay() const { return shown; }
  /// A place on the overlay's axis, or -1.
  void setMark(int place);

Q_SIGNALS:
  void clicked(int place);

protected:
  bool event(QEvent *event) override;
  void paintEvent(QPaintEvent *event) override;
  void mousePressEvent(QMouseEvent *event) override;

private:
  int placeAt(double x) const;

  Shared<Overlay> shown;
  int mark = -1;
};

} // namespace bufscope
