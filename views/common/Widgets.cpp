#include "views/common/Widgets.h"

#include <QAction>
#include <QApplication>
#include <QFile>
#include <QIconEngine>
#include <QPainter>
#include <QSvgRenderer>
#include <QTextDocument>
#include <QToolTip>

namespace bufscope {
namespace {

/// Ends a line that does not fit with an ellipsis, and offers the whole as a tool tip.
class ElidingLabel : public QLabel {
  bool isCut() const {
    return !wordWrap() && fontMetrics().horizontalAdvance(text()) > contentsRect().width();
  }
  void paintEvent(QPaintEvent *event) override {
    if (!isCut())
      return QLabel::paintEvent(event);
    QPainter(this).drawText(
        contentsRect(), static_cast<int>(alignment()),
        fontMetrics().elidedText(text(), Qt::ElideRight, contentsRect().width()));
  }
  bool event(QEvent *event) override {
    if (event->type() != QEvent::ToolTip || !isCut())
      return QLabel::event(event);
    QToolTip::showText(QCursor::pos(), plainTip(text()) + toolTip(), this);
    return true;
  }
};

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

QToolButton *toolButton(const QString &iconName, const QString &text, QWidget *owner,
                        std::function<void()> act, const QList<QKeySequence> &keys) {
  auto *action = new QAction(icon(iconName), text, owner);
  QObject::connect(action, &QAction::triggered, owner, std::move(act));
  if (!keys.isEmpty()) {
    action->setShortcuts(keys);
    action->setShortcutContext(Qt::WidgetShortcut);
    action->setToolTip(text + " (" + keys.front().toString(QKeySequence::NativeText) + ")");
    owner->addAction(action);
  }
  auto *button = new QToolButton;
  button->setDefaultAction(action);
  button->setAccessibleName(text);
  button->setAutoRaise(true);
  return button;
}

QLabel *plainLabel() {
  auto *label = new ElidingLabel;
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
