// The Run panel, driven by clicks.
#include "tests/execute/Running.h"
#include "tests/support/Window.h"

#include "core/execute/Npy.h"
#include "views/memory/MemoryFocus.h"
#include "views/run/OutputView.h"
#include "views/run/RunPanel.h"
#include "views/run/TracePanel.h"

#include <QAbstractItemModelTester>
#include <QtWidgets>

#include <ranges>

using namespace bufscope;
using namespace bufscope::test;

namespace {

template <class Kind> Kind &child(QWidget &panel, const QString &name) {
  for (Kind *widget : panel.findChildren<Kind *>())
    if (widget->accessibleName() == name || widget->property("text") == name)
      return *widget;
  qFatal("there is no widget '%s'", qPrintable(name));
}

void click(QWidget &panel, const QString &name) {
  auto &button = child<QAbstractButton>(panel, name);
  QTest::mouseClick(&button, Qt::LeftButton, {}, {8, button.height() / 2});
}

QString summaryOf(QWidget &panel) {
  return qobject_cast<QTextBrowser *>(panel.findChild<QTabWidget *>()->widget(0))->toPlainText();
}

void showTab(QWidget &panel, int position) {
  QTabBar *tabs = panel.findChild<QTabWidget *>()->tabBar();
  QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(position).center());
}

bool isExecuting() {
  for (const QString &process : QDir("/proc").entryList({"[0-9]*"})) {
    QFile status("/proc/" + process + "/stat");
    const QByteArrayList fields =
        status.open(QIODevice::ReadOnly) ? status.readAll().split(' ') : QByteArrayList();
    if (fields.value(1).startsWith("(bufscope-exec") &&
        fields.value(3).toLongLong() == QCoreApplication::applicationPid())
      return true;
  }
  return false;
}

RunPanel &atLastStep(Window &window, const QString &path) {
  window.open(path);
  return window.bringUp<RunPanel>();
}

} // namespace

class RunPanelTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void showsOutputsSlicesAndTheTrace() {
    Window window;
    RunPanel &panel = atLastStep(window, programPath("mlp"));
    VERIFY_HAS(summaryOf(panel), "Nothing is executed");
    auto &table = child<QTableView>(panel, "Values");
    const QAbstractItemModelTester tester(table.model());

    QTest::keyClicks(&child<QLineEdit>(panel, "Inputs"), "random; random; random; 384x10xf32=0");
    click(panel, "Run");
    window.settle();
    VERIFY_HAS(summaryOf(panel), "Heap peak 12.3 KiB");
    window.press("Alt+End");
    const auto &curve = window.panels().memory().measured();
    QVERIFY(!curve.empty());
    QCOMPARE(std::ranges::max(curve | std::views::values), 12608);

    showTab(panel, 1);
    QCOMPARE(table.model()->rowCount(), 8);
    QCOMPARE(table.model()->index(7, 9).data().toString(), "0.1");
    QTest::keyClicks(&child<QLineEdit>(panel, "Slice"), "2:5, 7");
    window.settle();
    QCOMPARE(table.model()->columnCount(), 3);
    QCOMPARE(table.model()->headerData(0, Qt::Vertical).toString(), "[:, 7]");
    QTest::keyClicks(&child<QLineEdit>(panel, "Slice"), "0");
    window.settle();
    VERIFY_HAS(child<QLabel>(panel, "Statistics").text(), "'70' is not an index");
    const QTemporaryDir folder;
    QTest::mouseClick(panel.findChild<OutputView *>()->findChild<QPushButton *>(), Qt::LeftButton);
    window.answerFileDialog(folder.filePath("out.npy"));
    QCOMPARE(must(fromNpy(readAll(folder.filePath("out.npy")).toStdString())).type.text(),
             "8x10xf32");

    showTab(panel, 2);
    window.clickRow(*panel.findChild<TracePanel *>(), "32 B");
    QCOMPARE(window.selectedLabel(), "%rows");
    QVERIFY(
        child<QComboBox>(panel, "Added step").findText("outline kernels", Qt::MatchStartsWith) >=
        0);
  }

  void leadsToTheGuiltyPass() {
    Window window;
    RunPanel &panel = atLastStep(window, casePath("stale-analysis-after-hoist"));
    click(panel, "Check");
    window.press("F9");
    VERIFY_HAS(summaryOf(panel), "is 300, and should be 102");
    window.clickLink(panel, "loop-invariant-code-motion");
    QCOMPARE(window.selectedPass(), "loop-invariant-code-motion");
  }

  void outlivesAStackOverflowAndBadInput() {
    Window window;
    RunPanel &panel = atLastStep(window, casePath("loop-alloca-stack-overflow"));
    click(panel, "Run");
    window.settle();
    VERIFY_HAS(summaryOf(panel), "error at line 16: The stack grows");
    QTest::keyClicks(&child<QLineEdit>(panel, "Inputs"), "1\r");
    window.settle();
    VERIFY_HAS(summaryOf(panel), "@main takes 0 arguments");
    child<QLineEdit>(panel, "Inputs").clear();
    window.press("Alt+Home");
    QTest::keyClick(&child<QComboBox>(panel, "Step to run"), Qt::Key_Down);
    click(panel, "Run");
    window.settle();
    VERIFY_HAS(summaryOf(panel), "50000");
  }

  void cancelsAProgramThatNeverEnds() {
    const QTemporaryDir folder;
    Window window;
    RunPanel &panel = atLastStep(window, put(folder, "forever.mlir",
                                             "// pipeline: builtin.module(cse)\nfunc.func @main() "
                                             "{\n cf.br ^again\n^again:\n cf.br ^again\n}"));
    QVERIFY(!isExecuting());
    click(panel, "Run");
    QVERIFY(waitUntil([&] {
      return child<QLabel>(panel, "Run status").text().contains("running @main") && isExecuting();
    }));
    click(panel, "Cancel");
    window.settle();
    QVERIFY(!isExecuting());
    VERIFY_HAS(summaryOf(panel), "cancelled");
    QVERIFY(child<QAbstractButton>(panel, "Run").isEnabled());
  }
};

QTEST_MAIN(RunPanelTest)
#include "RunPanelTest.moc"
