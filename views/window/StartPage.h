// What the window shows with no file: the examples by their question, and recent files.
#pragma once

#include <QTextBrowser>

namespace bufscope {

struct Example {
  QString path;
  QString question;
};

std::vector<Example> bundledExamples();

class StartPage : public QTextBrowser {
  Q_OBJECT

public:
  StartPage();

Q_SIGNALS:
  void chosen(const QString &path);

private:
  QStringList paths;
};

} // namespace bufscope
