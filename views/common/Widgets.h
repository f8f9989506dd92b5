// Small helpers for building widgets.
#pragma once

#include <QBoxLayout>
#include <QIcon>
#include <QLabel>
#include <QToolButton>

namespace bufscope {

/// One of the bundled icons, in the colour of the application's text.
QIcon icon(const QString &name);
/// A layout with no margins that holds `widgets`.
QVBoxLayout *column(std::initializer_list<QWidget *> widgets, QWidget *parent = nullptr);
/// A row with small margins; a null widget is a stretch.
QWidget *bar(std::initializer_list<QWidget *> widgets);
/// `owner` gets the action, whose `keys` work while `owner` has the focus.
QToolButton *toolButton(const QString &iconName, const QString &text, QWidget *owner,
                        std::function<void()> act, const QList<QKeySequence> &keys = {});
/// A label that shows any text as it is, and never widens its window.
QLabel *plainLabel();
/// Text for a tool tip, which would otherwise guess whether it is HTML.
QString plainTip(const QString &text);

} // namespace bufscope
