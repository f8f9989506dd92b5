// The keyboard, accessible names, the command palette, themes and small screens.
#include "core/graph/Colours.h"
#include "tests/support/Window.h"
#include "views/code/ConversionPanel.h"
#include "views/code/DiffPanel.h"
#include "views/findings/FindingsPanel.h"
#include "views/window/CommandPalette.h"
#include "views/window/StartPage.h"

#include <QtWidgets>

using namespace bufscope;
using namespace bufscope::test;

class DesktopTest : public QObject {
  Q_OBJECT

  const QString sample = casePath("cse-shared-accumulator");

  static void command(Window &window, const QString &words) {
    window.press("Ctrl+Shift+P");
    auto *input = window.findChildren<CommandPalette *>().back()->findChild<QLineEdit *>();
    QTest::keyClicks(input, words);
    QTest::keyClick(input, Qt::Key_Return);
    window.settle();
  }

  /// What a screen reader would announce with no name.
  static QStringList namelessIn(const QWidget &window) {
    QStringList nameless;
    for (QWidget *widget : window.findChildren<QWidget *>()) {
      const bool isPopup = widget->window()->windowType() == Qt::Popup;
      if ((widget->focusPolicy() & Qt::TabFocus) == 0 || widget->focusProxy() || isPopup)
        continue;
      // For a combo box, Qt gives the current text as the name.
      const QString name =
          qobject_cast<QComboBox *>(widget)
              ? widget->accessibleName()
              : QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name);
      if (name.isEmpty())
        nameless << QString("%1 in %2")
                        .arg(widget->metaObject()->className(),
                             widget->parentWidget()->metaObject()->className());
    }
    return nameless;
  }

private Q_SLOTS:
  void noTwoActionsShareAShortcut() {
    const Window window;
    QMultiMap<QString, QString> users;
    for (const QAction *title : window.menuBar()->actions())
      users.insert(QKeySequence::mnemonic(title->text()).toString(), title->text());
    const QList<QAction *> actions = window.findChildren<QAction *>();
    auto isLocal = [](const QAction *action) {
      return action->shortcutContext() == Qt::WidgetShortcut;
    };
    for (const QAction *action : actions)
      for (const QKeySequence &keys : isLocal(action) ? QList<QKeySequence>() : action->shortcuts())
        users.insert(keys.toString(), action->text());
    QVERIFY(users.size() > 60);
    for (const QString &keys : users.uniqueKeys())
      QVERIFY2(users.count(keys) == 1, qPrintable(keys + ": " + users.values(keys).join(", ")));
    // A widget's own keys may be those of another widget, but not the window's.
    for (const QWidget *widget : window.findChildren<QWidget *>()) {
      QStringList taken = users.keys();
      for (const QAction *action : widget->actions())
        for (const QKeySequence &keys :
             isLocal(action) ? action->shortcuts() : QList<QKeySequence>()) {
          QVERIFY2(!taken.contains(keys.toString()), qPrintable(action->text()));
          taken << keys.toString();
        }
    }
  }

  void noTwoEntriesOfAMenuShareALetter() {
    const Window window;
    QStringList clashes;
    for (const QMenu *menu : window.findChildren<QMenu *>()) {
      QList<QKeySequence> letters;
      for (const QAction *action : menu->actions()) {
        const QKeySequence letter = QKeySequence::mnemonic(action->text());
        if (!letter.isEmpty() && letters.contains(letter))
          clashes << action->text();
        letters << letter;
      }
    }
    QCOMPARE(clashes.join(", "), "");
  }

  void everyPanelHasAKeyThatGivesItTheKeyboard() {
    Window window;
    window.open(casePath("peak-memory-late-frees"));
    for (Panel *panel : window.panels().all()) {
      const QAction *action = window.findChild<QAction *>(panel->windowTitle());
      QVERIFY2(action && !action->shortcut().isEmpty(), qPrintable(panel->windowTitle()));
      window.press(action->shortcut().toString());
      const bool isOffered = panel != window.panels().get<ConversionPanel>();
      QVERIFY2(panel->isVisible() == isOffered &&
                   panel->isAncestorOf(window.focusWidget()) == isOffered,
               qPrintable(panel->windowTitle()));
    }
  }

  void everyFocusableWidgetHasAName() {
    Window window;
    window.open(sample);
    for (Panel *panel : window.panels().all()) {
      window.panels().bringUp(panel);
      window.settle();
    }
    for (const char *keys : {"Ctrl+R", "Ctrl+,", "Ctrl+Shift+P"}) {
      window.press(keys);
      QVERIFY(window.findChild<QDialog *>());
      QCOMPARE(namelessIn(window).join(", "), "");
      delete window.findChild<QDialog *>();
    }
  }

  void opensARecentFileFromTheStartPageByKeys() {
    Window window;
    window.open(sample);
    MainWindow next(window.session().presets());
    auto *page = next.findChild<StartPage *>();
    QCOMPARE(next.focusWidget(), page);
    next.show();
    QVERIFY(QTest::qWaitForWindowActive(&next));
    QTest::keyClick(page, Qt::Key_Tab);
    QTest::keyClick(page, Qt::Key_Return);
    QTRY_VERIFY(next.session().source());
    QCOMPARE(next.session().source()->path(), sample);
  }

  void thePaletteFindsExamplesPanelsAndSteps() {
    Window window;
    command(window, "example zeroed");
    QVERIFY(window.session().source());
    command(window, "view diff");
    QVERIFY(window.panels().get<DiffPanel>()->isVisible());
    command(window, "go to canonicalize");
    QCOMPARE(window.selectedPass(), "canonicalize");
  }

  void aThemeReachesTextThatIsAlreadyShown() {
    Window window;
    window.open(sample);
    const auto *details = window.panels().get<FindingsPanel>()->findChild<QTextBrowser *>();
    const QPalette desktop = window.palette();
    for (const QString theme : {"dark", "light", "dark"}) {
      command(window, "theme " + theme);
      const Colours colours(window.palette());
      QCOMPARE(colours.isDark, theme == "dark");
      VERIFY_HAS(details->toHtml(), colours.accent.name());
    }
    command(window, "theme desktop");
    QCOMPARE(window.palette().base(), desktop.base());
  }

  void fitsASmallScreen() {
    // What a 1366×768 screen leaves beside a panel and a title bar.
    const QSize room(1366, 700);
    Window window(room);
    window.open(sample);
    for (Panel *panel : window.panels().all()) {
      window.panels().bringUp(panel);
      window.settle();
      QCOMPARE(window.size(), room);
    }
    for (const QTabBar *tabs : window.findChildren<QTabBar *>())
      QVERIFY(!tabs->isVisible() || tabs->sizeHint().width() <= tabs->width());
    const int width = window.panels().mainViews()->width();
    QVERIFY(width > 560);
    window.press("F11");
    QCOMPARE(window.panels().mainViews()->width(), room.width());
    window.press("F11");
    QCOMPARE(window.panels().mainViews()->width(), width);
    QVERIFY(window.panels().mainViews()->height() > 340);
  }
};

QTEST_MAIN(DesktopTest)
#include "DesktopTest.moc"
