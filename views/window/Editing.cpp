#include "views/window/Editing.h"

#include "views/code/SourcePanel.h"
#include "views/fixes/FixesPanel.h"
#include "views/window/Banner.h"
#include "views/window/MainWindow.h"

#include <QFileDialog>
#include <QMenuBar>
#include <QStatusBar>

namespace bufscope {

Editing::Editing(MainWindow &window, Banner &banner)
    : QObject(&window), window(window), document(window.document()) {
  addMenu();
  window.installEventFilter(this);
  connect(&document, &Document::wouldLoseEdits, this, &Editing::askAboutEdits);
  connect(&document, &Document::changedOnDisk, this, [this, &banner] {
    banner.tell(Banner::Mood::Notice,
                tr("The file has changed on disk. It was not read again, since you have unsaved "
                   "edits."),
                tr("Read it"), [this] { document.revert(); });
  });
  connect(&document, &Document::saved, this, [this, &banner](const QString &path) {
    this->window.statusBar()->showMessage(tr("Saved %1").arg(path), 3000);
    const std::string warning = leftOutText(this->window.session().options());
    if (path.endsWith(investigationSuffix) && !warning.empty())
      banner.tell(Banner::Mood::Notice, qt(warning));
  });
  auto mark = [this] { this->window.setWindowModified(document.hasUnsavedWork()); };
  connect(&document.history(), &QUndoStack::cleanChanged, this, mark);
  connect(&document, &Document::notesChanged, this, mark);
}

void Editing::addMenu() {
  auto *menu = new QMenu(tr("&Edit"), &window);
  window.menuBar()->insertMenu(window.menuBar()->actions().value(1), menu);
  QAction *undo = document.history().createUndoAction(this, tr("&Undo"));
  QAction *redo = document.history().createRedoAction(this, tr("&Redo"));
  undo->setShortcut(Qt::CTRL | Qt::Key_Z);
  redo->setShortcuts({Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y});
  undo->setIconText(tr("Undo"));
  menu->addActions({undo, redo});
  menu->addSeparator();

  auto *fixes = window.panels().get<FixesPanel>();
  auto find = [this, fixes](FixesPanel::Aim aim) {
    return [this, fixes, aim] {
      window.panels().bringUp(fixes);
      fixes->start(aim);
    };
  };
  QList<QAction *> needFile = {
      menu->addAction(tr("&Find fixes"), Qt::CTRL | Qt::Key_J, this, find(FixesPanel::Aim::Each)),
      menu->addAction(tr("Fix a&ll"), Qt::CTRL | Qt::SHIFT | Qt::Key_J, this,
                      find(FixesPanel::Aim::Combination))};
  menu->addSeparator();
  QAction *saveEdits =
      menu->addAction(tr("&Save"), Qt::CTRL | Qt::Key_S, this, [this] { save({}); });
  needFile << menu->addAction(tr("Save &as…"), Qt::CTRL | Qt::SHIFT | Qt::Key_S, this,
                              [this] { saveAs({}); });
  needFile << menu->addAction(tr("Save &investigation…"), Qt::CTRL | Qt::Key_I, this,
                              [this] { saveInvestigation({}); });
  QAction *revert = menu->addAction(tr("Re&vert to saved"), this, [this] { document.revert(); });
  auto enable = [=, this] {
    for (QAction *action : needFile)
      action->setEnabled(document.text() != nullptr);
    // An investigation also holds the place, which changes all the time.
    saveEdits->setEnabled(document.hasUnsavedWork() || document.isInvestigation());
    revert->setEnabled(document.differsFromFile() && document.hasFile());
  };
  connect(&document.history(), &QUndoStack::cleanChanged, this, enable);
  connect(&document, &Document::notesChanged, this, enable);
  connect(&window.session(), &Session::restarted, this, enable);
  enable();
  window.panels().get<SourcePanel>()->attach(document, {undo, saveEdits});
  fixes->attach(document, {undo, saveEdits});
}

void Editing::ask(const QString &question, QMessageBox::StandardButtons buttons,
                  std::function<void(int)> act) {
  auto *box = new QMessageBox(QMessageBox::Warning, "bufscope", {}, buttons, &window);
  box->setTextFormat(Qt::PlainText);
  box->setText(question.arg(QFileInfo(document.text()->name()).fileName()));
  box->setAttribute(Qt::WA_DeleteOnClose);
  connect(box, &QMessageBox::finished, this, std::move(act));
  box->open();
}

void Editing::save(const Document::Then &then) {
  if (!document.isModified() && !(document.isInvestigation() && document.hasFile()))
    saveInvestigation(then);
  else if (!document.hasFile())
    saveAs(then);
  else if (!document.hasChangedOnDisk())
    document.saveAs(document.text()->path(), then);
  else
    ask(tr("%1 has changed on disk since it was read. Replace it with your version?"),
        QMessageBox::Yes | QMessageBox::Cancel, [this, then](int answer) {
          if (answer == QMessageBox::Yes)
            document.saveAs(document.text()->path(), then);
        });
}

void Editing::saveAs(const Document::Then &then) {
  const Source &source = *document.text();
  const QString name = source.path().isEmpty() ? "input.mlir" : QFileInfo(source.path()).fileName();
  auto *dialog =
      new QFileDialog(&window, tr("Save as"), document.hasFile() ? source.path() : name,
                      tr("MLIR and investigations (*.mlir *.mlirbc *.bufscope);;All files (*)"));
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  connect(dialog, &QFileDialog::fileSelected, this,
          [this, then](const QString &path) { document.saveAs(path, then); });
  dialog->open();
}

void Editing::saveInvestigation(const Document::Then &then) {
  QFileDialog *dialog =
      saveDialog(&window, tr("Save investigation"), *document.text(), {}, investigationSuffix + 1);
  connect(dialog, &QFileDialog::fileSelected, this,
          [this, then](const QString &path) { document.saveInvestigation(path, then); });
  dialog->open();
}

void Editing::askAboutEdits(const Document::Then &proceed) {
  const bool isAboutEdits = document.isModified();
  ask(isAboutEdits ? tr("%1 has unsaved edits.")
      : document.isInvestigation()
          ? tr("The notes, bookmarks or pipeline of %1 have changed, and are not saved.")
          : tr("The bookmarks and notes on %1 are not saved."),
      QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel,
      [this, proceed, isAboutEdits](int answer) {
        if (answer == QMessageBox::Discard)
          proceed();
        else if (answer == QMessageBox::Save)
          save([this, proceed, isAboutEdits] {
            isAboutEdits &&document.hasUnsavedNotes() ? askAboutEdits(proceed) : proceed();
          });
      });
}

bool Editing::eventFilter(QObject * /*watched*/, QEvent *event) {
  if (event->type() != QEvent::Close || !document.hasUnsavedWork() ||
      std::exchange(mayClose, false))
    return false;
  event->ignore();
  askAboutEdits([this] {
    mayClose = document.hasUnsavedWork();
    window.close();
  });
  return true;
}

} // namespace bufscope
