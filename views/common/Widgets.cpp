#include "views/common/Widgets.h"

#include <QApplication>
#include <QFile>
#include <QIconEngine>
#include <QPainter>
#include <QSvgRenderer>
#include <QTextDocument>

namespace bufscope {
namespace {

/// Takes its colour at each paint, so it follows a change of theme.
class TintedIcon : public QIconEngine {
public:
  explicit TintedIcon(QByteArray svg) : svg(std::move(svg)) {}

  void paint(QPainter *painter, const QRect &rect, QIcon::Mode mode,
             QIcon::State /*state*/) override {
    const QColor ink = QApplication::palette().color(
        mode == QIcon::Disabled ? QPalette::Disabled : QPalette::Active, QPalette::WindowText);
    QSvgRenderer(QByteArray(svg).replace("currentColor", ink.name().toLatin1()))
        .render(painter, rect);
  }
  QPixmap pixmap(const QSize &size, QIcon::Mode mode, QIcon::State state) override {
    QPixmap result(size);
    result.fill(Qt::transparent);
    QPainter painter(&result);
    paint(&painter, result.rect(), mode, state);
    return result;
  }
  QIconEngine *clone() const override { return new TintedIcon(svg); }

private:
  QByteArray svg;
};

} // namespace

QIcon icon(const QString &name) {
  QFile file(":/icons/" + name + ".svg");
  return file.open(QIODevice::ReadOnly) ? QIcon(new TintedIcon(file.readAll())) : QIcon();
}

QVBoxLayout *column(std::initializer_list<QWidget *> widgets, QWidget *parent) {
  auto *layout = new QVBoxLayout(parent);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  for (QWidget *widget : widgets)
    layout->addWidget(widget);
  return layout;
}

QWidget *bar(std::initializer_list<QWidget *> widgets) {
  auto *row = new QWidget;
  row->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
  auto *layout = new QHBoxLayout(row);
  layout->setContentsMargins(4, 3, 4, 3);
  layout->setSpacing(4);
  for (QWidget *widget : widgets)
    widget ? layout->addWidget(widget) : layout->addStretch();
  return row;
}

QLabel *plainLabel() {
  auto *label = new QLabel;
  label->setTextFormat(Qt::PlainText);
  QSizePolicy policy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  policy.setHorizontalStretch(1);
  label->setSizePolicy(policy);
  return label;
}

QString plainTip(const QString &text) {
  return text.isEmpty() ? text : Qt::convertFromPlainText(text, Qt::WhiteSpaceNormal);
}

} // namespace bufscope
