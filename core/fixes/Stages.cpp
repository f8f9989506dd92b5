#include "core/fixes/Stages.h"

#include <QRegularExpression>

namespace bufscope::stages {
namespace {

QRegularExpression optionPattern(std::string_view name) {
  return QRegularExpression(R"((?:^|\s+))" + QString::fromUtf8(QByteArrayView(name)) +
                            R"((?:=(\{[^}]*\}|\S*))?(?=\s|$))");
}

} // namespace

bool isAmong(const Stage &stage, Names names) {
  return stage.enabled && std::ranges::count(names, stage.name) > 0;
}

Place find(Stages &stages, Names names) {
  return std::ranges::find_if(stages, [&](const Stage &stage) { return isAmong(stage, names); });
}

Place bufferization(Stages &stages) {
  return find(stages, {"one-shot-bufferize", "iree-codegen-iree-comprehensive-bufferize"});
}

Place beforeEmpties(Stages &stages) {
  return std::min(bufferization(stages),
                  find(stages, {"eliminate-empty-tensors", "iree-eliminate-empty-tensors",
                                "empty-tensor-to-alloc-tensor"}));
}

Place afterBufferization(Stages &stages, Names skipped) {
  const auto bufferizes = bufferization(stages);
  return bufferizes == stages.end()
             ? bufferizes
             : std::find_if(bufferizes + 1, stages.end(), [&](const Stage &stage) {
                 return stage.enabled && !isAmong(stage, skipped);
               });
}

void insert(Stages &stages, Place place, std::string_view passes) {
  Result<Pipeline> added = Pipeline::parse(passes);
  if (!added)
    return;
  if (const auto bufferizes = bufferization(stages); bufferizes != stages.end())
    for (Stage &stage : added->stages)
      if (stage.anchors.empty() && place <= bufferizes + 1)
        stage.anchors = bufferizes->anchors;
  stages.insert(place, added->stages.begin(), added->stages.end());
}

std::optional<std::string> option(const Stage &stage, std::string_view name) {
  const auto found = optionPattern(name).match(QString::fromStdString(stage.options));
  return found.hasMatch() ? std::optional(found.captured(1).toStdString()) : std::nullopt;
}

bool isOn(const Stage &stage, std::string_view name) {
  const std::optional<std::string> value = option(stage, name);
  return value && value != "false" && value != "0";
}

void setOption(Stage &stage, std::string_view name, std::string_view value) {
  dropOption(stage, name);
  stage.options.append(stage.options.empty() ? "" : " ").append(name);
  if (!value.empty())
    stage.options.append("=").append(value);
}

void dropOption(Stage &stage, std::string_view name) {
  if (option(stage, name))
    stage.options =
        QString::fromStdString(stage.options).remove(optionPattern(name)).trimmed().toStdString();
}

} // namespace bufscope::stages
