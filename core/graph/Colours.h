// The colours of bufscope's pictures and text, for light and dark backgrounds.
#pragma once

#include <QColor>
#include <QFont>
#include <QPalette>

namespace bufscope {

struct Colours {
  /// The colours for exports, and for a light palette.
  Colours() = default;
  explicit Colours(const QPalette &palette);

  bool isDark = false;
  QColor paper{Qt::white};
  QColor ink{0x1f, 0x23, 0x28};
  QColor faint{0x6a, 0x73, 0x7d};
  QColor accent{0x09, 0x69, 0xda};
  QColor alarm{0xcf, 0x22, 0x2e};
  QColor caution{0xb3, 0x59, 0x00};
  QColor good{0x1a, 0x7f, 0x37};

  /// The colour of an alias set, the same in every view; `faint` for -1.
  QColor hue(int index) const;
  /// `colour` thinned with the paper, as a background for text.
  QColor wash(const QColor &colour, double strength = 0.18) const;
};

QFont codeFont();

} // namespace bufscope
