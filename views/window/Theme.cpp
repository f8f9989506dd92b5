#include "views/window/Theme.h"

#include "core/graph/Colours.h"

#include <QApplication>
#include <QPainter>
#include <QProxyStyle>
#include <QSettings>
#include <QStyleOption>
#include <QToolTip>

namespace bufscope {
namespace {

const QStringList themeNames = {"desktop", "light", "dark"};

/// The desktop's style, with two changes.
class Style : public QProxyStyle {
public:
  /// With the usual padding, the last tabs would be out of sight on a screen 1366 wide.
  int pixelMetric(PixelMetric metric, const QStyleOption *option,
                  const QWidget *widget) const override {
    const int usual = QProxyStyle::pixelMetric(metric, option, widget);
    return metric == PM_TabBarTabHSpace ? std::min(usual, 14) : usual;
  }

  /// Fusion outlines a check box in a darker shade, which cannot be seen on a dark background.
  void drawPrimitive(PrimitiveElement element, const QStyleOption *option, QPainter *painter,
                     const QWidget *widget) const override {
    QProxyStyle::drawPrimitive(element, option, painter, widget);
    if (element != PE_IndicatorCheckBox || baseStyle()->name() != "fusion")
      return;
    if (const Colours colours(option->palette); colours.isDark) {
      painter->save();
      painter->setPen((option->state & State_HasFocus) ? colours.accent : colours.faint);
      painter->setBrush(Qt::NoBrush);
      painter->drawRect(option->rect.adjusted(0, 0, -1, -1));
      painter->restore();
    }
  }
};

QPalette paletteOf(const QColor &window, const QColor &paper, const QColor &ink,
                   const QColor &faint, const QColor &highlight) {
  QPalette palette(window, window);
  for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
    palette.setColor(role, ink);
    palette.setColor(QPalette::Disabled, role, faint);
  }
  palette.setColor(QPalette::Base, paper);
  palette.setColor(QPalette::AlternateBase, window);
  palette.setColor(QPalette::ToolTipBase, paper);
  palette.setColor(QPalette::ToolTipText, ink);
  palette.setColor(QPalette::PlaceholderText, faint);
  palette.setColor(QPalette::Highlight, highlight);
  palette.setColor(QPalette::HighlightedText, Qt::white);
  return palette;
}

} // namespace

Theme chosenTheme() {
  const qsizetype index = themeNames.indexOf(QSettings().value("theme").toString());
  return index < 0 ? Theme::Desktop : static_cast<Theme>(index);
}

void chooseTheme(Theme theme) {
  QSettings().setValue("theme", themeNames.at(static_cast<int>(theme)));
  applyTheme();
}

void applyTheme() {
  if (!dynamic_cast<Style *>(QApplication::style()))
    QApplication::setStyle(new Style);
  const Theme theme = chosenTheme();
  // With no role set, a palette leaves them all to the desktop.
  QPalette palette;
  palette.setResolveMask(0);
  if (theme == Theme::Light)
    palette = paletteOf(0xefefef, 0xffffff, 0x1f2328, 0x8c959f, 0x2f7bc4);
  else if (theme == Theme::Dark)
    palette = paletteOf(0x32363c, 0x1e2126, 0xe2e6ea, 0x848d97, 0x2a64a3);
  QApplication::setPalette(palette);
  QToolTip::setPalette(QApplication::palette());
}

} // namespace bufscope
