// Turns anything that can be painted into SVG or PNG. Needs a QGuiApplication, for fonts.
#pragma once

#include "core/graph/Layout.h"
#include "core/graph/TimelinePainter.h"

#include <functional>

class QPainter;

namespace bufscope {

struct Picture {
  std::string title;
  QSize size;
  std::function<void(QPainter &)> paint;
};

Picture pictureOf(Drawing drawing);
/// These two refer to their arguments.
Picture pictureOf(const TimelineModel &model);
Picture pictureOf(const std::vector<StepFigures> &figures, const Run &run);
std::string toSvg(const Picture &picture);
Result<std::string> toPng(const Picture &picture);

} // namespace bufscope
