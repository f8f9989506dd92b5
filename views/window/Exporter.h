// Asks where to save an export, and writes it off the main thread.
#pragma once

#include "core/export/Export.h"
#include "core/session/Latest.h"
#include "core/session/Session.h"

#include <list>

class QFileDialog;

namespace bufscope {

class Document;

/// It offers the source's name with `kind` and `suffix` after it, and deletes itself when closed.
QFileDialog *saveDialog(QWidget *parent, const QString &title, const Source &source,
                        const QString &kind, const QString &suffix);

class Exporter : public QObject {
  Q_OBJECT

public:
  Exporter(Session &session, Document &document, QWidget *window);

  /// `formats` are offered as file types; the first is the default.
  void ask(const QString &title, ExportRequest request, const std::vector<Format> &formats);

Q_SIGNALS:
  void written(const QString &path);
  void failed(const QString &message);

private:
  void write(const Facts &facts, const QString &path, const ExportRequest &request);

  Session &session;
  Document &document;
  QWidget *window;
  std::list<Latest> tasks;
};

} // namespace bufscope
