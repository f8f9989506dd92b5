// Asks which compilers to use: the user's build of IREE, another `*-opt`, flags and plugins.
#pragma once

#include "core/session/Session.h"

#include <QDialog>

class QFormLayout;
class QLabel;
class QLineEdit;

namespace bufscope {

/// It deletes itself when it is closed.
class CompilerDialog : public QDialog {
  Q_OBJECT

public:
  CompilerDialog(RunOptions options, QWidget *parent);

  /// Those given, with the user's changes once the dialog is accepted.
  const RunOptions &options() const { return chosen; }
  void accept() override;

private:
  QLineEdit *addField(const QString &label, const QString &text, const QString &hint);

  RunOptions chosen;
  QFormLayout *form;
  QLineEdit *iree;
  QLineEdit *tool;
  QLineEdit *flags;
  QLineEdit *dialects;
  QLineEdit *passes;
  QLabel *problem;
};

} // namespace bufscope
