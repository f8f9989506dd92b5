#include "views/common/FindBar.h"

#include "views/common/Widgets.h"

#include <QKeyEvent>
#include <QLineEdit>

namespace bufscope {

FindBar::FindBar(std::function<int(const QString &)> search, std::function<void(int)> reveal)
    : search(std::move(search)), reveal(std::move(reveal)), input(new QLineEdit),
      count(new QLabel) {
  input->setPlaceholderText(tr("Find (Enter for the next, Esc to close)"));
  input->setAccessibleName(tr("Find"));
  count->setObjectName("matches");
  column({bar({input, count})}, this);
  setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
  hide();
  connect(input, &QLineEdit::textChanged, this, [this] {
    searchAgain();
    next(/*backwards=*/false);
  });
}

void FindBar::open() {
  show();
  input->setFocus();
  input->selectAll();
  searchAgain();
}

void FindBar::searchAgain() {
  matches = search(isHidden() ? QString() : input->text());
  current = -1;
  showCount();
}

void FindBar::next(bool backwards) {
  if (matches == 0)
    return;
  current = (backwards ? std::max(current, 0) + matches - 1 : current + 1) % matches;
  reveal(current);
  showCount();
}

void FindBar::showCount() {
  if (input->text().isEmpty())
    count->clear();
  else
    count->setText(current < 0 ? tr("%1 found").arg(matches)
                               : tr("%1 of %2").arg(current + 1).arg(matches));
}

void FindBar::keyPressEvent(QKeyEvent *event) {
  if (event->key() == Qt::Key_Escape) {
    hide();
    searchAgain();
    parentWidget()->setFocus();
  } else if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
    next(event->modifiers().testFlag(Qt::ShiftModifier));
  } else {
    QWidget::keyPressEvent(event);
  }
}

} // namespace bufscope
