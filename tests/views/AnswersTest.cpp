// Findings, decisions, allocations and the alias graph, through the window.
#include "tests/support/Programs.h"
#include "tests/support/Window.h"
#include "views/code/IrPanel.h"
#include "views/decisions/DecisionsPanel.h"
#include "views/findings/AllocationsPanel.h"
#include "views/findings/ContractsPanel.h"
#include "views/findings/EmptiesPanel.h"
#include "views/findings/FindingsPanel.h"
#include "views/findings/HistoryPanel.h"
#include "views/graph/AliasPanel.h"
#include "views/steps/StepsPanel.h"

#include <QtWidgets>

using namespace bufscope;
using namespace bufscope::test;

class AnswersTest : public QObject {
  Q_OBJECT

  const QString sample = casePath("cse-shared-accumulator");
  QTemporaryDir folder;

  static QString pointersOf(Window &window) {
    QStringList parts;
    for (const Pointer &pointer : window.selection().position().pointers)
      parts << pointer.role + " " + QString::fromStdString(pointer.at.label);
    return parts.join(", ");
  }

  static QString aliasesOf(Window &window) {
    QStringList names;
    for (const ValueId value : window.bringUp<IrPanel>().litAliases())
      names << QString::fromStdString(window.selection().listing()->values[value].name);
    return names.join(' ');
  }

  static NodeId nodeWhere(const GraphCanvas &canvas,
                          const std::function<bool(const Node &)> &matches) {
    const auto &nodes = canvas.drawing().graph.nodes;
    const auto found = std::ranges::find_if(nodes, matches);
    return found == nodes.end() ? NodeId() : NodeId(found - nodes.begin());
  }

private Q_SLOTS:
  void opensOnTheCostliestFindingWithItsConflictMarked() {
    Window window;
    window.open(sample);
    auto &findings = *window.panels().get<FindingsPanel>();
    VERIFY_HAS(detailsOf(findings), "cse is to blame");
    QCOMPARE(pointersOf(window), "definition %accq, conflicting write %q, later read %k");
    window.clickLink(findings, "%acck");
    QCOMPARE(window.selectedPass(), "input");
    QCOMPARE(window.selectedLabel(), "%acck");
    VERIFY_HAS(detailsOf(window.bringUp<HistoryPanel>()), "cse: %acck is merged into %accq");
    window.clickLink(findings, "cse");
    QCOMPARE(window.selectedPass(), "cse");
  }

  void stepsThroughDecisionsWhileAliasSetsGrow() {
    Window window;
    window.open(sample);
    auto &decisions = window.bringUp<DecisionsPanel>();
    window.clickRow(decisions, "0 in place");
    window.press("F7");
    QCOMPARE(window.selection().position().decision, DecisionId(1));
    QCOMPARE(aliasesOf(window), "%k");
    window.press("F6");
    QCOMPARE(pointersOf(window), "definition %accq, conflicting write %q, later read %k");
    QCOMPARE(aliasesOf(window), "%accq %k");
    window.press("F7");
    QCOMPARE(aliasesOf(window), "%eq %accq %k");
    window.press("Shift+F7");
    VERIFY_HAS(detailsOf(decisions), "is out of place");
    window.clickText(*window.bringUp<IrPanel>().findChild<CodeView *>(), "%k =");
    window.press("Ctrl+F7");
    QCOMPARE(window.selection().position().decision, DecisionId(2));
  }

  void showsWhatForcedADecisionOnAFailedStep() {
    Window window;
    window.open(casePath("heuristic-order-loop"));
    auto &decisions = window.bringUp<DecisionsPanel>();
    window.clickRow(decisions, "out of place");
    VERIFY_HAS(detailsOf(decisions), "operand #2 %pos of %guess");
    window.clickLink(decisions, "#");
    QCOMPARE(window.selectedLabel(), "%guess");
    QVERIFY(!window.bringUp<AliasPanel>().canvas().drawing().nodes.empty());
  }

  void marksTheValueThatIsNotWritable() {
    Window window;
    window.open(casePath("readonly-buffer-as-outs"));
    window.clickRow(window.bringUp<DecisionsPanel>(), "out of place");
    QCOMPARE(pointersOf(window), "not writable %source");
  }

  void lightsTheViewsOfABuffer() {
    Window window;
    window.open(casePath("disjoint-halves-copy"));
    window.press("Alt+End");
    window.clickText(*window.bringUp<IrPanel>().findChild<CodeView *>(), "%high");
    VERIFY_HAS(aliasesOf(window), "%wave");
    QVERIFY(!aliasesOf(window).split(' ').contains("%low"));
  }

  void allocationsFollowTheStepAndSortAndFilter() {
    Window window;
    window.open(casePath("tile-slices-outer-tensor"));
    auto &allocations = window.bringUp<AllocationsPanel>();
    auto *table = allocations.findChild<QTableView *>();
    const QAbstractItemModelTester tester(table->model());
    window.clickRow(window.bringUp<StepsPanel>(), "input");
    QCOMPARE(rowsOf(allocations), "");
    window.press("Alt+End");
    VERIFY_HAS(rowsOf(allocations), "copy 960 B %all 12 one-shot-bufferize loop-init");
    QHeaderView *header = table->horizontalHeader();
    QTest::mouseClick(header->viewport(), Qt::LeftButton, {},
                      {header->sectionViewportPosition(1) + 12, 6});
    QVERIFY(rowsOf(allocations).section('\n', 1, 1).contains(" 80 B"));
    QTest::keyClicks(allocations.findChild<QLineEdit *>(), "copy");
    QCOMPARE(rowsOf(allocations).count('\n'), 2);
    VERIFY_HAS(allocations.findChild<QLabel *>()->text(), "0 allocs, 2 copies (1 KiB)");
    window.clickRow(allocations, "%next");
    QCOMPARE(window.selectedLabel(), "memref.copy");
  }

  void showsEmptiesAndContracts() {
    Window window;
    window.open(casePath("empty-elim-late-offset"));
    window.clickRow(window.bringUp<EmptiesPanel>(), "late-value");
    QCOMPARE(pointersOf(window), "anchor %done, blocker %row");
    VERIFY_HAS(rowsOf(window.bringUp<ContractsPanel>()), "%journal read, and overwritten by %done");
  }

  void theGraphSharesTheSelectionAndExpands() {
    Window window;
    window.open(put(folder, "model.mlir", layeredModel(12)));
    window.clickRow(window.bringUp<FindingsPanel>(), "read-after-write");
    GraphCanvas &canvas = window.bringUp<AliasPanel>().canvas();
    const NodeId read =
        nodeWhere(canvas, [](const Node &node) { return node.badge == "3 later read"; });
    QTest::mouseClick(&canvas, Qt::LeftButton, {}, canvas.pixelOf(read));
    window.settle();
    QCOMPARE(window.selectedLabel(), "%k0");
    const std::size_t before = canvas.drawing().nodes.size();
    QTest::mouseDClick(&canvas, Qt::LeftButton, {}, canvas.pixelOf(read));
    window.settle();
    QVERIFY(nodeWhere(canvas, [](const Node &node) { return node.title == "%kt0"; }));
    const double zoom = canvas.zoom();
    canvas.setFocus();
    window.press("+");
    QVERIFY(canvas.zoom() > zoom);
    QTest::mouseClick(window.bringUp<AliasPanel>().findChild<QToolButton *>(), Qt::LeftButton);
    window.settle();
    QCOMPARE(canvas.drawing().nodes.size(), before);

    QTest::mouseClick(window.bringUp<AliasPanel>().findChild<QCheckBox *>(), Qt::LeftButton, {},
                      {8, 8});
    window.settle();
    const NodeId folded =
        nodeWhere(canvas, [](const Node &node) { return node.shape == Node::Shape::Folded; });
    const std::size_t closed = canvas.drawing().nodes.size();
    canvas.centreOn(folded);
    QTest::mouseDClick(&canvas, Qt::LeftButton, {}, canvas.pixelOf(folded));
    window.settle();
    QVERIFY(canvas.drawing().nodes.size() > closed);
    window.press("Ctrl+F");
    QTest::keyClicks(window.focusWidget(), "%kt0");
    QCOMPARE(window.bringUp<AliasPanel>().findChild<QLabel *>("matches")->text(), "1 of 1");
  }

  void aNameWithMarkupStaysText() {
    Window window;
    window.open(put(folder, "odd.mlir",
                    readAll(casePath("dealloc-clones-returned-arg"))
                        .replace("func.func @set_flag", "func.func @\"<i>x</i>\"")));
    VERIFY_HAS(detailsOf(window.bringUp<FindingsPanel>()), "@<i>x</i> returns");
  }
};

QTEST_MAIN(AnswersTest)
#include "AnswersTest.moc"
