// The IR after each step that bufscope added to run a program, and the PTX of its kernels.
#pragma once

#include "core/execute/Execution.h"

#include <QWidget>

class QComboBox;

namespace bufscope {

class CodeView;

class LoweringView : public QWidget {
  Q_OBJECT

public:
  LoweringView();

  /// Null empties it.
  void present(Shared<Execution> execution);

private:
  void showText(int position);

  QComboBox *chooser;
  CodeView *code;
  Shared<Execution> shown;
  std::vector<const std::string *> texts;
};

} // namespace bufscope
