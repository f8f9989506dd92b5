// Edits the pipeline. Each change runs it again from the first stage that differs.
#pragma once

#include "views/common/Panel.h"

class QLabel;
class QListWidget;
class QListWidgetItem;

namespace bufscope {

class PassEdit;

class PipelinePanel : public Panel {
  Q_OBJECT

public:
  PipelinePanel(Session &session, Selection &selection);

protected:
  void refresh() override;
  void reset() override { isAsking = false; }

private:
  QWidget *makeButtons();
  void showPipeline();
  void apply(const Pipeline &pipeline, int currentRow);
  std::optional<Pipeline> parse(const QString &text);
  void addTyped();
  void onItemChanged(QListWidgetItem *item);
  void onReordered();
  void shift(int distance);

  QListWidget *list;
  PassEdit *input;
  QLabel *note;
  Pipeline shown;
  Shared<PassCatalog> catalog;
  /// Those whose passes the catalog has.
  Plugins plugins;
  bool isAsking = false;
  Latest asking;
};

} // namespace bufscope
