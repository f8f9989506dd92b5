#include "views/window/Banner.h"

#include "core/graph/Colours.h"
#include "views/common/Widgets.h"

#include <QPainter>
#include <QPushButton>
#include <QToolButton>

namespace bufscope {

Banner::Banner() : label(plainLabel()), button(new QPushButton), second(new QPushButton) {
  label->setWordWrap(true);
  label->setTextInteractionFlags(Qt::TextSelectableByMouse);
  auto *close = new QToolButton;
  close->setIcon(icon("x-lg"));
  close->setAutoRaise(true);
  close->setAccessibleName(tr("Dismiss"));
  auto *row = new QHBoxLayout(this);
  row->setContentsMargins(8, 5, 4, 5);
  for (QWidget *widget : std::initializer_list<QWidget *>{label, button, second, close})
    row->addWidget(widget);
  for (QPushButton *idle : {button, second})
    arm(idle, {}, {});
  hide();
  connect(close, &QToolButton::clicked, this, &QWidget::hide);
  connect(close, &QToolButton::clicked, this, &Banner::dismissed);
}

void Banner::arm(QPushButton *button, const QString &text, std::function<void()> action) {
  disconnect(button, &QPushButton::clicked, button, nullptr);
  button->setText(text);
  button->setVisible(action != nullptr);
  button->setFocusPolicy(action ? Qt::StrongFocus : Qt::NoFocus);
  if (action)
    connect(button, &QPushButton::clicked, button, std::move(action));
}

void Banner::tell(Mood given, const QString &text, const QString &actionText,
                  std::function<void()> action) {
  constexpr qsizetype longestText = 500;
  mood = given;
  label->setText(text.size() > longestText ? text.left(longestText) + "…" : text);
  arm(button, actionText, std::move(action));
  offer({}, {});
  show();
  update();
}

void Banner::offer(const QString &actionText, std::function<void()> action) {
  arm(second, actionText, std::move(action));
}

void Banner::paintEvent(QPaintEvent * /*event*/) {
  const Colours colours(palette());
  QPainter(this).fillRect(
      rect(), colours.wash(mood == Mood::Problem ? colours.alarm : colours.caution, 0.16));
}

QString Banner::text() const { return isHidden() ? QString() : label->text(); }

} // namespace bufscope
