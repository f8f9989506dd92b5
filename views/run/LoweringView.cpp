#include "views/run/LoweringView.h"

#include "core/explain/Words.h"
#include "views/code/CodeView.h"
#include "views/common/Panel.h"
#include "views/common/Widgets.h"

#include <QComboBox>

namespace bufscope {

LoweringView::LoweringView() : chooser(new QComboBox), code(new CodeView(tr("Lowered IR"))) {
  chooser->setAccessibleName(tr("Added step"));
  chooser->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  column({bar({chooser}), code}, this);
  connect(chooser, &QComboBox::currentIndexChanged, this, &LoweringView::showText);
}

void LoweringView::present(Shared<Execution> execution) {
  texts.clear();
  chooser->clear();
  shown = std::move(execution);
  if (!shown)
    return;
  for (const LoweringStep &step : shown->outcome.lowering) {
    texts.push_back(&step.text);
    chooser->addItem(qt(step.pass + " (" + timeText(step.seconds) + ")"));
  }
  for (const Kernel &kernel : shown->outcome.kernels) {
    texts.push_back(&kernel.ptx);
    chooser->addItem(tr("PTX of %1").arg(qt(kernel.name)));
  }
}

void LoweringView::showText(int position) {
  if (position >= 0 && !texts[position]->empty())
    code->setText(std::make_shared<const Lines>(*texts[position]));
  else
    code->setPlaceholder(position < 0 ? QString() : tr("This step left no new IR to show."));
}

} // namespace bufscope
