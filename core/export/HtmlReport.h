// One HTML file with the findings, the annotated IR and the pictures. It has no script, and loads
// nothing.
#pragma once

#include "core/export/Export.h"

namespace bufscope {

/// Needs a QGuiApplication, for the fonts of its pictures.
Result<std::string> htmlReport(const Facts &facts, const ExportRequest &request);

} // namespace bufscope
