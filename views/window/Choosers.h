// The tool bar's choice of a preset, and of a chunk of the file.
#pragma once

#include "views/window/Document.h"

class QAction;
class QComboBox;
class QToolBar;

namespace bufscope {

class Choosers : public QObject {
  Q_OBJECT

public:
  /// It is a child of `tools`.
  Choosers(QToolBar &tools, Session &session, Document &document);

private:
  void fill();

  Session &session;
  QComboBox *presets;
  QComboBox *chunks;
  QAction *chunksSlot = nullptr;
  /// The pipeline that the choice of a preset has replaced.
  PipelineWish custom;
};

} // namespace bufscope
