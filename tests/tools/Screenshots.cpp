// Redraws the pictures in the manual from the real window.
#include "tests/support/Window.h"
#include "views/decisions/DecisionsPanel.h"
#include "views/fixes/FixesPanel.h"
#include "views/graph/AliasPanel.h"
#include "views/memory/MemoryGraphPanels.h"
#include "views/window/Theme.h"

#include <QApplication>
#include <QDir>

using namespace bufscope;
using namespace bufscope::test;

int main(int argc, char **argv) {
  const QTemporaryDir settings;
  qputenv("XDG_CONFIG_HOME", settings.path().toLocal8Bit());
  qputenv("QT_QPA_PLATFORM", "offscreen");
  const QApplication application(argc, argv);
  QApplication::setFont(QFont("DejaVu Sans", 9));
  const QDir folder(QApplication::arguments().value(1));
  bool saved = true;
  auto shoot = [&](const QString &name, const QString &example,
                   const std::function<void(Window &)> &prepare) {
    Window window({1440, 840});
    window.open(":/examples/" + example + ".mlir");
    prepare(window);
    waitUntil([&] { return !window.findChild<QWidget *>("cancel")->isVisible(); });
    saved &= window.grab().save(folder.filePath(name + ".png"));
  };
  shoot("finding", "cse-shared-accumulator", [](Window &) {});
  shoot("alias-graph", "cse-shared-accumulator", [](Window &window) {
    chooseTheme(Theme::Dark);
    window.bringUp<AliasPanel>();
    window.bringUp<DecisionsPanel>();
  });
  shoot("memory", "peak-memory-late-frees", [](Window &window) { window.bringUp<ReusePanel>(); });
  shoot("tutorial", "tile-slices-outer-tensor", [](Window &window) { window.press("Ctrl+4"); });
  shoot("fixes", "tile-slices-outer-tensor", [](Window &window) {
    window.bringUp<FixesPanel>().start(FixesPanel::Aim::Each);
    window.settle();
  });
  return saved ? 0 : 1;
}
