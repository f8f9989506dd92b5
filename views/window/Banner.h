// A strip above the main views that tells of a problem, where a message box would interrupt.
#pragma once

#include <QFrame>

#include <functional>

class QLabel;
class QPushButton;

namespace bufscope {

class Banner : public QFrame {
  Q_OBJECT

public:
  enum class Mood : std::uint8_t { Notice, Problem };

  Banner();

  /// With an `action`, a button with `actionText` runs it.
  void tell(Mood mood, const QString &text, const QString &actionText = {},
            std::function<void()> action = {});
  /// A second button, until the next `tell`.
  void offer(const QString &actionText, std::function<void()> action);
  QString text() const;

Q_SIGNALS:
  void dismissed();

protected:
  void paintEvent(QPaintEvent *event) override;

private:
  static void arm(QPushButton *button, const QString &text, std::function<void()> action);

  QLabel *label;
  QPushButton *button;
  QPushButton *second;
  Mood mood = Mood::Notice;
};

} // namespace bufscope
