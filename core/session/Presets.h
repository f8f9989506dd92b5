// The pipeline presets: JSON files that are bundled, or in the user's configuration folder.
#pragma once

#include "core/model/Pipeline.h"

#include <QByteArray>
#include <QString>

namespace bufscope {

/// Sorted by name. One of the user's replaces a bundled one of the same name.
Result<std::vector<Preset>> loadPresets();
Result<Preset> parsePreset(const QString &name, const QByteArray &json);

} // namespace bufscope
