#include "views/pipeline/PassEdit.h"

#include "core/explain/Completion.h"
#include "views/common/Panel.h"
#include "views/common/Widgets.h"

#include <QAbstractItemView>
#include <QCompleter>
#include <QKeyEvent>
#include <QStandardItemModel>

namespace bufscope {

PassEdit::PassEdit(std::shared_ptr<const PassCatalog> catalog, QWidget *parent)
    : QLineEdit(parent), catalog(std::move(catalog)), choices(new QStandardItemModel(this)),
      popup(new QCompleter(choices, this)) {
  popup->setWidget(this);
  popup->setCompletionMode(QCompleter::UnfilteredPopupCompletion);
  popup->setMaxVisibleItems(12);
  connect(this, &QLineEdit::textEdited, this, &PassEdit::offer);
  connect(popup, qOverload<const QString &>(&QCompleter::activated), this, &PassEdit::accept);
}

void PassEdit::offer() {
  if (!catalog)
    return;
  const std::string typed = text().left(cursorPosition()).toStdString();
  const Completions found = complete(*catalog, typed);
  wordStart = static_cast<int>(qt(typed.substr(0, found.start)).size());
  choices->clear();
  for (const Completions::Choice &choice : found.choices) {
    auto *item = new QStandardItem(qt(choice.text));
    item->setToolTip(plainTip(qt(choice.description)));
    choices->appendRow(item);
  }
  if (found.choices.empty() || found.choices.front().text == typed.substr(found.start)) {
    popup->popup()->hide();
    return;
  }
  popup->complete();
  popup->popup()->setCurrentIndex(popup->completionModel()->index(0, 0));
}

void PassEdit::accept(const QString &choice) {
  setSelection(wordStart, cursorPosition() - wordStart);
  const QSignalBlocker noNewOffer(this);
  insert(choice);
}

void PassEdit::keyPressEvent(QKeyEvent *event) {
  const bool isForPopup =
      QList{Qt::Key_Return, Qt::Key_Enter, Qt::Key_Tab, Qt::Key_Escape}.contains(event->key());
  if (isForPopup && popup->popup()->isVisible())
    event->ignore();
  else
    QLineEdit::keyPressEvent(event);
}

} // namespace bufscope
