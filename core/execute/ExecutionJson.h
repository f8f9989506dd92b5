// The JSON document of `bufscope run`.
#pragma once

#include "core/execute/Execution.h"

#include <QJsonObject>

namespace bufscope {

/// With `withEvents`, it has each event of the trace, and not only the totals.
QJsonObject executionJson(const Facts &facts, const Execution &execution, bool withEvents);

} // namespace bufscope
