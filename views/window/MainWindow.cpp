#include "views/window/MainWindow.h"

#include "views/code/SourcePanel.h"
#include "views/notes/NotesPanel.h"
#include "views/window/Banner.h"
#include "views/window/Editing.h"
#include "views/window/RunStatus.h"
#include "views/window/StartPage.h"
#include "views/window/Theme.h"

#include <QDropEvent>
#include <QFileInfo>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QStackedWidget>
#include <QStatusBar>
#include <QTabWidget>

namespace bufscope {
namespace {

/// A saved layout from before the docks last changed is ignored.
constexpr int layoutVersion = 2;

QString droppedFile(const QDropEvent *event) {
  return event->mimeData()->urls().value(0).toLocalFile();
}

} // namespace

MainWindow::MainWindow(std::vector<Preset> presets)
    : theSession(std::move(presets)), theSelection(theSession),
      theDocument(theSession, theSelection), exporter(theSession, theDocument, this),
      thePanels(*this, theSession, theSelection),
      menus(*this, theSession, theSelection, theDocument, exporter, thePanels), banner(new Banner),
      pages(new QStackedWidget) {
  applyTheme();
  setWindowTitle("bufscope");
  setWindowIcon(QIcon(":/icons/bufscope.svg"));
  setAcceptDrops(true);
  buildCentre();
  thePanels.setDocksVisible(false);
  if (!restoreGeometry(QSettings().value("geometry").toByteArray()))
    resize(screen()->availableSize().boundedTo({1760, 1040}));

  new Editing(*this, *banner);
  followNotes();
  auto *status = new RunStatus(theSession, *banner);
  statusBar()->addWidget(status, 1);
  auto complain = [this](const QString &message) { banner->tell(Banner::Mood::Problem, message); };
  connect(&theDocument, &Document::failed, this, complain);
  connect(&exporter, &Exporter::failed, this, complain);
  connect(&exporter, &Exporter::written, this, [this](const QString &path) {
    statusBar()->showMessage(tr("Wrote %1").arg(path), 5000);
  });
  connect(status, &RunStatus::reproducerWanted, &menus, &Menus::saveReproducer);
  connect(status, &RunStatus::refused, this, [this](SourcePos pos) {
    if (pos)
      thePanels.bringUp(thePanels.get<SourcePanel>());
  });
  connect(&theSession, &Session::restarted, this, &MainWindow::showDocument);
}

/// The panels go first, because they refer to the session and the selection.
MainWindow::~MainWindow() {
  thePanels.mainViews()->disconnect(&theDocument);
  qDeleteAll(thePanels.all());
  delete findChild<RunStatus *>();
}

void MainWindow::buildCentre() {
  auto *start = new StartPage;
  connect(start, &StartPage::chosen, &theDocument, qOverload<const QString &>(&Document::open));
  pages->addWidget(start);
  pages->addWidget(thePanels.mainViews());
  auto *centre = new QWidget;
  column({banner, pages}, centre)->setStretch(1, 1);
  setCentralWidget(centre);
  start->setFocus();
}

void MainWindow::followNotes() {
  auto *notes = thePanels.get<NotesPanel>();
  QTabWidget *views = thePanels.mainViews();
  notes->attach(theDocument);
  auto noteView = [this, views] {
    theDocument.setView(views->currentWidget()->objectName().toStdString());
  };
  connect(views, &QTabWidget::currentChanged, &theDocument, noteView);
  connect(&theDocument, &Document::notesReplaced, this, [=, this] {
    const Notebook notebook = theDocument.notebook();
    for (Panel *panel : thePanels.all())
      if (panel->objectName() == qt(notebook.view))
        thePanels.bringUp(panel);
    if (!notebook.notes.empty() || !notebook.bookmarks.empty())
      thePanels.bringUp(notes);
    noteView();
  });
}

void MainWindow::addBanner(Banner *other) {
  qobject_cast<QBoxLayout *>(centralWidget()->layout())->insertWidget(0, other);
}

void MainWindow::showDocument() {
  // Qt takes "[*]" in a title for its own placeholder.
  setWindowTitle(QFileInfo(theSession.source()->name()).fileName().replace("[*]", "[*][*]") +
                 "[*] – bufscope");
  if (pages->currentWidget() == thePanels.mainViews())
    return;
  pages->setCurrentWidget(thePanels.mainViews());
  if (!restoreState(QSettings().value("layout").toByteArray(), layoutVersion))
    thePanels.resetLayout();
  if (!thePanels.showsDocks())
    thePanels.setDocksVisible(true);
  thePanels.mainViews()->currentWidget()->setFocus();
}

void MainWindow::closeEvent(QCloseEvent *event) {
  QSettings settings;
  settings.setValue("geometry", saveGeometry());
  if (theSession.source())
    settings.setValue("layout", saveState(layoutVersion));
  QMainWindow::closeEvent(event);
}

void MainWindow::dragEnterEvent(QDragEnterEvent *event) {
  if (!droppedFile(event).isEmpty())
    event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent *event) { theDocument.open(droppedFile(event)); }

void MainWindow::mousePressEvent(QMouseEvent *event) {
  if (event->button() == Qt::BackButton)
    theSelection.goBack();
  else if (event->button() == Qt::ForwardButton)
    theSelection.goForward();
}

} // namespace bufscope
