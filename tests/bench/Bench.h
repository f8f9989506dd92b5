// Timing and reporting for the benchmark.
#pragma once

#include <QElapsedTimer>
#include <QStringList>
#include <QTimer>

#include <functional>

namespace bufscope::bench {

struct Cost {
  double seconds = 0;
  /// The sum of the peaks of the process and of its children.
  double mebibytes = 0;
};

/// The median of several runs of each command, taken in turn so that all see the same machine.
std::vector<Cost> measure(const std::vector<QStringList> &commands, int runs = 7);
double median(std::vector<double> values);

/// The median time of `work`, in seconds.
double timeOf(const std::function<void()> &work, int runs = 5);

/// The longest time between two ticks of a timer that wants one every millisecond.
class StallWatch {
public:
  StallWatch() {
    QObject::connect(&timer, &QTimer::timeout,
                     [this] { longest = std::max(longest, clock.restart()); });
    timer.start(1);
    clock.start();
  }
  qint64 longest = 0;

private:
  QTimer timer;
  QElapsedTimer clock;
};

/// The most that a command and its children hold at once, with what they share counted once.
double sharedPeakMebibytes(const QStringList &command);

void heading(const QString &text);
/// With a `limit`, also says whether `value` is within it.
void report(const QString &what, double value, const QString &unit, double limit = 0,
            const QString &goal = {});

void benchCommands();
void benchWindow();
void benchExecute();
void benchIree();
void benchScale();
void benchExplorer();
void benchPanels();
void benchFix();

} // namespace bufscope::bench
