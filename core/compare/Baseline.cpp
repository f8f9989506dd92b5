#include "core/compare/Baseline.h"

#include "core/export/Json.h"

#include <QRegularExpression>

namespace bufscope {
namespace {

constexpr const char *formatName = "bufscope-baseline";
/// Far above the limit on ops, and low enough that sums of times cannot overflow.
constexpr int latestTime = 100'000'000;

QJsonObject savedEntry(const Entry &entry) {
  const Origin &origin = entry.origin;
  QJsonObject object = entryJson(entry);
  object["conflict"] = entry.isConflict;
  object["time"] = entry.time;
  object["knownTrips"] = toJson(entry.trips.known);
  object["origin"] = QJsonObject{{"function", toJson(origin.function)},
                                 {"op", toJson(origin.op)},
                                 {"name", toJson(origin.name)},
                                 {"form", toJson(origin.form)},
                                 {"inputs", toJson(origin.inputs)},
                                 {"users", toJson(origin.users)},
                                 {"twin", origin.twin}};
  return object;
}

QJsonObject savedHeap(const Heap &heap) {
  return {{"name", toJson(heap.function)},
          {"peakBytes", toJson(heap.peak)},
          {"length", heap.length},
          {"levels", arrayOf(heap.levels, [](const auto &level) {
             return QJsonArray{level.first, toJson(level.second)};
           })}};
}

QJsonObject savedMilestone(const Milestone &milestone) {
  QJsonObject object{{"index", milestone.step.toInt()},
                     {"pass", toJson(milestone.pass)},
                     {"options", toJson(milestone.options)},
                     {"status", toJson(statusId(milestone.status))},
                     {"ir", toJson(milestone.ir)}};
  addTotals(object, milestone.totals);
  return object;
}

/// Reads fields, and remembers the first that is missing or of the wrong kind. A figure that was
/// silently taken as 0 would change a verdict.
class Reader {
public:
  Snapshot snapshot(const QJsonObject &from) {
    Snapshot made{.file = text(from, "file"),
                  .pipeline = text(from, "pipeline"),
                  .preset = text(from, "preset"),
                  .tool = text(from, "tool"),
                  .status = status(from),
                  .fault = text(from, "fault"),
                  .function = text(from, "function"),
                  .step = text(from, "step"),
                  .totals = totals(from),
                  .peak = bytes(from, "peakBytes")};
    if (const QJsonValue chosen = from["chosenStep"]; !chosen.isUndefined())
      made.chosenStep = {text(chosen.toObject(), "pass"), small(chosen["turn"], "turn")};
    const QJsonObject bindings = from["bindings"].toObject();
    for (const QString &name : bindings.keys())
      made.bindings[name.toStdString()] = number(bindings[name], "bindings");
    for (const QJsonValue item : list(from, "findings"))
      made.entries.push_back(entry(item.toObject()));
    for (const QJsonValue item : list(from, "functions"))
      made.heaps.push_back(heap(item.toObject()));
    for (const QJsonValue item : list(from, "steps"))
      made.trail.push_back(milestone(item.toObject()));
    require(!made.trail.empty(), "steps");
    return made;
  }

  std::string damaged;

private:
  void require(bool holds, const char *field) {
    if (!holds && damaged.empty())
      damaged = field;
  }
  std::string text(const QJsonObject &from, const char *field) {
    require(from[field].isString() || from[field].isNull(), field);
    return from[field].toString().toStdString();
  }
  std::int64_t number(const QJsonValue &value, const char *field) {
    require(value.toInteger(-1) >= 0, field);
    return value.toInteger();
  }
  int small(const QJsonValue &value, const char *field) {
    require(number(value, field) <= latestTime, field);
    return value.toInt();
  }
  Bytes bytes(const QJsonObject &from, const char *field) {
    return from[field].isNull() ? Bytes() : number(from[field], field);
  }
  QJsonArray list(const QJsonObject &from, const char *field) {
    require(from[field].isArray(), field);
    return from[field].toArray();
  }
  template <class Enum>
  Enum choice(const QJsonObject &from, const char *field, Enum last, auto id) {
    const std::string given = text(from, field);
    for (int index = 0; index <= static_cast<int>(last); ++index)
      if (id(static_cast<Enum>(index)) == given)
        return static_cast<Enum>(index);
    require(false, field);
    return last;
  }
  Status status(const QJsonObject &from) {
    return choice(from, "status", Status::Cancelled, statusId);
  }

  Totals totals(const QJsonObject &from) {
    Totals made;
    for (const auto &[field, counter] : totalsFields)
      made.*counter = number(from[field], field);
    return made;
  }

  Entry entry(const QJsonObject &from) {
    const QJsonObject origin = from["origin"].toObject();
    return {.kind = choice(from, "kind", AllocationKind::Clone,
                           [](AllocationKind kind) { return kindId(kind); }),
            .function = text(from, "function"),
            .origin = {text(origin, "function"), text(origin, "op"), text(origin, "name"),
                       text(origin, "form"), text(origin, "inputs"), text(origin, "users"),
                       small(origin["twin"], "twin")},
            .pos = {from["line"].toInt(), from["column"].toInt()},
            .value = text(from, "value"),
            .type = text(from, "type"),
            .bytes = bytes(from, "bytes"),
            .trips = {number(from["knownTrips"], "knownTrips"), !bytes(from, "trips")},
            .cause = text(from, "cause"),
            .isConflict = from["conflict"].toBool(),
            .pass = text(from, "pass"),
            .text = text(from, "text"),
            .time = small(from["time"], "time")};
  }

  Heap heap(const QJsonObject &from) {
    Heap made{text(from, "name"), bytes(from, "peakBytes"), small(from["length"], "length")};
    for (const QJsonValue level : list(from, "levels"))
      made.levels.emplace_back(small(level[0], "levels"), number(level[1], "levels"));
    require(std::ranges::is_sorted(made.levels), "levels");
    return made;
  }

  Milestone milestone(const QJsonObject &from) {
    return {StepId(small(from["index"], "index")),
            text(from, "pass"),
            text(from, "options"),
            status(from),
            totals(from),
            text(from, "ir")};
  }
};

QByteArrayView withoutMark(const Source &file) {
  return file.bytes().substr(file.chunks().front().begin);
}

} // namespace

QJsonObject entryJson(const Entry &entry) {
  return {{"kind", toJson(kindId(entry.kind))},
          {"function", toJson(entry.function)},
          {"value", toJson(entry.value)},
          {"line", lineJson(entry.pos)},
          {"column", entry.pos ? QJsonValue(entry.pos.column) : QJsonValue()},
          {"type", toJson(entry.type)},
          {"bytes", toJson(entry.bytes)},
          {"trips", toJson(entry.trips.open ? Bytes() : entry.trips.known)},
          {"cause", toJson(entry.cause)},
          {"pass", toJson(entry.pass)},
          {"text", toJson(entry.text)}};
}

QJsonObject summaryJson(const Snapshot &snapshot) {
  auto orNull = [](const std::string &text) { return text.empty() ? QJsonValue() : toJson(text); };
  QJsonObject object{{"file", toJson(snapshot.file)},
                     {"pipeline", toJson(snapshot.pipeline)},
                     {"preset", orNull(snapshot.preset)},
                     {"tool", orNull(snapshot.tool)},
                     {"status", toJson(statusId(snapshot.status))},
                     {"fault", orNull(snapshot.fault)},
                     {"function", orNull(snapshot.function)},
                     {"step", toJson(snapshot.step)},
                     {"peakBytes", toJson(snapshot.peak)}};
  addTotals(object, snapshot.totals);
  return object;
}

std::string baselineText(const Snapshot &snapshot) {
  QJsonObject head = summaryJson(snapshot);
  QJsonObject bindings;
  for (const auto &[name, value] : snapshot.bindings)
    bindings[QString::fromStdString(name)] = toJson(value);
  head["format"] = formatName;
  head["formatVersion"] = baselineVersion;
  head["bindings"] = bindings;
  if (const StepName &chosen = snapshot.chosenStep; !chosen.pass.empty())
    head["chosenStep"] = QJsonObject{{"pass", toJson(chosen.pass)}, {"turn", chosen.turn}};
  std::string text = jsonText(head);
  text.erase(text.rfind("\n}"));
  // One item to a line, so that a review shows which of them changed.
  auto addList = [&](const char *name, const auto &items, auto convert) {
    text += std::string(",\n    \"") + name + "\": [";
    for (const auto &item : items)
      text += (text.back() == '[' ? "\n        " : ",\n        ") +
              QJsonDocument(convert(item)).toJson(QJsonDocument::Compact).toStdString();
    text += "\n    ]";
  };
  addList("findings", snapshot.entries, savedEntry);
  addList("functions", snapshot.heaps, savedHeap);
  addList("steps", snapshot.trail, savedMilestone);
  return text + "\n}\n";
}

bool looksLikeBaseline(const Source &file) {
  static const QRegularExpression start(R"(\A\s*\{\s*["}])");
  const QByteArrayView text = withoutMark(file);
  return QString::fromLatin1(text.first(std::min<qsizetype>(text.size(), 256))).contains(start);
}

Result<Shared<Snapshot>> readBaseline(const Source &file) {
  const std::string name = file.name().toStdString();
  const std::string advice = "; make one with 'bufscope check FILE --save-baseline OUT'";
  const QByteArray bytes = withoutMark(file).toByteArray();
  QJsonParseError syntax;
  const QJsonObject object = QJsonDocument::fromJson(bytes, &syntax).object();
  if (syntax.error != QJsonParseError::NoError && looksLikeBaseline(file))
    return Error{name + ":" + std::to_string(bytes.left(syntax.offset).count('\n') + 1) +
                 ": this baseline is damaged: " + syntax.errorString().toStdString()};
  if (object["format"] != formatName)
    return Error{name + " is not a baseline" + advice};
  if (const int version = object["formatVersion"].toInt(); version != baselineVersion)
    return Error{name + " is a baseline of format " + std::to_string(version) +
                 ", and this bufscope reads format " + std::to_string(baselineVersion) + advice};
  Reader reader;
  auto snapshot = std::make_shared<const Snapshot>(reader.snapshot(object));
  if (!reader.damaged.empty())
    return Error{name + ": this baseline is damaged: a field '" + reader.damaged +
                 "' is missing or wrong"};
  return snapshot;
}

} // namespace bufscope
