#include "core/execute/Child.h"

#include "core/explain/Words.h"
#include "core/session/Deadline.h"

#include <QCoreApplication>
#include <QFile>
#include <QProcess>

#include <csignal>
#include <cstring>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

namespace bufscope {
namespace {

constexpr qsizetype keptOutput = qsizetype{16} << 20U;
constexpr qsizetype shownComplaint = 1500;

std::int64_t ownMemory(qint64 process) {
  QFile figures(QString("/proc/%1/statm").arg(process));
  const QByteArrayList pages =
      figures.open(QIODevice::ReadOnly) ? figures.readAll().split(' ') : QByteArrayList();
  return (pages.value(1).toLongLong() - pages.value(2).toLongLong()) * getpagesize();
}

} // namespace

std::int64_t defaultMemoryLimit() { return sysconf(_SC_PHYS_PAGES) / 4 * 3 * getpagesize(); }

QString helperPath(const QString &name) {
  return QCoreApplication::applicationDirPath() + "/" + name;
}

ChildEnd runChild(const QString &program, const QStringList &arguments, const Limits &limits) {
  QProcess process;
  process.setChildProcessModifier([] {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setpgid(0, 0);
    const rlimit noCoreFile{};
    setrlimit(RLIMIT_CORE, &noCoreFile);
  });
  process.setStandardInputFile(QProcess::nullDevice());
  process.start(program, arguments);
  if (!process.waitForStarted())
    return {Status::Failed,
            ("cannot start " + program + ": " + process.errorString()).toStdString()};

  ChildEnd end;
  QByteArray out;
  QByteArray complaint;
  const QDeadlineTimer deadline = deadlineIn(limits.seconds);
  for (bool isOver = false; !isOver;) {
    isOver = process.waitForFinished(20) || process.state() == QProcess::NotRunning;
    out += process.readAllStandardOutput().left(keptOutput - out.size());
    complaint += process.readAllStandardError().left(shownComplaint - complaint.size());
    if (isOver || end.status != Status::Ok)
      continue;
    if (*limits.cancelled)
      end = {Status::Cancelled, "it was cancelled"};
    else if (deadline.hasExpired())
      end = {Status::TimedOut, "it was stopped at the time limit of " + timeText(limits.seconds)};
    else if (ownMemory(process.processId()) > limits.memoryBytes)
      end = {Status::Failed,
             "it was stopped at the memory limit of " + sizeText(limits.memoryBytes)};
    if (end.status != Status::Ok)
      kill(-static_cast<pid_t>(process.processId()), SIGKILL);
  }
  const std::string said = complaint.trimmed().toStdString();
  // For a crash, the code is the signal.
  if (end.status == Status::Ok && process.exitStatus() == QProcess::CrashExit)
    end = {Status::Crashed, "it crashed (" + std::string(strsignal(process.exitCode())) + ")" +
                                (said.empty() ? "" : ": " + said)};
  else if (end.status == Status::Ok && process.exitCode() != 0)
    end = {Status::Failed,
           said.empty() ? "it ended with status " + std::to_string(process.exitCode()) : said};
  end.out = out.toStdString();
  return end;
}

} // namespace bufscope
