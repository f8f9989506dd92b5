// A snapshot as a file that users keep. docs/comparing.md describes it.
#pragma once

#include "core/compare/Snapshot.h"

#include <QJsonObject>

namespace bufscope {

inline constexpr int baselineVersion = 1;

std::string baselineText(const Snapshot &snapshot);
/// Whether the file starts as a baseline does, and MLIR never can.
bool looksLikeBaseline(const Source &file);
Result<Shared<Snapshot>> readBaseline(const Source &file);

QJsonObject entryJson(const Entry &entry);
/// All but the entries, the heaps and the trail.
QJsonObject summaryJson(const Snapshot &snapshot);

} // namespace bufscope
