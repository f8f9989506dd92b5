#include "views/memory/StepPlotPanel.h"

#include "core/graph/TimelinePainter.h"

#include <QMouseEvent>
#include <QPainter>

namespace bufscope {

StepPlotPanel::StepPlotPanel(Session &session, Selection &selection, MemoryFocus &focus)
    : Panel(session, selection, tr("Across steps")), focus(focus) {
  connect(&focus, &MemoryFocus::changed, this, &StepPlotPanel::requestRefresh);
}

void StepPlotPanel::reset() {
  asked.reset();
  shown.clear();
  note = tr("Measuring each step…");
  measuring.cancel();
}

void StepPlotPanel::refresh() {
  update();
  if (session().isRunning() || run().steps.empty() ||
      std::exchange(asked, focus.options()) == asked)
    return;
  measuring.run([facts = session().facts(),
                 options = focus.options()] { return figuresAcrossSteps(facts, options); },
                [this](Result<std::vector<StepFigures>> figures) {
                  if (figures) {
                    shown = std::move(*figures);
                  } else {
                    note = qt(figures.error().message);
                    retryLater(figures.error(), [this] { reset(); });
                  }
                  update();
                });
}

void StepPlotPanel::paintEvent(QPaintEvent * /*event*/) {
  const Colours colours(palette());
  QPainter painter(this);
  painter.fillRect(rect(), colours.paper);
  if (!shown.empty())
    return paintStepFigures(painter, size(), shown, run(), colours,
                            run().stepThatMade(selection().state()));
  painter.setPen(colours.faint);
  painter.drawText(rect(), Qt::AlignCenter, note);
}

void StepPlotPanel::mousePressEvent(QMouseEvent *event) {
  for (std::size_t index = 0; index < shown.size(); ++index)
    if (event->button() == Qt::LeftButton &&
        stepColumn(size(), index, shown.size()).contains(event->position()))
      return selection().goToStep(shown[index].step);
  event->ignore();
}

} // namespace bufscope
