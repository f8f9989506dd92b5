// The outputs of a run: a table of any slice, tinted as a heat map, with its statistics.
#pragma once

#include "core/execute/Execution.h"
#include "core/session/Latest.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QLineEdit;
class QPushButton;

namespace bufscope {

class HeatMap;
class SliceModel;

class OutputView : public QWidget {
  Q_OBJECT

public:
  OutputView();

  /// Null empties it. `source` is the opened file, which saving must not replace.
  void present(Shared<Execution> execution, const QString &source);

private:
  Shared<Array> chosenArray() const;
  void save(const Shared<Array> &array, const QString &path, const QString &source);
  void showSlice();

  QComboBox *chooser;
  QLineEdit *picks;
  QPushButton *saveButton;
  QLabel *figures;
  SliceModel *model;
  HeatMap *overview;
  Shared<Execution> shown;
  QString sourcePath;
  Latest slicing;
  Latest saving;
};

} // namespace bufscope
