#include "tests/bench/Bench.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QFile>
#include <QProcess>
#include <QRegularExpression>
#include <QTemporaryDir>

#include <map>

namespace bufscope::bench {
namespace {

QString procFile(const QString &path) {
  QFile file("/proc/" + path);
  return file.open(QIODevice::ReadOnly) ? QString::fromLatin1(file.readAll()) : QString();
}

void start(QProcess &process, const QStringList &command) {
  process.setStandardOutputFile(QProcess::nullDevice());
  process.setStandardErrorFile(QProcess::nullDevice());
  process.start(command.front(), command.mid(1));
}

void checkExit(const QProcess &process) {
  if (process.exitStatus() != QProcess::NormalExit || process.exitCode() != 0)
    qFatal("this failed: %s %s", qPrintable(process.program()),
           qPrintable(process.arguments().join(' ')));
}

QStringList familyOf(const QProcess &process) {
  const QString parent = QString::number(process.processId());
  // The parent comes first: read after a child has ended, it would count their shared pages again.
  return QStringList(parent) +
         procFile(parent + "/task/" + parent + "/children").split(' ', Qt::SkipEmptyParts);
}

/// In a run of its own, since watching takes time.
double peakMebibytes(const QStringList &command) {
  static const QRegularExpression peak(R"(VmHWM:\s*(\d+))");
  QProcess process;
  start(process, command);
  std::map<QString, double> peaks;
  do
    for (const QString &id : familyOf(process))
      peaks[id] =
          std::max(peaks[id], peak.match(procFile(id + "/status")).captured(1).toDouble() / 1024);
  while (!process.waitForFinished(1));
  double sum = 0;
  for (const auto &[id, mebibytes] : peaks)
    sum += mebibytes;
  return sum;
}

} // namespace

double sharedPeakMebibytes(const QStringList &command) {
  static const QRegularExpression share(R"(Pss:\s*(\d+))");
  QProcess process;
  start(process, command);
  double peak = 0;
  do {
    double now = 0;
    for (const QString &id : familyOf(process))
      now += share.match(procFile(id + "/smaps_rollup")).captured(1).toDouble() / 1024;
    peak = std::max(peak, now);
  } while (!process.waitForFinished(5));
  checkExit(process);
  return peak;
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

double timeOf(const std::function<void()> &work, int runs) {
  std::vector<double> times;
  for (int run = 0; run < runs; ++run) {
    QElapsedTimer clock;
    clock.start();
    work();
    times.push_back(static_cast<double>(clock.nsecsElapsed()) / 1e9);
  }
  return median(times);
}

std::vector<Cost> measure(const std::vector<QStringList> &commands, int runs) {
  std::vector<std::vector<double>> times(commands.size());
  for (int run = 0; run < runs; ++run)
    for (std::size_t index = 0; index < commands.size(); ++index)
      times[index].push_back(timeOf(
          [&] {
            QProcess process;
            start(process, commands[index]);
            process.waitForFinished(-1);
            checkExit(process);
          },
          1));
  std::vector<Cost> costs;
  costs.reserve(commands.size());
  for (std::size_t index = 0; index < commands.size(); ++index)
    costs.push_back({median(times[index]), runs > 1 ? peakMebibytes(commands[index]) : 0});
  return costs;
}

void heading(const QString &text) { QTextStream(stdout) << "\n" << text << "\n"; }

void report(const QString &what, double value, const QString &unit, double limit,
            const QString &goal) {
  QString line = "  " + what.leftJustified(50) +
                 QString::number(value, 'f', value < 10 ? 2 : 0).rightJustified(8) + " " +
                 unit.leftJustified(4);
  if (limit > 0)
    line += QString("  %1: at most %2 (%3)")
                .arg(value <= limit ? "met" : "MISSED",
                     QString::number(limit, 'f', limit < 10 ? 2 : 0), goal);
  QTextStream(stdout) << line << "\n";
}

} // namespace bufscope::bench

int main(int argc, char **argv) {
  using namespace bufscope::bench;
  const QTemporaryDir settings;
  qputenv("XDG_CONFIG_HOME", settings.path().toLocal8Bit());
  qputenv("QT_QPA_PLATFORM", "offscreen");
  const QApplication application(argc, argv);
  const QStringList wanted = QApplication::arguments().mid(1);
  for (const auto &[name, part] : {std::pair("commands", &benchCommands),
                                   {"window", &benchWindow},
                                   {"run", &benchExecute},
                                   {"iree", &benchIree},
                                   {"scale", &benchScale},
                                   {"panels", &benchPanels},
                                   {"fix", &benchFix}})
    if (wanted.isEmpty() || wanted.contains(name))
      part();
  if (wanted.contains("explorer"))
    benchExplorer();
}
