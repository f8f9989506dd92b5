// A line edit for pipeline text, which completes passes, options and their values.
#pragma once

#include "core/model/Pipeline.h"

#include <QLineEdit>

#include <memory>

class QCompleter;
class QStandardItemModel;

namespace bufscope {

class PassEdit : public QLineEdit {
  Q_OBJECT

public:
  explicit PassEdit(std::shared_ptr<const PassCatalog> catalog, QWidget *parent = nullptr);

  void setCatalog(std::shared_ptr<const PassCatalog> given) { catalog = std::move(given); }

protected:
  void keyPressEvent(QKeyEvent *event) override;

private:
  void offer();
  void accept(const QString &choice);

  std::shared_ptr<const PassCatalog> catalog;
  QStandardItemModel *choices;
  QCompleter *popup;
  int wordStart = 0;
};

} // namespace bufscope
