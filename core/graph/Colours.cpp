#include "core/graph/Colours.h"

#include <QFontDatabase>

#include <array>

namespace bufscope {

Colours::Colours(const QPalette &palette)
    : isDark(palette.color(QPalette::Base).lightness() < 128), paper(palette.color(QPalette::Base)),
      ink(palette.color(QPalette::Text)) {
  if (!isDark)
    return;
  faint = {0x9a, 0xa4, 0xaf};
  accent = {0x6c, 0xb6, 0xff};
  alarm = {0xff, 0x7b, 0x72};
  caution = {0xf0, 0xa8, 0x4e};
  good = {0x6b, 0xc4, 0x6d};
}

QColor Colours::hue(int index) const {
  // Red is left out, because it marks conflicts.
  constexpr std::array angles = {210, 140, 275, 38, 182, 315, 85, 240};
  if (index < 0)
    return faint;
  return QColor::fromHsl(angles.at(static_cast<std::size_t>(index) % angles.size()), 170,
                         isDark ? 165 : 100);
}

QColor Colours::wash(const QColor &colour, double strength) const {
  auto mix = [&](int own, int under) {
    return static_cast<int>((own * strength) + (under * (1 - strength)));
  };
  return {mix(colour.red(), paper.red()), mix(colour.green(), paper.green()),
          mix(colour.blue(), paper.blue())};
}

QFont codeFont() {
  QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
  font.setStyleHint(QFont::Monospace);
  font.setFixedPitch(true);
  return font;
}

} // namespace bufscope
