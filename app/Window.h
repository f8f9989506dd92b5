// bufscope [FILE]: opens the window.
#pragma once

#include "app/Invocation.h"

namespace bufscope {

/// `commandList` is added to the help.
Exit openWindow(char **argv, const QStringList &arguments, const std::string &commandList);

} // namespace bufscope
