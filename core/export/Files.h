// Writes a file whole or not at all.
#pragma once

#include "core/model/Result.h"

#include <QStringList>

namespace bufscope {

/// An error if `path` is `source`, under whatever name.
Result<Done> checkNotSource(const QString &path, const QString &source);
/// For `-` and /dev/stdout.
bool isStandardOutput(const QString &path);
/// What can be told before the work is done: that it is in a folder, and is none of the `inputs`.
Result<Done> checkOutput(const QString &path, const QStringList &inputs);
/// Refuses to replace `source`, the file that the user opened.
Result<Done> writeFile(const QString &path, std::string_view bytes, const QString &source);

} // namespace bufscope
