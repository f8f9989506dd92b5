#include "views/window/CompilerDialog.h"

#include "core/session/Programs.h"
#include "views/common/Panel.h"
#include "views/common/Widgets.h"

#include <QCompleter>
#include <QDialogButtonBox>
#include <QFileSystemModel>
#include <QFormLayout>
#include <QLineEdit>
#include <QStandardPaths>

namespace bufscope {
namespace {

QString joined(const std::vector<std::string> &words) {
  QStringList quoted;
  for (const std::string &word : words)
    quoted << (word.find_first_of(" \"") == std::string::npos
                   ? qt(word)
                   : '"' + qt(word).replace('"', R"(""")") + '"');
  return quoted.join(' ');
}

std::vector<std::string> split(const QLineEdit *field) {
  std::vector<std::string> words;
  for (const QString &word : QProcess::splitCommand(field->text()))
    words.push_back(word.toStdString());
  return words;
}

} // namespace

CompilerDialog::CompilerDialog(RunOptions options, QWidget *parent)
    : QDialog(parent), chosen(std::move(options)), form(new QFormLayout(this)),
      iree(addField(tr("Folder of &IREE"), ireeFolder(),
                    tr("With iree-compile and iree-opt; remembered"))),
      tool(addField(tr("Other &compiler"), qt(chosen.tool),
                    tr("Any *-opt program, to run the passes in"))),
      flags(addField(tr("&Flags"), joined(chosen.toolArguments),
                     tr("For that program, or for IREE"))),
      dialects(addField(tr("&Dialect plugins"), joined(chosen.plugins.dialects),
                        tr("Libraries built on MLIR 22"))),
      passes(addField(tr("&Pass plugins"), joined(chosen.plugins.passes),
                      tr("Libraries built on MLIR 22"))),
      problem(plainLabel()) {
  setWindowTitle(tr("Choose the compiler"));
  setAttribute(Qt::WA_DeleteOnClose);
  setMinimumWidth(fontMetrics().averageCharWidth() * 80);
  auto *files = new QFileSystemModel(this);
  files->setRootPath({});
  for (QLineEdit *field : {iree, tool, dialects, passes})
    field->setCompleter(new QCompleter(files, field));
  auto *buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  form->addRow(problem);
  form->addRow(buttons);
  connect(buttons, &QDialogButtonBox::accepted, this, &CompilerDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
}

QLineEdit *CompilerDialog::addField(const QString &label, const QString &text,
                                    const QString &hint) {
  auto *field = new QLineEdit(text);
  field->setAccessibleName(QString(label).remove('&'));
  field->setPlaceholderText(hint);
  form->addRow(label, field);
  return field;
}

void CompilerDialog::accept() {
  const QString folder =
      iree->text().isEmpty() ? QString() : QFileInfo(iree->text()).absoluteFilePath();
  for (const char *program : {"iree-compile", "iree-opt"})
    if (!folder.isEmpty() && QStandardPaths::findExecutable(program, {folder}).isEmpty())
      return problem->setText(tr("There is no %1 in %2.").arg(program, folder));
  const QString program = findTool(tool->text());
  if (program.isEmpty() && !tool->text().isEmpty())
    return problem->setText(tr("There is no program %1.").arg(tool->text()));
  setIreeFolder(folder);
  chosen.tool = program.toStdString();
  chosen.toolArguments = split(flags);
  chosen.plugins = {split(dialects), split(passes)};
  QDialog::accept();
}

} // namespace bufscope
