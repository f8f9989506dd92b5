// Writes a file whole or not at all.
#pragma once

#include "core/model/Result.h"

#include <QString>

namespace bufscope {

/// Refuses to replace `source`, the file that the user opened.
Result<Done> writeFile(const QString &path, std::string_view bytes, const QString &source);

} // namespace bufscope
