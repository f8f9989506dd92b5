// The File menu: opening and exporting.
#include "core/export/Reproduce.h"
#include "views/graph/AliasPanel.h"
#include "views/memory/TimelinePanel.h"
#include "views/steps/StepsPanel.h"
#include "views/window/CompilerDialog.h"
#include "views/window/Menus.h"
#include "views/window/StartPage.h"

#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QMainWindow>
#include <QMenuBar>
#include <QStatusBar>

namespace bufscope {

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
        auto *dialog = new CompilerDialog(document.options(), &window);
        connect(dialog, &QDialog::accepted, this,
                [this, dialog] { document.useOptions(dialog->options()); });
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
                askForPath(tr("Open"),
                           tr("MLIR, investigations, dumps and ONNX (*.mlir *.mlirbc *.bufscope "
                              "*.log *.txt *.onnx);;All files (*)"),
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
    examples->addAction((example.usesIree ? tr("IREE: ") : QString()) + menuText(example.question),
                        this, [this, path = example.path] { document.open(path); });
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
  QMenu *pictures = menu->addMenu(tr("Export pict&ure"));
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
        const Result<std::string> command = optCommand(session.facts(), selection.position().step);
        if (command)
          QApplication::clipboard()->setText(qt(*command));
        window.statusBar()->showMessage(command
                                            ? tr("Copied the command that reproduces this step.")
                                            : qt("Nothing was copied: " + command.error().message),
                                        3000);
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

} // namespace bufscope
