#include "core/session/Presets.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QStandardPaths>

#include <map>

namespace bufscope {

Result<Preset> parsePreset(const QString &name, const QByteArray &json) {
  QJsonParseError problem{};
  const QJsonObject object = QJsonDocument::fromJson(json, &problem).object();
  if (problem.error != QJsonParseError::NoError)
    return Error{problem.errorString().toStdString() + " at offset " +
                 std::to_string(problem.offset)};
  Preset preset{.name = name.toStdString(),
                .description = object["description"].toString().toStdString()};
  for (const auto entry : object["parts"].toArray()) {
    const QJsonObject part = entry.toObject();
    BUFSCOPE_TRY(pipeline, Pipeline::parse(part["passes"].toString().toStdString()));
    for (Stage &stage : pipeline.stages)
      stage.optional = part["optional"].toBool();
    preset.parts.push_back({pipeline, part["whenDialect"].toString().toStdString()});
  }
  preset.usesIree = object["iree"].isArray();
  for (const auto argument : object["iree"].toArray())
    preset.toolArguments.push_back(argument.toString().toStdString());
  if (preset.parts.empty() && !preset.usesIree)
    return Error{"it has no \"parts\""};
  return preset;
}

Result<std::vector<Preset>> loadPresets() {
  const QString own =
      QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + "/bufscope/presets";
  std::map<QString, Preset> byName;
  for (const QString &folder : {QStringLiteral(":/presets"), own})
    for (const QFileInfo &entry : QDir(folder).entryInfoList({"*.json"}, QDir::Files)) {
      QFile file(entry.filePath());
      const Result<Preset> preset = file.open(QIODevice::ReadOnly)
                                        ? parsePreset(entry.completeBaseName(), file.readAll())
                                        : Error{file.errorString().toStdString()};
      if (!preset)
        return Error{"cannot use the preset " + entry.filePath().toStdString() + ": " +
                     preset.error().message};
      byName.insert_or_assign(entry.completeBaseName(), *preset);
    }
  std::vector<Preset> presets;
  presets.reserve(byName.size());
  for (auto &[name, preset] : byName)
    presets.push_back(std::move(preset));
  return presets;
}

} // namespace bufscope
