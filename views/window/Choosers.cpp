#include "views/window/Choosers.h"

#include "views/common/Panel.h"
#include "views/common/Widgets.h"

#include <QComboBox>
#include <QToolBar>

namespace bufscope {

Choosers::Choosers(QToolBar &tools, Session &session, Document &document)
    : QObject(&tools), session(session), presets(new QComboBox), chunks(new QComboBox) {
  presets->setObjectName("presets");
  presets->setAccessibleName(tr("Preset"));
  presets->addItem(tr("The file's own pipeline"), QString());
  for (const Preset &preset : session.presets()) {
    presets->addItem(tr("Preset: %1").arg(qt(preset.name)), qt(preset.name));
    presets->setItemData(presets->count() - 1, plainTip(qt(preset.description)), Qt::ToolTipRole);
  }
  chunks->setObjectName("chunks");
  chunks->setAccessibleName(tr("Chunk"));
  chunks->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  chunks->setMinimumContentsLength(32);
  tools.addSeparator();
  tools.addWidget(presets);
  chunksSlot = tools.addWidget(chunks);
  chunksSlot->setVisible(false);
  connect(presets, &QComboBox::activated, this, [this, &document] {
    const QVariant name = presets->currentData();
    const PipelineWish wish =
        name.isValid() ? PipelineWish{.preset = name.toString().toStdString()} : custom;
    if (const PipelineWish &old = document.options().wish; old.pipeline) {
      if (!custom.pipeline)
        presets->addItem(tr("Your last custom pipeline"));
      custom = old;
    }
    document.usePipeline(wish);
  });
  connect(chunks, &QComboBox::activated, &document, &Document::showChunk);
  connect(&session, &Session::restarted, this, &Choosers::fill);
  connect(&session, &Session::pipelineChosen, this, &Choosers::fill);
}

void Choosers::fill() {
  const PipelineWish &wish = session.options().wish;
  presets->setPlaceholderText(wish.preset.empty() ? tr("Custom pipeline")
                                                  : tr("Based on %1").arg(qt(wish.preset)));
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
