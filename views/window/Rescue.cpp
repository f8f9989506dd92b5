#include "views/window/Rescue.h"

#include "core/export/Files.h"
#include "views/window/Banner.h"
#include "views/window/MainWindow.h"

#include <QDir>
#include <QJsonDocument>
#include <QJsonObject>
#include <QLocale>
#include <QLockFile>
#include <QUuid>

namespace bufscope {
namespace {

constexpr int longestUnkeptMs = 500;

/// What a copy has in front of its investigation, which holds no path.
struct Origin {
  QString path;
  QString name;
  Document::Stamp stamp;
  bool hasEdits = false;

  std::string line() const {
    const QJsonObject object{{"path", path},
                             {"name", name},
                             {"changed", stamp.first.toMSecsSinceEpoch()},
                             {"size", stamp.second},
                             {"hasEdits", hasEdits}};
    return QJsonDocument(object).toJson(QJsonDocument::Compact).toStdString() + "\n";
  }
  static Origin readFrom(QFile &file) {
    constexpr qint64 longestLine = 1 << 16;
    const QJsonObject object = file.open(QIODevice::ReadOnly)
                                   ? QJsonDocument::fromJson(file.readLine(longestLine)).object()
                                   : QJsonObject();
    return {
        object["path"].toString(),
        object["name"].toString(),
        {QDateTime::fromMSecsSinceEpoch(object["changed"].toInteger()), object["size"].toInteger()},
        object["hasEdits"].toBool()};
  }
};

Result<std::pair<Origin, OpenedInput>> readCopy(const QString &path, const RunOptions &options) {
  QFile file(path);
  const Origin origin = Origin::readFrom(file);
  const QByteArray bytes = file.readAll();
  const Result<Investigation> saved = parseInvestigation({bytes.begin(), bytes.end()});
  if (!saved)
    return Error{path.toStdString() + " " + saved.error().message};
  BUFSCOPE_TRY(input, unpack(*saved, origin.path, options));
  if (origin.path.isEmpty()) {
    BUFSCOPE_TRY(named,
                 Source::fromBytes(QByteArrayView(saved->source).toByteArray(), origin.name));
    input.source = named;
  }
  return std::pair(origin, input);
}

} // namespace

/// One window's file. Whoever holds its lock owns it; the lock of a dead process can be taken.
class Rescue::Copy {
public:
  Copy(const QDir &folder, const QString &id)
      : folder(folder.path()), id(id), lock(folder.filePath(id + ".lock")) {
    lock.setStaleLockTime(0);
  }
  /// A write in progress shares the object, so the file goes only after that.
  ~Copy() {
    if (!lock.isLocked())
      return;
    // The longer names are those of writes that a crash cut short.
    QDir files(folder);
    for (const QString &name : files.entryList({id + (isWanted ? ".unsaved.*" : ".unsaved*")}))
      files.remove(name);
  }
  Q_DISABLE_COPY_MOVE(Copy)

  bool claim() { return lock.isLocked() || lock.tryLock(0); }
  QString path() const { return folder + "/" + id + ".unsaved"; }

  bool isWanted = false;

private:
  QString folder;
  QString id;
  QLockFile lock;
};

QString Rescue::usualFolder() {
  const QString state = qEnvironmentVariable("XDG_STATE_HOME");
  return (state.startsWith('/') ? state : QDir::homePath() + "/.local/state") + "/bufscope/unsaved";
}

Rescue::Rescue(MainWindow &window, QString folder)
    : window(window), document(window.document()), folder(std::move(folder)), banner(new Banner) {
  banner->setObjectName("rescue");
  window.addBanner(banner);
  soon.setSingleShot(true);
  soon.setInterval(longestUnkeptMs);
  // Further typing does not put it off. Saved work loses its copy at once.
  auto schedule = [this] {
    if (!document.hasUnsavedWork())
      own.reset();
    else if (!soon.isActive())
      soon.start();
  };
  connect(&soon, &QTimer::timeout, this, &Rescue::keep);
  connect(&document, &Document::edited, this, schedule);
  connect(&document, &Document::notesChanged, this, schedule);
  connect(&document.history(), &QUndoStack::cleanChanged, this, schedule);
  connect(&window.session(), &Session::restarted, this, schedule);
  connect(banner, &Banner::dismissed, this, &Rescue::offerNext);
  offerNext();
}

void Rescue::keep() {
  const Shared<Source> source = document.text();
  if (!document.hasUnsavedWork() || QFileInfo(source->name()).isDir())
    return;
  if (writing.isWaiting())
    return soon.start();
  if (!own)
    own = std::make_shared<Copy>(folder, QUuid::createUuid().toString(QUuid::Id128));
  const Origin origin{source->path().isEmpty() ? "" : QFileInfo(source->path()).absoluteFilePath(),
                      source->name(), document.readAt(), document.isModified()};
  writing.run(
      [folder = folder, copy = own, source, origin,
       work = investigationOf(*source, window.session().options(), document.notebook())] {
        if (!QDir().mkpath(folder) || !copy->claim())
          return Result<Done>(Error{"cannot write in " + folder.toStdString()});
        QFile::setPermissions(folder, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
        return writeFile(copy->path(), origin.line() + investigationBytes(work), {});
      },
      [this](const Result<Done> &written) {
        if (!std::exchange(hasComplained, !written) && !written)
          banner->tell(
              Banner::Mood::Problem,
              tr("Unsaved work would not survive a crash: %1").arg(qt(written.error().message)));
      });
}

void Rescue::offerNext() {
  banner->hide();
  offered.reset();
  for (const QFileInfo &entry :
       QDir(folder).entryInfoList({"*.unsaved*", "*.lock"}, QDir::Files, QDir::Time)) {
    const auto copy = std::make_shared<Copy>(folder, entry.baseName());
    if (seen.contains(entry.baseName()) || !copy->claim() || !QFile::exists(copy->path()))
      continue;
    seen.insert(entry.baseName());
    copy->isWanted = true;
    offered = copy;
    QFile file(copy->path());
    const QString name = Origin::readFrom(file).name;
    banner->tell(Banner::Mood::Notice,
                 tr("bufscope ended with unsaved work on %1 (%2).")
                     .arg(name.isEmpty() ? tr("a file") : QFileInfo(name).fileName(),
                          QLocale().toString(QFileInfo(file).lastModified(), QLocale::ShortFormat)),
                 tr("Recover"), [this] { recover(offered); });
    banner->offer(tr("Discard"), [this] {
      reading.cancel();
      offered->isWanted = false;
      offerNext();
    });
    return;
  }
}

void Rescue::recover(const std::shared_ptr<Copy> &copy) {
  reading.run([path = copy->path(),
               options = document.optionsForAnotherFile()] { return readCopy(path, options); },
              [this, copy](const auto &read) {
                if (!read)
                  return Q_EMIT document.failed(qt(read.error().message));
                const auto &[origin, input] = *read;
                document.recover(input, origin.stamp, origin.hasEdits, [this, copy] {
                  // It is this window's from now on, so the work is never without a copy.
                  copy->isWanted = false;
                  own = copy;
                  offerNext();
                });
              });
}

} // namespace bufscope
