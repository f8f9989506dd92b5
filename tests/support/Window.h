// The real window, driven by clicks and keys.
#pragma once

#include "tests/support/Support.h"
#include "views/window/MainWindow.h"

#include <QAbstractItemView>

namespace bufscope {
class CodeView;
} // namespace bufscope

namespace bufscope::test {

/// Processes events until `holds`, or until `patience` ends. Returns whether it does.
bool waitUntil(const std::function<bool()> &holds,
               std::chrono::minutes patience = std::chrono::minutes(1));

class Window : public MainWindow {
public:
  explicit Window(QSize size = {1500, 900});

  /// Returns once the run has ended and the views are at rest.
  void open(const QString &path, const RunOptions &options = {});
  /// Waits until no answer is on its way.
  void settle(std::chrono::minutes patience = std::chrono::minutes(1));
  /// Whether a panel is about to bring itself up to date.
  bool hasRefreshDue() const;
  /// Sends a shortcut such as "Shift+F8", and settles.
  void press(const QString &keys);

  /// Raises the panel, and settles.
  template <class Kind> Kind &bringUp() {
    panels().bringUp(panels().get<Kind>());
    settle();
    return *panels().get<Kind>();
  }
  /// Clicks the first row of the panel's list that has `text` in a cell.
  void clickRow(QWidget &panel, const QString &text);
  /// Clicks on the `skip`+1st occurrence of `text`.
  void clickText(CodeView &view, const QString &text, int skip = 0);
  /// Clicks the link with this text in the panel's details.
  void clickLink(QWidget &panel, const QString &text);
  /// Types `path` into the file dialog, presses Return, and settles.
  void answerFileDialog(const QString &path);

  /// The selected op's label, and the pass of the selected step.
  std::string selectedLabel();
  std::string selectedPass();
  QString bannerText() const;
};

/// A row to a line, with a space between cells.
QString rowsOf(const QWidget &panel);
QString detailsOf(const QWidget &panel);

} // namespace bufscope::test
