// What the window shows with no file: the examples by their question, and recent files.
#pragma once

#include <QTextBrowser>

namespace bufscope {

struct Example {
  QString path;
  QString question;
  bool usesIree = false;
};

std::vector<Example> bundledExamples();

class StartPage : public QTextBrowser {
  Q_OBJECT

public:
  StartPage();

Q_SIGNALS:
  void chosen(const QString &path);

protected:
  void changeEvent(QEvent *event) override;

private:
  void fill();

  QStringList paths;
};

} // namespace bufscope
