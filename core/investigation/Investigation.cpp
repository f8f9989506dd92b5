#include "core/investigation/Investigation.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <charconv>

namespace bufscope {
namespace {

Error damaged(const std::string &why) { return {"is damaged: " + why}; }

/// Reads the fields of an object, and notes the first of the wrong kind. One that is missing has
/// its default, and one that is unknown is ignored.
class Fields {
public:
  Fields(const QJsonValue &value, const char *name, std::string &problem) : problem(problem) {
    object = checked(value, name, value.isObject(), "an object").toObject();
  }

  QJsonValue operator[](const char *key) const { return object.value(key); }
  std::string text(const char *key) const {
    return checked((*this)[key], key, (*this)[key].isString(), "text").toString().toStdString();
  }
  bool flag(const char *key) const {
    return checked((*this)[key], key, (*this)[key].isBool(), "true or false").toBool();
  }
  int index(const char *key) const {
    return checked((*this)[key], key, (*this)[key].toInt(-1) >= 0, "a number from 0 up").toInt();
  }
  QJsonArray list(const char *key) const {
    return checked((*this)[key], key, (*this)[key].isArray(), "a list").toArray();
  }

private:
  QJsonValue checked(const QJsonValue &value, const char *key, bool fits, const char *kind) const {
    if (!fits && !value.isUndefined() && problem.empty())
      problem = std::string("'") + key + "' is not " + kind;
    return fits ? value : QJsonValue();
  }

  QJsonObject object;
  std::string &problem;
};

Spot readSpot(const Fields &from) {
  return {from.index("step"), from.text("pass"),  from.text("function"), from.flag("before"),
          from.text("op"),    from.index("line"), from.text("value")};
}

QString json(const std::string &text) { return QString::fromStdString(text); }

QJsonObject json(const Spot &spot) {
  return {{"step", spot.step},        {"pass", json(spot.pass)}, {"function", json(spot.function)},
          {"before", spot.isInput},   {"op", json(spot.op)},     {"line", spot.line},
          {"value", json(spot.value)}};
}

/// Each entry is parsed and must be one pass, so none can hide from the limits on files.
Result<Pipeline> readPipeline(const QJsonArray &entries, std::string &problem) {
  Pipeline pipeline;
  for (const QJsonValueConstRef entry : entries) {
    const Fields from(entry, "pipeline", problem);
    const Result<Pipeline> parsed = Pipeline::parse("builtin.module(" + from.text("pass") + ")");
    if (!parsed || parsed->stages.size() != 1)
      return damaged("entry " + std::to_string(pipeline.stages.size() + 1) +
                     " of its pipeline is not one pass");
    Stage &stage = pipeline.stages.emplace_back(parsed->stages.front());
    stage.enabled = !from.flag("off");
    stage.optional = from.flag("optional");
  }
  return pipeline;
}

std::string_view takeLine(std::string_view &bytes) {
  const std::string_view line = bytes.substr(0, bytes.find('\n'));
  bytes.remove_prefix(std::min(line.size() + 1, bytes.size()));
  return line;
}

Result<Done> checkVersion(std::string_view line) {
  if (!line.starts_with(investigationMagic))
    return Error{"is not a saved investigation: it does not start with '" +
                 std::string(investigationMagic) + "N'"};
  if (line.ends_with('\r'))
    return damaged("its line ends were changed to CRLF; send it again as a binary file");
  line.remove_prefix(investigationMagic.size());
  int version = 0;
  const char *end = std::from_chars(line.data(), line.data() + line.size(), version).ptr;
  if (version < 1 || end != line.data() + line.size())
    return damaged("its first line has no version");
  if (version > investigationVersion)
    return Error{"was saved by a newer bufscope, in format " + std::to_string(version) +
                 "; this one reads up to format " + std::to_string(investigationVersion)};
  return Done{};
}

} // namespace

Result<Investigation> parseInvestigation(std::string_view bytes) {
  constexpr std::size_t longestHeader = std::size_t{64} << 20U;
  BUFSCOPE_TRY(known, checkVersion(takeLine(bytes)));
  const std::string_view line = takeLine(bytes);
  if (line.size() > longestHeader)
    return damaged("line 2 is longer than 64 MiB");
  QJsonParseError error{};
  const QJsonObject header =
      QJsonDocument::fromJson(QByteArrayView(line).toByteArray(), &error).object();
  if (error.error != QJsonParseError::NoError)
    return damaged("line 2 is not JSON: " + error.errorString().toStdString() + " at byte " +
                   std::to_string(error.offset));
  const qint64 size = header["sourceBytes"].toInteger(-1);
  if (size < 0)
    return damaged("line 2 does not give the size of its source");
  if (size != std::ssize(bytes))
    return damaged("its source should have " + std::to_string(size) + " bytes, but has " +
                   std::to_string(bytes.size()));

  std::string problem;
  const Fields from(header, "line 2", problem);
  Investigation read{.preset = from.text("preset"),
                     .chunk = from.index("chunk"),
                     .allowUnregisteredDialects = from.flag("allowUnregisteredDialects"),
                     .notebook = {.view = from.text("view"), .notes = from.text("notes")},
                     .source = bytes};
  if (header.contains("pipeline")) {
    BUFSCOPE_TRY(pipeline, readPipeline(from.list("pipeline"), problem));
    read.pipeline = pipeline;
  }
  if (header.contains("place"))
    read.notebook.place = readSpot({from["place"], "place", problem});
  const QJsonArray bookmarks = from.list("bookmarks");
  for (const QJsonValueConstRef entry : bookmarks) {
    const Fields bookmark(entry, "bookmarks", problem);
    read.notebook.bookmarks.push_back({readSpot(bookmark), bookmark.text("note")});
  }
  if (!problem.empty())
    return damaged("in line 2, " + problem);
  return read;
}

QJsonObject notebookJson(const Notebook &notebook) {
  QJsonArray bookmarks;
  for (const Bookmark &bookmark : notebook.bookmarks) {
    QJsonObject entry = json(bookmark.place);
    entry["note"] = json(bookmark.note);
    bookmarks.append(entry);
  }
  QJsonObject object{
      {"view", json(notebook.view)}, {"notes", json(notebook.notes)}, {"bookmarks", bookmarks}};
  if (notebook.place)
    object["place"] = json(*notebook.place);
  return object;
}

std::string investigationBytes(const Investigation &investigation) {
  QJsonObject header = notebookJson(investigation.notebook);
  header["sourceBytes"] = static_cast<qint64>(investigation.source.size());
  header["preset"] = json(investigation.preset);
  header["chunk"] = investigation.chunk;
  header["allowUnregisteredDialects"] = investigation.allowUnregisteredDialects;
  if (investigation.pipeline) {
    QJsonArray stages;
    for (const Stage &stage : investigation.pipeline->stages)
      stages.append(QJsonObject{
          {"pass", json(stage.text())}, {"off", !stage.enabled}, {"optional", stage.optional}});
    header["pipeline"] = stages;
  }
  std::string bytes = std::string(investigationMagic) + std::to_string(investigationVersion) +
                      "\n" + QJsonDocument(header).toJson(QJsonDocument::Compact).toStdString() +
                      "\n";
  bytes += investigation.source;
  return bytes;
}

} // namespace bufscope
