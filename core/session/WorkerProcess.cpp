#include "core/session/WorkerProcess.h"

#include <QCoreApplication>
#include <QDir>
#include <QUuid>

#include <cstring>

namespace bufscope {

/// Outlives its `WorkerProcess` until the process has been reaped.
class WorkerProcess::Connection : public QProcess {
public:
  explicit Connection(Listener listener) : QProcess(qApp), listener(std::move(listener)) {
    connect(this, &QProcess::readyReadStandardOutput, this, &Connection::readEvents);
    connect(this, &QProcess::readyReadStandardError, this, &Connection::readOutput);
    connect(this, &QProcess::finished, this, [this](int code, ExitStatus status) {
      readEvents();
      readOutput();
      // For a crash, the code is the signal.
      die(status == CrashExit ? sigdescr_np(code) : "exit status " + std::to_string(code));
    });
    // Queued, since a failure to start is reported before the listener's owner is ready for it.
    connect(
        this, &QProcess::errorOccurred, this,
        [this](ProcessError error) {
          if (error == FailedToStart)
            die("cannot start " + program().toStdString() + ": " + errorString().toStdString());
        },
        Qt::QueuedConnection);
    start(QCoreApplication::applicationDirPath() + "/bufscope-worker", {});
  }

  ~Connection() override {
    disconnect();
    kill();
    waitForFinished();
  }
  Connection(const Connection &) = delete;
  Connection &operator=(const Connection &) = delete;

  void abandon() {
    abandoned = true;
    kill();
    if (state() == NotRunning)
      deleteLater();
  }

  /// For a TMPDIR that does not exist, `QDir::temp` would give the current folder.
  const QString folder =
      QDir(qEnvironmentVariableIsEmpty("TMPDIR") ? "/tmp" : qEnvironmentVariable("TMPDIR"))
          .absoluteFilePath("bufscope-" + QUuid::createUuid().toString(QUuid::Id128));

private:
  static constexpr qsizetype keptOutput = 64 * qsizetype{1024};

  void readEvents() {
    FrameLength length = 0;
    constexpr auto header = static_cast<qint64>(sizeof length);
    while (!abandoned && peek(reinterpret_cast<char *>(&length), header) == header &&
           bytesAvailable() - header >= static_cast<qint64>(length)) {
      skip(header);
      const QByteArray bytes = read(static_cast<qint64>(length));
      std::optional<Event> event = decode<Event>({bytes.constData(), length});
      if (event)
        listener.onEvent(std::move(*event));
      else
        kill();
    }
  }

  void readOutput() { output = (output + readAllStandardError()).right(keptOutput); }

  void die(const std::string &cause) {
    if (abandoned)
      deleteLater();
    else
      listener.onDeath({cause, output.toStdString()});
  }

  Listener listener;
  QByteArray output;
  bool abandoned = false;
};

WorkerProcess::WorkerProcess(Listener listener) : connection(new Connection(std::move(listener))) {}

WorkerProcess::~WorkerProcess() { connection->abandon(); }

void WorkerProcess::send(const Request &request) {
  const std::string bytes = encode(request);
  const FrameLength length = bytes.size();
  if (!connection->isWritable())
    return;
  connection->write(reinterpret_cast<const char *>(&length), sizeof length);
  connection->write(bytes.data(), static_cast<qint64>(bytes.size()));
}

QString WorkerProcess::folder() const { return connection->folder; }

qint64 WorkerProcess::processId() const { return connection->processId(); }

} // namespace bufscope
