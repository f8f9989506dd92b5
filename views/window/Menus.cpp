#include "views/window/Menus.h"

#include "core/export/Reproduce.h"
#include "views/code/DiffPanel.h"
#include "views/code/IrPanel.h"
#include "views/code/SourcePanel.h"
#include "views/decisions/DecisionsPanel.h"
#include "views/graph/AliasPanel.h"
#include "views/memory/TimelinePanel.h"
#include "views/run/RunPanel.h"
#include "views/steps/StepsPanel.h"
#include "views/window/CompilerDialog.h"
#include "views/window/StartPage.h"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QFileDialog>
#include <QMainWindow>
#include <QMenuBar>
#include <QSettings>
#include <QStatusBar>
#include <QToolBar>
#include <QToolButton>

namespace bufscope {
namespace {

bool always() { return true; }

QString menuText(QString text) { return text.replace('&', "&&"); }

} // namespace

Menus::Menus(QMainWindow &window, Session &session, Selection &selection, Document &document,
             Exporter &exporter, Panels &panels)
    : window(window), session(session), selection(selection), document(document),
      exporter(exporter), panels(panels), tools(window.addToolBar(tr("Tool bar"))) {
  tools->setObjectName("tools");
  tools->setMovable(false);
  tools->setIconSize({16, 16});
  addFileMenu();
  addGoMenu();
  addStepMenu();
  addCompareMenu();
  addViewMenu();
  addChoosers();
  connect(&selection, &Selection::changed, this, &Menus::updateEnabled);
  connect(&session, &Session::busyChanged, this, &Menus::updateEnabled);
  updateEnabled();
}

QAction *Menus::add(QMenu *menu, const QString &text, const QKeySequence &keys,
                    std::function<void()> act, Condition condition) {
  QAction *action = menu->addAction(text, keys, this, std::move(act));
  action->setObjectName(QString(text).remove('&'));
  action->setShortcutContext(Qt::WindowShortcut);
  conditions.emplace_back(
      action, condition ? std::move(condition)
                        : [this] { return static_cast<bool>(selection.position().step); });
  return action;
}

std::pair<QAction *, QAction *> Menus::addPair(QMenu *menu, const QString &forwards,
                                               const QString &backwards, QKeyCombination keys,
                                               const std::function<void(bool)> &act) {
  QAction *first = add(menu, forwards, keys, [act] { act(false); });
  return {first, add(menu, backwards,
                     QKeyCombination(keys.keyboardModifiers() | Qt::ShiftModifier, keys.key()),
                     [act] { act(true); })};
}

void Menus::addTool(QAction *action, const QString &iconName, const QString &label) {
  action->setIcon(icon(iconName));
  action->setIconVisibleInMenu(false);
  action->setToolTip(action->objectName() + " (" +
                     action->shortcut().toString(QKeySequence::NativeText) + ")");
  tools->addAction(action);
  if (label.isEmpty())
    return;
  action->setIconText(label);
  qobject_cast<QToolButton *>(tools->widgetForAction(action))
      ->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
}

void Menus::updateEnabled() {
  for (const auto &[action, condition] : conditions)
    action->setEnabled(condition());
}

void Menus::askForPath(const QString &title, const QString &filter,
                       std::function<void(const QString &)> use) {
  auto *dialog =
      new QFileDialog(&window, title, QFileInfo(Document::recentFiles().value(0)).path(), filter);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setFileMode(filter.isEmpty() ? QFileDialog::Directory : QFileDialog::ExistingFile);
  connect(dialog, &QFileDialog::fileSelected, this, std::move(use));
  dialog->open();
}

void Menus::addCompilerChoice(QMenu *menu) {
  add(
      menu, tr("Choose the comp&iler…"), Qt::CTRL | Qt::Key_Comma,
      [this] {
        auto *dialog = new CompilerDialog(session.options(), &window);
        connect(dialog, &QDialog::accepted, this, [this, dialog] {
          if (session.source())
            std::ignore = session.open(session.source(), dialog->options());
        });
        dialog->open();
      },
      always);
}

void Menus::addFileMenu() {
  QMenu *menu = window.menuBar()->addMenu(tr("&File"));
  const auto openPath = [this](const QString &path) { document.open(path); };
  addTool(add(
              menu, tr("&Open…"), QKeySequence::Open,
              [this, openPath] {
                askForPath(
                    tr("Open"),
                    tr("MLIR, dumps and ONNX (*.mlir *.mlirbc *.log *.txt *.onnx);;All files (*)"),
                    openPath);
              },
              always),
          "folder2-open");
  add(
      menu, tr("Open a &folder of dumps…"), Qt::CTRL | Qt::SHIFT | Qt::Key_O,
      [this, openPath] { askForPath(tr("Open a folder of dumps"), {}, openPath); }, always);
  QMenu *recent = menu->addMenu(tr("Open &recent"));
  connect(recent, &QMenu::aboutToShow, this, [this, recent] {
    recent->clear();
    for (const QString &path : Document::recentFiles())
      recent->addAction(menuText(path), this, [this, path] { document.open(path); });
  });
  QMenu *examples = menu->addMenu(tr("Open &example"));
  for (const Example &example : bundledExamples())
    examples->addAction(menuText(example.question), this,
                        [this, path = example.path] { document.open(path); });
  addTool(add(
              menu, tr("Re&load and run again"), Qt::Key_F5, [this] { document.reload(); },
              [this] { return session.source() != nullptr; }),
          "arrow-clockwise");
  add(
      menu, tr("&Cancel"), Qt::CTRL | Qt::Key_Period, [this] { session.cancel(); },
      [this] { return session.isBusy(); });
  menu->addSeparator();
  addCompilerChoice(menu);
  menu->addSeparator();
  addExports(menu);
  menu->addSeparator();
  add(menu, tr("&Quit"), Qt::CTRL | Qt::Key_Q, [this] { window.close(); }, always);
}

void Menus::addExports(QMenu *menu) {
  const Condition hasEnded = [this] { return selection.position().step && !session.isRunning(); };
  add(
      menu, tr("Export &annotated input…"), Qt::CTRL | Qt::Key_E,
      [this] { exporter.ask(tr("Export annotated input"), {}, {Format::Mlir}); }, hasEnded);
  add(
      menu, tr("Export annotated input, with a&ttributes…"), {},
      [this] {
        exporter.ask(tr("Export annotated input"), {.style = AnnotationStyle::Attributes},
                     {Format::Mlir});
      },
      hasEnded);
  add(
      menu, tr("Export this &step, annotated…"), Qt::CTRL | Qt::SHIFT | Qt::Key_E,
      [this] {
        exporter.ask(tr("Export this step"),
                     {.step = session.run().stepThatMade(selection.state())}, {Format::Mlir});
      },
      hasEnded);
  add(
      menu, tr("Export &JSON…"), {},
      [this] { exporter.ask(tr("Export JSON"), {}, {Format::Json}); }, hasEnded);
  add(
      menu, tr("Export &HTML report…"), {},
      [this] {
        exporter.ask(tr("Export report"), {.memory = panels.memory().options()}, {Format::Html});
      },
      hasEnded);
  QMenu *pictures = menu->addMenu(tr("Export p&icture"));
  const std::vector<Format> graphFormats = {Format::Svg, Format::Png, Format::Dot};
  const std::vector<Format> plotFormats = {Format::Svg, Format::Png};
  for (const auto &[text, subject] : {std::pair(tr("&Alias graph…"), Subject::Aliases),
                                      {tr("&Reuse graph…"), Subject::Reuse},
                                      {tr("&Liveness graph…"), Subject::Liveness},
                                      {tr("&Timeline…"), Subject::Timeline},
                                      {tr("&Packed arena…"), Subject::Arena},
                                      {tr("Across &steps…"), Subject::Steps}})
    add(
        pictures, text, {},
        [this, subject, formats = subject <= Subject::Liveness ? graphFormats : plotFormats] {
          exporter.ask(tr("Export picture"), requestFor(subject), formats);
        },
        hasEnded);
  add(
      menu, tr("Export lifetimes as CS&V…"), {},
      [this] { exporter.ask(tr("Export lifetimes"), requestFor(Subject::Arena), {Format::Csv}); },
      hasEnded);
  add(
      menu, tr("Save re&producer…"), {}, [this] { saveReproducer(selection.position().step); },
      [this] { return selection.position().step > StepId(0); });
  QAction *copy =
      add(menu, tr("Copy as &mlir-opt command"), Qt::CTRL | Qt::SHIFT | Qt::Key_C, [this] {
        QApplication::clipboard()->setText(
            qt(optCommand(session.facts(), selection.position().step)));
        window.statusBar()->showMessage(tr("Copied the command that reproduces this step."), 3000);
      });
  auto *steps = panels.get<StepsPanel>();
  steps->addAction(copy);
  steps->setContextMenuPolicy(Qt::ActionsContextMenu);
}

ExportRequest Menus::requestFor(Subject subject) const {
  ExportRequest request{.step = selection.position().step,
                        .subject = subject,
                        .aliasView = panels.get<AliasPanel>()->view()};
  const MemoryFocus &focus = panels.memory();
  if (subject == Subject::Aliases || !focus.function())
    return request;
  request.step = session.run().stepThatMade(focus.plan()->state());
  request.function = subject == Subject::Steps ? "" : focus.function()->facts().name;
  request.memory = focus.options();
  request.pool = panels.get<TimelinePanel>()->poolTitle();
  request.buffer = focus.buffer();
  return request;
}

void Menus::saveReproducer(StepId step) {
  exporter.ask(tr("Save reproducer"), {.step = step}, {Format::Reproducer});
}

void Menus::addGoMenu() {
  QMenu *menu = window.menuBar()->addMenu(tr("&Go"));
  auto *ir = panels.get<IrPanel>();
  tools->addSeparator();
  addTool(add(
              menu, tr("&Back"), Qt::ALT | Qt::Key_Left, [this] { selection.goBack(); },
              [this] { return selection.canGoBack(); }),
          "arrow-left");
  addTool(add(
              menu, tr("&Forward"), Qt::ALT | Qt::Key_Right, [this] { selection.goForward(); },
              [this] { return selection.canGoForward(); }),
          "arrow-right");
  menu->addSeparator();
  QAction *definition = add(menu, tr("&Definition"), Qt::Key_F12, [ir] { ir->goToDefinition(); });
  const auto [nextUse, previousUse] =
      addPair(menu, tr("Next &use"), tr("Previous use"), Qt::CTRL | Qt::Key_U,
              [ir](bool back) { ir->goToNextUse(back); });
  QAction *source = add(menu, tr("&Source line"), Qt::CTRL | Qt::Key_L,
                        [this] { panels.bringUp(panels.get<SourcePanel>()); });
  ir->addActions({definition, nextUse, previousUse, source});
  ir->setContextMenuPolicy(Qt::ActionsContextMenu);
  addPair(menu, tr("Next &change in the diff"), tr("Previous change in the diff"), Qt::Key_F4,
          [this](bool back) {
            panels.bringUp(panels.get<DiffPanel>());
            panels.get<DiffPanel>()->goToNextChange(back);
          });
  menu->addSeparator();
  add(
      menu, tr("F&ind or filter"), QKeySequence::Find, [this] { panels.active()->startFind(); },
      [this] { return session.source() != nullptr; });
  addPair(menu, tr("Find &next"), tr("Find previous"), Qt::Key_F3,
          [this](bool back) { panels.active()->findNext(back); });
}

void Menus::addStepMenu() {
  QMenu *menu = window.menuBar()->addMenu(tr("&Step"));
  auto *decisions = panels.get<DecisionsPanel>();
  auto stepDecisions = [this, decisions](bool onlyOutOfPlace) {
    return [this, decisions, onlyOutOfPlace](bool back) {
      panels.bringUp(decisions);
      decisions->step(back, onlyOutOfPlace);
    };
  };
  const auto [nextPass, previousPass] =
      addPair(menu, tr("Next &pass"), tr("Previous pass"), Qt::Key_F8,
              [this](bool back) { panels.get<StepsPanel>()->step(back); });
  add(menu, tr("&First step"), Qt::ALT | Qt::Key_Home, [this] { selection.goToStep(StepId(0)); });
  add(menu, tr("&Last step"), Qt::ALT | Qt::Key_End,
      [this] { selection.goToStep(session.run().lastStep()); });
  add(menu, tr("Switch &before and after"), Qt::CTRL | Qt::Key_B,
      [this] { selection.goToStep(selection.position().step, !selection.position().isInput); });
  panels.get<StepsPanel>()->addAction(add(
      menu, tr("List e&very pass of IREE"), {},
      [this] {
        Pipeline pipeline = session.run().pipeline;
        pipeline.stages.push_back({.name = std::string(everyIreePass)});
        session.changePipeline(pipeline);
      },
      [this] {
        const Pipeline &pipeline = session.run().pipeline;
        return pipeline.has(wholeIreeCompile) && !pipeline.has(everyIreePass) &&
               session.run().status == Status::Ok;
      }));
  menu->addSeparator();
  const auto [next, previous] = addPair(menu, tr("Next &decision"), tr("Previous decision"),
                                        Qt::Key_F7, stepDecisions(false));
  QAction *outOfPlace = addPair(menu, tr("Next &out of place"), tr("Previous out of place"),
                                Qt::Key_F6, stepDecisions(true))
                            .first;
  panels.get<IrPanel>()->addAction(
      add(menu, tr("&Run decisions to this op"), Qt::CTRL | Qt::Key_F7, [this, decisions] {
        panels.bringUp(decisions);
        decisions->runToSelectedOp();
      }));
  menu->addSeparator();
  add(menu, tr("E&xecute the function"), Qt::Key_F9, [this] {
    panels.bringUp(panels.get<RunPanel>());
    panels.get<RunPanel>()->start();
  });
  tools->addSeparator();
  addTool(previousPass, "skip-start");
  addTool(nextPass, "skip-end", tr("Pass"));
  tools->addSeparator();
  addTool(previous, "caret-left");
  addTool(next, "caret-right", tr("Decision"));
  addTool(outOfPlace, "exclamation-triangle", tr("Out of place"));
}

void Menus::addViewMenu() {
  QMenu *menu = window.menuBar()->addMenu(tr("&View"));
  int position = 0;
  for (Panel *panel : panels.all()) {
    // The main views come first.
    const bool isMain = position < panels.mainViews()->count();
    const int number = ++position - (isMain ? 0 : panels.mainViews()->count());
    if (!isMain && number == 1)
      menu->addSeparator();
    const QKeySequence keys(QString(isMain        ? "Ctrl+%1"
                                    : number <= 8 ? "Alt+%1"
                                                  : "Ctrl+Alt+%1")
                                .arg(isMain || number <= 8 ? number : number - 8));
    add(
        menu, panel->windowTitle(), keys,
        [this, panel] {
          panels.bringUp(panel);
          panel->setFocus();
        },
        [this] { return session.source() != nullptr; });
  }
  menu->addSeparator();
  QAction *wrap = add(menu, tr("&Wrap long lines"), Qt::ALT | Qt::Key_Z, [] {}, always);
  wrap->setCheckable(true);
  connect(wrap, &QAction::toggled, this, [this](bool wraps) {
    for (Panel *panel : panels.all())
      if (auto *code = qobject_cast<CodePanel *>(panel))
        code->setWrapping(wraps);
    QSettings().setValue("wrap", wraps);
  });
  wrap->setChecked(QSettings().value("wrap", true).toBool());
  add(
      menu, tr("&Reset layout"), {}, [this] { panels.resetLayout(); },
      [this] { return session.source() != nullptr; });
}

void Menus::addChoosers() {
  presets = new QComboBox;
  presets->setObjectName("presets");
  presets->setAccessibleName(tr("Preset"));
  presets->setPlaceholderText(tr("Edited pipeline"));
  presets->addItem(tr("The file's own pipeline"), QString());
  for (const Preset &preset : session.presets()) {
    presets->addItem(tr("Preset: %1").arg(qt(preset.name)), qt(preset.name));
    presets->setItemData(presets->count() - 1, plainTip(qt(preset.description)), Qt::ToolTipRole);
  }
  chunks = new QComboBox;
  chunks->setObjectName("chunks");
  chunks->setAccessibleName(tr("Chunk"));
  chunks->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  chunks->setMinimumContentsLength(32);
  tools->addSeparator();
  tools->addWidget(presets);
  chunksSlot = tools->addWidget(chunks);
  chunksSlot->setVisible(false);
  connect(presets, &QComboBox::activated, this,
          [this] { document.usePreset(presets->currentData().toString()); });
  connect(chunks, &QComboBox::activated, &document, &Document::showChunk);
  connect(&session, &Session::restarted, this, &Menus::fillChoosers);
  connect(&session, &Session::pipelineChosen, this, &Menus::fillChoosers);
}

void Menus::fillChoosers() {
  const PipelineWish &wish = session.options().wish;
  presets->setCurrentIndex(wish.pipeline ? -1 : presets->findData(qt(session.run().preset)));
  chunks->clear();
  for (const Chunk &chunk : session.source()->chunks())
    chunks->addItem(
        tr("Chunk %1: %2")
            .arg(chunks->count())
            .arg(chunk.title.empty() ? tr("line %1").arg(chunk.linesBefore + 1) : qt(chunk.title)));
  chunks->setCurrentIndex(session.options().chunk.value_or(0));
  chunksSlot->setVisible(chunks->count() > 1);
}

} // namespace bufscope
