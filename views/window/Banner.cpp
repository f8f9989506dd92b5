#include "views/window/Banner.h"

#include "core/graph/Colours.h"
#include "views/common/Widgets.h"

#include <QApplication>
#include <QPushButton>
#include <QToolButton>

namespace bufscope {

Banner::Banner() : label(plainLabel()), button(new QPushButton) {
  label->setWordWrap(true);
  label->setTextInteractionFlags(Qt::TextSelectableByMouse);
  auto *close = new QToolButton;
  close->setIcon(icon("x-lg"));
  close->setAutoRaise(true);
  close->setAccessibleName(tr("Dismiss"));
  auto *row = new QHBoxLayout(this);
  row->setContentsMargins(8, 5, 4, 5);
  for (QWidget *widget : std::initializer_list<QWidget *>{label, button, close})
    row->addWidget(widget);
  setAutoFillBackground(true);
  hide();
  connect(close, &QToolButton::clicked, this, &QWidget::hide);
  connect(button, &QPushButton::clicked, this, [this] {
    // A copy, since the action may put up another banner.
    const auto act = action;
    act();
  });
}

void Banner::tell(Mood mood, const QString &text, const QString &actionText,
                  std::function<void()> given) {
  constexpr qsizetype longestText = 500;
  const Colours colours(QApplication::palette());
  QPalette tinted = QApplication::palette();
  tinted.setColor(QPalette::Window,
                  colours.wash(mood == Mood::Problem ? colours.alarm : colours.caution, 0.16));
  setPalette(tinted);
  label->setText(text.size() > longestText ? text.left(longestText) + "…" : text);
  action = std::move(given);
  button->setText(actionText);
  button->setVisible(action != nullptr);
  show();
}

QString Banner::text() const { return isHidden() ? QString() : label->text(); }

} // namespace bufscope
