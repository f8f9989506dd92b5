// A find box that marks matches and cycles through them.
#pragma once

#include <QWidget>

#include <functional>

class QLabel;
class QLineEdit;

namespace bufscope {

class FindBar : public QWidget {
  Q_OBJECT

public:
  /// `search` marks the matches of a text and returns how many there are; `reveal` goes to one.
  FindBar(std::function<int(const QString &)> search, std::function<void(int)> reveal);

  void open();
  void next(bool backwards);
  /// For when what is searched has changed. It does not move to a match.
  void searchAgain();

protected:
  void keyPressEvent(QKeyEvent *event) override;

private:
  void showCount();

  std::function<int(const QString &)> search;
  std::function<void(int)> reveal;
  QLineEdit *input;
  QLabel *count;
  int matches = 0;
  int current = -1;
};

} // namespace bufscope
