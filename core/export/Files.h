// Writes a file whole or not at all.
#pragma once

#include "core/model/Result.h"

#include <QString>

namespace bufscope {

/// An error if `path` is `source`, under whatever name.
Result<Done> checkNotSource(const QString &path, const QString &source);
/// Refuses to replace `source`, the file that the user opened.
Result<Done> writeFile(const QString &path, std::string_view bytes, const QString &source);

} // namespace bufscope
